#include "kernels/objects/basins.hpp"

#include <atomic>

#include "core/device/cpu/parallel.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/objects/basins.cl.hpp"
#include "kernels/objects/flood.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/plateaus.cl.hpp"
#include "kernels/objects/spreading.hpp"
#include "kernels/sdk/rounds.hpp"

namespace pixelbench::kernels {
namespace {

struct Basins {
    View image;
    View markers;
    /// Without a buffer if there is none.
    View mask;
    View output;
    int connectivity = 4;
    bool falling = false;
};

/// Of the kernel in basins.cl. Far pixels find their first neighbour by a second flood, of positions.
enum Phase { fill_planes, find_shores, choose_parents, adopt_far_pixels, find_roots, take_labels };

void record_basins_on_gpu(Recorder& recorder, const Basins& basins) {
    const Format& format = basins.output.format;
    const Flood flood(recorder, basins.connectivity);
    const Buffer* steps = recorder.scratch(format.bytes());
    const int tiles = divide_up(format.width, 32) * divide_up(format.height, 32);
    const Buffer* stamps = recorder.scratch(tiles * sizeof(int));
    const auto launch = [&](Recorder& on, Phase phase, const Buffer* rounds = nullptr) {
        const bool masked = basins.mask.buffer != nullptr;
        launch_on_planes(
            on, objects_basins_source, "basins", {basins.image, masked ? basins.mask : basins.image},
            {basins.connectivity, sample_bytes(basins.image.format.type), basins.falling ? 1 : 0, masked ? 1 : 0,
             basins.markers.buffer, flood.starts.buffer, flood.floors.buffer, flood.levels.buffer, steps,
             basins.output.buffer, rounds != nullptr ? rounds : stamps, int{phase}});
    };
    launch(recorder, fill_planes);
    flood.record();
    launch(recorder, find_shores);
    record_rounds(recorder, 32, [&](Recorder& round, const Buffer* rounds) {
        launch_on(round, round_kernel(objects_plateaus_source), "cross_plateaus", tiles, {},
                  {stride_of(format), format.width, format.height, basins.connectivity, flood.levels.buffer, steps,
                   stamps, rounds});
    });
    launch(recorder, choose_parents);
    flood.record();
    launch(recorder, adopt_far_pixels);
    record_rounds(recorder, 1, [&](Recorder& round, const Buffer* rounds) { launch(round, find_roots, rounds); });
    launch(recorder, take_labels);
}

/// What follows the flood on the CPU. It needs no parents: a path is walked until it meets a label.
class Drainage {
public:
    Drainage(const Basins& basins, const View& levels, const View& steps)
        : format_(levels.format),
          stride_(stride_of(format_)),
          connectivity_(basins.connectivity),
          most_steps_(format_.width + format_.height),
          markers_(basins.markers.row<std::uint32_t>(0)),
          levels_(levels.row<std::uint32_t>(0)),
          steps_(steps.row<std::uint32_t>(0)),
          labels_(basins.output.row<std::uint32_t>(0)) {
        for_rows([this](int y) { find_shores(y); });
        spread({steps, levels, Offer::step_within_guide, connectivity_});
    }

    void label() {
        join_far_pixels();
        for_rows([this](int y) { label_row(y); });
    }

private:
    struct Place {
        int pixel;
        int x;
    };

    void for_rows(const std::function<void(int)>& row) const {
        parallel_ranges(format_.height, row_grain(format_), [&](int begin, int end) {
            for (int y = begin; y < end; ++y) row(y);
        });
    }

    template <class Visit>
    void around(Place place, Visit visit) const {
        for_neighbours(place.pixel, place.x, format_.width, stride_, {0, stride_ * format_.height}, connectivity_,
                       visit);
    }

    void find_shores(int y) {
        for (int x = 0, pixel = y * stride_; x < format_.width; ++x, ++pixel) {
            const std::uint32_t level = levels_[pixel];
            labels_[pixel] = level == wall ? 0 : markers_[pixel];
            bool is_shore = level == wall || markers_[pixel] != 0;
            if (!is_shore) around({pixel, x}, [&](int neighbour, int) { is_shore |= levels_[neighbour] < level; });
            steps_[pixel] = is_shore ? 0 : most_steps_;
        }
    }

