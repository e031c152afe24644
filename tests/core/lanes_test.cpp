#include "core/execute/lanes.hpp"

#include <gtest/gtest.h>

namespace pixelbench {
namespace {

/// How many of eight items go to a GPU that has been taking so long for each megapixel.
int items_on_gpu(double gpu_ms, double cpu_ms) {
    Lanes lanes({{.device = "cuda:0"}}, Configuration{});
    lanes.leave(lanes.enter(true), cpu_ms, 1'000'000);
    for (int item = 0; item < 100; ++item) lanes.leave(lanes.enter(false), gpu_ms, 1'000'000);
    int count = 0;
    for (int item = 0; item < 8; ++item) count += lanes.enter(false).lane->is_spare ? 0 : 1;
    return count;
}

TEST(Lanes, TheSpareTakesWhatWouldWaitLongerForTheGpu) {
    EXPECT_EQ(items_on_gpu(0.1, 10), 8);
    EXPECT_EQ(items_on_gpu(3, 10), 3);
    EXPECT_EQ(items_on_gpu(50, 10), 1);
}

}  // namespace
}  // namespace pixelbench
