#include "core/judge/comparison.hpp"

#include <algorithm>
#include <numeric>

#include "core/result/significance.hpp"
#include "tests/core/constructed_result.hpp"
#include "tests/core/constructed_runs.hpp"
#include "tests/core/support.hpp"

namespace pixelbench {
namespace {

using testing::Contains;

/// The share of all ways to deal out the ranks whose U is as far from the middle.
double p_by_counting(const std::vector<double>& first, const std::vector<double>& second) {
    const auto distance = [&](const std::vector<bool>& is_first) {
        double u = 0;
        int seconds = 0;
        for (const bool from_first : is_first) from_first ? u += seconds : ++seconds;
        return std::abs(u - static_cast<double>(first.size() * second.size()) / 2);
    };
    std::vector<bool> order(first.size() + second.size());
    for (const double rank : first) order[static_cast<std::size_t>(rank)] = true;
    const double seen = distance(order);
    std::sort(order.begin(), order.end());
    double all = 0;
    double as_far = 0;
    do {
        all += 1;
        as_far += distance(order) >= seen ? 1 : 0;
    } while (std::next_permutation(order.begin(), order.end()));
    return as_far / all;
}

TEST(MannWhitney, IsExactForFewSamples) {
    std::mt19937 random(3);
    for (int round = 0; round < 40; ++round) {
        std::vector<double> ranks(9 + round % 5);
        std::iota(ranks.begin(), ranks.end(), 0);
        std::ranges::shuffle(ranks, random);
        const std::vector<double> first(ranks.begin(), ranks.begin() + 4 + round % 2);
        const std::vector<double> second(ranks.begin() + 4 + round % 2, ranks.end());
        EXPECT_NEAR(*mann_whitney(first, second), p_by_counting(first, second), 1e-12) << round;
    }
}

TEST(MannWhitney, CorrectsForTies) {
    // U = 3 of 36; the ties are 3, 3 and 3, so the variance is 3 * (13 - 72 / 132).
    EXPECT_NEAR(*mann_whitney({1, 2, 2, 2, 3, 3}, {3, 4, 4, 4, 5, 6}),
                std::erfc(16.5 / std::sqrt(6 * (13 - 72.0 / 132))), 1e-12);
    EXPECT_EQ(mann_whitney({1, 1, 1, 1}, {1, 1, 1, 1}), 1);
}

TEST(MannWhitney, NeedsEnoughSamples) {
    EXPECT_FALSE(mann_whitney({1, 2, 3}, {7, 8, 9}));
    EXPECT_FALSE(mann_whitney({}, {7, 8, 9}));
    EXPECT_FALSE(within_noise(summarise({1, 2, 3}), summarise({7, 8, 9})));
    EXPECT_TRUE(within_noise(summarise({1, 2, 8}), summarise({7, 8, 9})));
}

TEST(Comparison, GoesStepByStep) {
    const Result before{.runs = {constructed_run("cpu", 10), constructed_run("cuda:0", 1, 40)}};
    const Result after{.runs = {constructed_run("cuda:0", 2, 40), constructed_run("cpu", 5)}};
    const Comparison found = compare(before, after);
    EXPECT_THAT(found.differences, IsEmpty());
    std::vector<std::string> regressed;
    for (const Change& change : found.changes) {
        if (change.regressed(10)) regressed.push_back(change.configuration + ", " + change.step + ", " + change.phase);
    }
    EXPECT_THAT(regressed, ElementsAre("cuda:0 · fused · pinned, blur, compute"));
    ASSERT_EQ(found.changes.size(), 6U);
    EXPECT_TRUE(found.changes[1].within_noise);
    EXPECT_DOUBLE_EQ(found.changes[4].ratio(), 0.5);
    EXPECT_LT(found.changes[4].p, 0.001);
}

TEST(Comparison, NoiseIsNoRegression) {
    Result before{.runs = {constructed_run("cpu", 10)}};
    Result after = before;
    before.runs[0].total_ms = scattered(10, 0.5);
    after.runs[0].total_ms = scattered(11, 0.5);
    EXPECT_FALSE(compare(before, after).changes[0].regressed(5));
    after.runs[0].total_ms = scattered(30, 0.5);
    EXPECT_TRUE(compare(before, after).changes[0].regressed(5));
    EXPECT_FALSE(compare(before, after).changes[0].regressed(250));
}

TEST(Comparison, SaysWhatElseDiffers) {
    const Result before = constructed_result();
    Result after = before;
    after.pipeline.nodes[1].position = {{5, 5}};
    after.machine.date = "2031-01-01T00:00:00Z";
    EXPECT_THAT(compare(before, after).differences, IsEmpty());
    after.pipeline.nodes[2].params["size"] = 7.0;
    after.inputs[0].format.width = 100;
    after.machine.devices[0].driver = "2.0";
    after.runs[1].transfer = Transfer::unified;
    after.runs[0].steps[1].nodes = {"blur"};
    const std::vector<std::string> said = compare(before, after).differences;
    for (const char* words : {"The pipelines differ: 'blur' has changed.", "The inputs differ",
                              "driver of cuda:0 was 1.0 and is 2.0", "Only the old has cuda:0 · fused · zerocopy",
                              "Only the new has cuda:0 · fused · unified", "only the old has the step blur + edge"}) {
        EXPECT_THAT(said, Contains(HasSubstr(words)));
    }
}

}  // namespace
}  // namespace pixelbench
