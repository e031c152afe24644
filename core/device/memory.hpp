#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/image/format.hpp"

namespace pixelbench {

enum class MemoryKind {
    /// Ordinary host memory; the CPU device's only kind.
    pageable,
    /// Page-locked host memory that the device copies from and to.
    pinned,
    device,
    /// Host memory that kernels work on in place.
    mapped,
    /// Memory that the driver moves to whoever touches it.
    unified,
};

/// Whether host and device take turns on the same memory, instead of copying.
constexpr bool is_shared(MemoryKind kind) {
    return kind == MemoryKind::mapped || kind == MemoryKind::unified;
}

/// One allocation. The shared_ptr that holds it releases it.
struct Memory {
    std::size_t bytes = 0;
    /// Null for device memory.
    std::byte* host = nullptr;
    /// The back end's own name for it: a CUdeviceptr or a cl_mem.
    std::uintptr_t handle = 0;
    MemoryKind kind = MemoryKind::pageable;
};

/// A place for memory. Commands refer to the place, so that the memory in it can change from run to run.
struct Buffer {
    std::shared_ptr<Memory> memory;
};

struct RowRange {
    int begin = 0;
    int end = 0;

    [[nodiscard]] int count() const { return end - begin; }
};

/// Some rows of an image of `format`, held from the start of a buffer on.
struct View {
    const Buffer* buffer = nullptr;
    Format format;
    RowRange rows;

    /// Where row `y` of the image starts in the buffer.
    [[nodiscard]] std::size_t offset(int y) const { return format.pitch() * (y - rows.begin); }

    /// For memory that the host can reach.
    template <class Sample = std::byte>
    [[nodiscard]] Sample* row(int y) const {
        return reinterpret_cast<Sample*>(buffer->memory->host + offset(y));
    }
};

}  // namespace pixelbench
