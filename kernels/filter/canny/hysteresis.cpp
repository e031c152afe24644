#include "kernels/filter/canny/hysteresis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "kernels/filter/canny/hysteresis.cl.hpp"
#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::uint8_t weak = 1;
constexpr std::uint8_t strong = 255;
constexpr int flood_band_rows = 64;

/// Makes weak pixels strong, within some rows of the map.
class Follower {
public:
    Follower(const View& map, Range rows)
        : pixels_(map.row<std::uint8_t>(0)),
          pitch_(static_cast<int>(map.format.pitch())),
          width_(map.format.width),
          rows_(rows) {}

    /// Follows the edges from each weak pixel of this row that touches a strong one.
    void start_in(int y) {
        std::uint8_t* row = pixels_ + y * pitch_;
        for (void* found = row;
             (found = std::memchr(found, weak, row + width_ - static_cast<std::uint8_t*>(found))) != nullptr;) {
            const int x = static_cast<int>(static_cast<std::uint8_t*>(found) - row);
            found = row + x + 1;
            int around = 0;
            for_neighbours(x, y, [&](int, int, std::uint8_t pixel) { around |= pixel; });
            if (around == strong) follow(x, y);
        }
    }

private:
    /// At the rim, some come twice.
    template <class Function>
    void for_neighbours(int x, int y, Function function) {
#pragma GCC unroll 3
        for (const int row : {std::max(y - 1, rows_.begin), y, std::min(y + 1, rows_.end - 1)}) {
#pragma GCC unroll 3
            for (const int column : {std::max(x - 1, 0), x, std::min(x + 1, width_ - 1)})
                function(column, row, pixels_[row * pitch_ + column]);
        }
    }

    void follow(int first_x, int first_y) {
        pixels_[first_y * pitch_ + first_x] = strong;
        pending_.emplace_back(first_x, first_y);
        while (!pending_.empty()) {
            const auto [from_x, from_y] = pending_.back();
            pending_.pop_back();
            for_neighbours(from_x, from_y, [&](int x, int y, std::uint8_t& pixel) {
                if (pixel != weak) return;
                pixel = strong;
                pending_.emplace_back(x, y);
            });
        }
    }

    std::uint8_t* pixels_;
    int pitch_;
    int width_;
    Range rows_;
    std::vector<std::pair<int, int>> pending_;
};

/// Bands are followed in parallel, and then the edges that cross from band to band.
void follow_on_cpu(const View& map, const View& output) {
    const int height = map.format.height;
    const std::size_t pitch = map.format.pitch();
    parallel_ranges(divide_up(height, flood_band_rows), 1, [&](int begin, int end) {
        const Range rows{begin * flood_band_rows, std::min(end * flood_band_rows, height)};
        std::memcpy(output.row(rows.begin), map.row(rows.begin), rows.count() * pitch);
        Follower follower(output, rows);
        for (int y = rows.begin; y < rows.end; ++y) follower.start_in(y);
    });
    Follower follower(output, {0, height});
    for (int y = flood_band_rows; y < height; y += flood_band_rows) {
        follower.start_in(y - 1);
        follower.start_in(y);
    }
    parallel_ranges(height, row_grain(map.format), [&](int begin, int end) {
        for (auto *pixels = output.row<std::uint8_t>(begin), *last = output.row<std::uint8_t>(end); pixels < last;
             pixels += 64) {
            for (int i = 0; i < 64; ++i) pixels[i] = pixels[i] == strong ? strong : 0;
        }
    });
}

void record_hysteresis(Recorder& recorder) {
    const View map = recorder.inputs[0];
    const View output = recorder.output;
    if (!recorder.on_gpu()) {
        recorder.call([=] { follow_on_cpu(map, output); });
        return;
    }
    const Buffer* parents = recorder.scratch((map.format.bytes() + 4) * sizeof(int));
    const int groups =
        divide_up(map.format.width, 128) * divide_up(map.format.height, recorder.device.max_threads() / 32);
    for (int phase = 0; phase < 3; ++phase)
        launch_on(recorder, {{filter_canny_hysteresis_source}}, "follow_edges", groups, {map, output},
                  {map.format.width, map.format.height, parents, phase});
}

}  // namespace

Stage hysteresis_stage(const Format& map) {
    if (map.bytes() + 4 >= std::numeric_limits<int>::max()) {
        throw UsageError(
            fmt::format("edges are followed in at most 2 gigapixels, and this is {}x{}", map.width, map.height));
    }
    return {.shape = Shape::whole, .output = map, .arithmetic = 4, .record = record_hysteresis};
}

}  // namespace pixelbench::kernels
