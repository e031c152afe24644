#pragma once

#include <functional>
#include <string>
#include <vector>

// Each .cu file here becomes a library of its own, built by tests/peers/run where NPP is installed and loaded by the
// benchmark. It defines `add_peers`.
namespace pixelbench {

struct DeviceImage {
    void* data = nullptr;
    int pitch = 0;
    int width = 0;
    int height = 0;
};

struct PeerRequest {
    std::string case_name;
    DeviceImage in;
    DeviceImage in2;
    DeviceImage out;
    /// The cudaStream_t that all work must go to.
    void* stream = nullptr;
    /// Device memory that lasts as long as the case, holding a copy of `from` unless that is null.
    std::function<void*(std::size_t bytes, const void* from)> allocate;
};

struct Peer {
    std::string label;
    /// Enqueues the work, and returns the library's status: negative on failure.
    std::function<int()> enqueue;
    /// Where the library's formula is its own: overrides the case's tolerance and share of stray pixels.
    double tolerance = -1;
    double stray_share = -1;
    /// It is timed and compared like the others, but a difference is the library's fault and fails nothing.
    bool faulty = false;
};

/// From input to output: a slight turn and zoom, and the same seen at a slant.
inline constexpr double affine_map[2][3]{{1.0713, 0.1129, -480.3}, {-0.1129, 1.0713, 260.7}};
inline constexpr double perspective_map[3][3]{{1.1713, 0.1129, -480.3}, {-0.0529, 1.1713, 60.7}, {1e-5, 1.3e-5, 1}};

/// A 7x7 kernel that is not separable and sums to about one.
inline std::vector<float> irregular_kernel() {
    std::vector<float> cells(49);
    for (int i = 0; i < 49; ++i) cells[i] = static_cast<float>((i * i * 7 + i) % 11) / 256;
    return cells;
}

}  // namespace pixelbench

/// Appends every way that the file knows to compute the case.
extern "C" void add_peers(const pixelbench::PeerRequest& request, std::vector<pixelbench::Peer>& peers);
