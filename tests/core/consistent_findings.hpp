#pragma once

#include <gmock/gmock.h>

#include <regex>
#include <span>

#include "core/judge/findings.hpp"
#include "core/judge/verdict.hpp"
#include "core/result/runs.hpp"
#include "core/text.hpp"

namespace pixelbench {

/// Reads the findings as a user would, and expects that none goes against the verdict, nor that against the figures.
inline void expect_consistent_findings(const Result& result) {
    const std::vector<Finding> findings = findings_of(result);
    ASSERT_EQ(findings.at(0).kind, "verdict");
    const std::vector<std::string_view> lines = split(findings[0].text, "\n");
    ASSERT_EQ(lines.size(), routes_of(result).size());
    const auto number_in = [](std::string_view text, const char* pattern, int group = 1) {
        std::match_results<std::string_view::const_iterator> match;
        return std::regex_search(text.begin(), text.end(), match, std::regex(pattern)) ? std::stod(match[group]) : 0.0;
    };
    // By the ends, as "Host to host": from how many items the GPU pays, or 0.
    std::map<std::string, double> pays_from;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view line = lines[index];
        const double from = pays_from[std::string(line.substr(0, line.find(':')))] =
            number_in(line, "from ([0-9]+) (file|image)s? on");
        const std::optional<Verdict> verdict = verdict_between(result, routes_of(result)[index]);
        if (!verdict || verdict->answer == Verdict::Answer::open) continue;
        const auto leads_after = [&](double items) {
            return job_ms(result, *verdict->gpu, items) <= job_ms(result, *verdict->cpu, items);
        };
        EXPECT_TRUE(from == 0 || (leads_after(from) && (from == 1 || !leads_after(from - 1)))) << line;
        EXPECT_TRUE(from > 0 || line.find(": a tie") != std::string::npos || verdict->speedup() < 1) << line;
    }
    for (const Finding& finding : std::span(findings).subspan(1)) {
        SCOPED_TRACE(findings[0].text + "\n" + finding.text);
        EXPECT_NE(finding.kind, "verdict");
        if (finding.advice && finding.advice->device && finding.advice->device != auto_device && findings[0].advice) {
            EXPECT_EQ(finding.advice->device, findings[0].advice->device);
        }
        const std::string ends = finding.text.substr(0, finding.text.find(','));
        if (finding.kind == "one_file" && pays_from.at(ends) > 0) {
            const char* pattern = "takes ([0-9.]+) ms on .* and ([0-9.]+) ms on";
            const double lead = number_in(finding.text, pattern, 1) - number_in(finding.text, pattern, 2);
            EXPECT_TRUE(pays_from.at(ends) == 1 ? lead >= 0 : lead <= 0);
        }
        if (finding.kind == "payback" && pays_from.contains("Host to host")) {
            EXPECT_EQ(number_in(finding.text, "after ([0-9]+) images? of this size"), pays_from.at("Host to host"));
        }
        // Whatever sets whole runs against each other says between which ends.
        if (finding.kind != "costliest" && finding.kind != "variants" &&
            finding.text.find("cannot be told") == std::string::npos) {
            EXPECT_THAT(lower_case(finding.text), testing::ContainsRegex("(file|host|device) to (file|host|device)"));
        }
    }
}

}  // namespace pixelbench
