#include "core/execute/budget.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace pixelbench {
namespace {

TEST(Budget, NeverLendsMoreThanItHasAndServesEveryone) {
    constexpr int capacity = 10;
    Budget budget(capacity);
    std::atomic<int> held = 0;
    std::atomic<int> served = 0;
    {
        std::array<std::jthread, 6> threads;
        for (std::size_t seed = 0; seed < threads.size(); ++seed) {
            threads[seed] = std::jthread([&, seed] {
                std::mt19937 random(seed);
                for (int round = 0; round < 300; ++round, ++served) {
                    const int amount = 1 + static_cast<int>(random() % 13);
                    const Budget::Share share = budget.take(amount);
                    EXPECT_LE(held += amount, std::max(amount, capacity));
                    std::this_thread::yield();
                    held -= amount;
                }
            });
        }
    }
    EXPECT_EQ(served, 1800);
}

}  // namespace
}  // namespace pixelbench
