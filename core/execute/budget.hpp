#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

namespace pixelbench {

/// Something of which threads may hold only so much at once. They are served in the order in which they ask.
class Budget {
public:
    /// Is given back with its last copy, which must not outlive the budget.
    using Share = std::shared_ptr<void>;

    explicit Budget(std::size_t capacity) : capacity_(capacity) {}

    /// Waits for room. More than the capacity is granted when nobody holds any.
    [[nodiscard]] Share take(std::size_t amount) {
        amount = std::min(amount, capacity_);
        std::unique_lock lock(mutex_);
        const std::size_t turn = asked_++;
        changed_.wait(lock, [&] { return turn == served_ && amount <= capacity_ - held_; });
        ++served_;
        held_ += amount;
        changed_.notify_all();
        return {this, [amount](Budget* budget) {
                    const std::scoped_lock returning(budget->mutex_);
                    budget->held_ -= amount;
                    budget->changed_.notify_all();
                }};
    }

    [[nodiscard]] std::size_t capacity() const { return capacity_; }

    /// Waits until nobody holds any, and keeps the others out.
    [[nodiscard]] Share take_all() { return take(capacity_); }

private:
    std::size_t capacity_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t held_ = 0;
    std::size_t asked_ = 0;
    std::size_t served_ = 0;
};

}  // namespace pixelbench
