#pragma once

#include <memory>
#include <optional>

#include "core/device/memory.hpp"

namespace pixelbench {

/// Keeps memory for reuse. What it hands out comes back when the last holder lets go, on any thread, and may
/// outlive the pool.
class Pool {
public:
    Pool();

    /// What to allocate for `bytes`, and the most to accept, so that images of similar sizes share their memory.
    static std::size_t bucket_for(std::size_t bytes);
    static std::size_t largest_for(std::size_t bytes);

    /// The smallest idle memory of that kind from `bytes` to `most`; null if there is none.
    std::shared_ptr<Memory> take(MemoryKind kind, std::size_t bytes, std::size_t most);
    /// Hands out new memory. Beyond `idle_limit` bytes, what has been idle longest is released.
    std::shared_ptr<Memory> adopt(std::shared_ptr<Memory> memory, std::size_t idle_limit);
    void clear(std::optional<MemoryKind> only = {});

private:
    struct Shelf;

    std::shared_ptr<Memory> lend(std::shared_ptr<Memory> memory);

    std::shared_ptr<Shelf> shelf_;
};

}  // namespace pixelbench
