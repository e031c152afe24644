#pragma once

#include <memory>

#include "core/device/memory.hpp"

namespace pixelbench {

/// Keeps memory for reuse. What it hands out comes back when the last holder lets go, on any thread, and may
/// outlive the pool.
class Pool {
public:
    Pool();

    /// Idle memory of that kind which is large enough and at most a quarter larger; null if there is none.
    std::shared_ptr<Memory> take(MemoryKind kind, std::size_t bytes);
    /// Hands out new memory. Beyond `idle_limit` bytes, what has been idle longest is released.
    std::shared_ptr<Memory> adopt(std::shared_ptr<Memory> memory, std::size_t idle_limit);
    void clear();

private:
    struct Shelf;

    std::shared_ptr<Memory> lend(std::shared_ptr<Memory> memory);

    std::shared_ptr<Shelf> shelf_;
};

}  // namespace pixelbench
