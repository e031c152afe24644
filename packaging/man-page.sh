#!/usr/bin/env bash
# usage: packaging/man-page.sh PROGRAM
# Prints the man page. Its commands and options are those of the program's own help.
set -euo pipefail
export LC_ALL=C
program=${1:?usage: packaging/man-page.sh PROGRAM}

# Turns the help on stdin into roff. An entry's text starts in column 33, or on the next line if its name is longer.
roff() {
    sed -zE 's/\n {32}/\t/g' | sed -E -e '/\t/!s/^(  .{30})/\1\t/' -e 's/\\/\\e/g' -e "s/'/\\\\(aq/g" |
        awk -F ' *\t' -v subcommand="$1" '
            function literal(text) { gsub(/-/, "\\-", text); return "\\&" text }
            /^Usage: / { print ".PP\n.B " literal(substr($0, 8)); next }
            /^[A-Z][a-z]*:$/ { listing = $0; next }
            /^$/ || listing == "Subcommands:" || (subcommand && /^  -h,--help/) { next }
            /^  / { sub(/,-/, ", -", $1); print ".TP\n.B " literal(substr($1, 3)); first = 2 }
            !/^  / { first = 1 }
            { for (field = first; field <= NF; ++field) print literal($field) }'
}

help=$("$program" --help)
cat <<EOF
.TH PIXELBENCH 1 "" "$("$program" --version | sed -n 1p)" "User Commands"
.nh
.ad l
.SH NAME
pixelbench \- run and time image pipelines on CUDA, OpenCL and the CPU
.SH DESCRIPTION
EOF
roff 0 <<<"$help"
echo ".SH COMMANDS"
sed -n '/^Subcommands:/,$s/^  \([^ ]\+\).*/\1/p' <<<"$help" | while read -r command; do
    echo ".SS $command"
    "$program" "$command" --help | roff 1
done
cat <<'EOF'
.SH EXIT STATUS
0 when the work is done; 1 when it failed, wholly or in part, or a check did not hold; 2 for wrong usage or an
invalid pipeline. Results go to standard output, messages and progress to standard error.
.SH FILES
.TP
.I ~/.cache/pixelbench
Compiled kernels and measurements, which may be deleted at any time. It follows XDG_CACHE_HOME.
.TP
.I ~/.config/pixelbench
The window's settings.
.SH SEE ALSO
.B pixelbench ops
describes the operations. The manual is installed in
.IR share/doc/pixelbench .
EOF
