# CPack runs this on the staged files, to add what only a Debian package has.

# Its maintainer is whoever builds it, as git knows them.
execute_process(COMMAND git var GIT_AUTHOR_IDENT WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}"
    OUTPUT_VARIABLE builder ERROR_QUIET)
if(builder MATCHES "^(.+>)")
    set(CPACK_PACKAGE_CONTACT "${CMAKE_MATCH_1}")
endif()

set(changelog "${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/pixelbench/changelog")
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${changelog}" "pixelbench (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Built from the source tree, whose git history lists the changes.\n\n"
    " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9n "${changelog}" COMMAND_ERROR_IS_FATAL ANY)