    /// In raster order, so that the first neighbour takes them. Their steps become `most_steps_` + 1 + its position.
    void join_far_pixels() {
        std::vector<Place> pending;
        for (int y = 0; y < format_.height; ++y) {
            const std::uint32_t* row = steps_ + y * stride_;
            const std::uint32_t* end = row + format_.width;
            for (const auto* at = row; (at = std::find(at, end, most_steps_ - 1)) != end; ++at) {
                const int first = static_cast<int>(at - steps_);
                for (pending.push_back({first, static_cast<int>(at - row)}); !pending.empty();) {
                    const Place from = pending.back();
                    pending.pop_back();
                    around(from, [&](int pixel, int x) {
                        if (steps_[pixel] != most_steps_) return;
                        steps_[pixel] = most_steps_ + 1 + first;
                        pending.push_back({pixel, x});
                    });
                }
            }
        }
    }

    [[nodiscard]] Place parent_of(Place place) const {
        if (steps_[place.pixel] > most_steps_) {
            const int first = static_cast<int>(steps_[place.pixel] - most_steps_ - 1);
            return {first, first % stride_};
        }
        std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
        Place parent = place;
        around(place, [&](int pixel, int x) {
            const std::uint64_t cost = std::uint64_t{levels_[pixel]} << 32U | std::min(steps_[pixel], most_steps_);
            parent.pixel = cost < least ? pixel : parent.pixel;
            parent.x = cost < least ? x : parent.x;
            least = std::min(least, cost);
        });
        return parent;
    }

    /// Threads may walk the same path, and then write the same label.
    void label_row(int y) {
        const auto label_of = [this](int pixel) { return std::atomic_ref(labels_[pixel]); };
        std::vector<int> path;
        for (int x = 0; x < format_.width; ++x) {
            Place place{y * stride_ + x, x};
            if (levels_[place.pixel] == wall) continue;
            std::uint32_t label = 0;
            for (; (label = label_of(place.pixel).load(std::memory_order_relaxed)) == 0; place = parent_of(place))
                path.push_back(place.pixel);
            for (const int pixel : path) label_of(pixel).store(label, std::memory_order_relaxed);
            path.clear();
        }
    }

    Format format_;
    int stride_;
    int connectivity_;
    std::uint32_t most_steps_;
    const std::uint32_t* markers_;
    const std::uint32_t* levels_;
    std::uint32_t* steps_;
    std::uint32_t* labels_;
};

void record_on_cpu(Recorder& recorder, const Basins& basins) {
    const Flood flood(recorder, basins.connectivity);
    with_sample_type(basins.image.format.type, [&]<class Sample>(Sample) {
        call_for_rows(recorder, [basins, start_plane = flood.starts, floor_plane = flood.floors](int y) {
            const auto* samples = basins.image.row<Sample>(y);
            const auto* markers = basins.markers.row<std::uint32_t>(y);
            const auto* floors = floor_plane.row<std::uint32_t>(y);
            fill_row(floor_plane, y, [=, falling = basins.falling](int x) { return key_of(samples[x], falling); });
            if (basins.mask.buffer != nullptr) {
                const auto* mask = basins.mask.row<std::uint8_t>(y);
                fill_row(floor_plane, y, [=](int x) { return floors[x] | (mask[x] == 0 ? wall : 0); });
            }
            fill_row(start_plane, y, [=](int x) { return floors[x] | (markers[x] == 0 ? wall : 0); });
        });
    });
    flood.record();
    recorder.call([basins, levels = flood.levels, spare = flood.floors] { Drainage(basins, levels, spare).label(); });
}

}  // namespace

Stage basins_stage(const Format& image, int connectivity, bool falling) {
    const auto record = [=](Recorder& recorder) {
        const std::vector<View>& inputs = recorder.inputs;
        const Basins basins{inputs[0],       inputs[1],    inputs.size() > 2 ? inputs[2] : View(),
                            recorder.output, connectivity, falling};
        (recorder.on_gpu() ? record_basins_on_gpu : record_on_cpu)(recorder, basins);
    };
    // The least that it takes; the rest depends on the image.
    return {.shape = Shape::whole, .output = labels_format(image), .arithmetic = 4, .record = record};
}

}  // namespace pixelbench::kernels
