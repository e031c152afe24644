#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/device/memory.hpp"
#include "core/graph/stage.hpp"

namespace pixelbench {

class Queues;

/// One of the queues of an item in flight. The host has none.
struct Queue {
    Queues* set = nullptr;
    int number = 0;
};

/// A prepared command. On a GPU, calling it puts it on the queue; on the CPU, it does the work.
using Work = std::function<void(Queue)>;

/// In the kernel: int, float, int64, or a GLOBAL pointer.
using KernelArgument = std::variant<int, float, std::int64_t, const Buffer*>;

/// One launch of a kernel in the dialect that gpu/program/ defines.
struct Launch {
    std::string source;
    Defines defines;
    std::string entry;
    /// Work-groups; at most 65535 in y and z.
    std::array<int, 3> groups{1, 1, 1};
    /// Threads of a work-group, in one dimension.
    int threads = 64;
    std::vector<KernelArgument> arguments;
};

/// Row-major float matrices in a buffer. Distances are in floats.
struct MatrixBatch {
    const Buffer* buffer = nullptr;
    std::int64_t offset = 0;
    std::int64_t row_stride = 0;
    std::int64_t batch_stride = 0;

    /// For memory that the host can reach.
    [[nodiscard]] float* host(int index) const {
        return reinterpret_cast<float*>(buffer->memory->host) + offset + batch_stride * index;
    }
};

/// c = a times b, in true single precision, `batch` times; a is m by k and b is k by n.
struct Gemm {
    int m = 0;
    int n = 0;
    int k = 0;
    int batch = 1;
    MatrixBatch a;
    MatrixBatch b;
    MatrixBatch c;
};

}  // namespace pixelbench
