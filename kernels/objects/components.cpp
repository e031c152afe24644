#include "kernels/objects/components.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/error.hpp"
#include "kernels/objects/components.cl.hpp"
#include "kernels/objects/counting.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/runs.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

void record_components_on_gpu(Recorder& recorder, const Search& search) {
    constexpr int tile_words = 8;
    constexpr int most_pieces = 16;
    const Format& format = recorder.output.format;
    const int threads = recorder.device.max_threads();
    const int across = divide_up(format.width, 32);
    const int words = across * format.height;
    const int groups = divide_up(words, threads);
    const Buffer* bits = recorder.scratch(words * sizeof(std::uint32_t));
    const Buffer* parents = recorder.scratch(words * sizeof(std::uint32_t) * most_pieces);
    const Buffer* counts = recorder.scratch(groups * sizeof(std::uint32_t));
    const ImageKernel kernel = counting_kernel(objects_components_source, {{"TILE_WORDS", std::to_string(tile_words)}});
    const auto launch = [&](const char* entry, int count, const std::vector<View>& images) {
        launch_on(recorder, kernel, entry, count, images,
                  {bits, parents, counts, format.width, format.height, search.diagonals ? 1 : 0, search.holes ? 1 : 0});
    };
    launch("link_tiles", divide_up(across, tile_words) * divide_up(format.height, threads / tile_words),
           {recorder.inputs[0]});
    launch("link_seams", groups, {});
    if (format.type == PixelType::u8) {
        launch("paint_filled", groups, {recorder.output});
        return;
    }
    launch("rank_roots", groups, {});
    launch_running_sums(recorder, counts, groups);
    launch("paint_labels", groups, {recorder.output});
}

std::vector<Stage> search_stages(const Format& mask, const Format& output, const Search& search) {
    require_countable(mask);
    std::vector<Stage> stages = mask_stages(mask);
    const auto record = [search](Recorder& recorder) {
        (recorder.on_gpu() ? record_components_on_gpu : record_runs)(recorder, search);
    };
    // A few operations serve a whole word of pixels.
    stages.push_back({.shape = Shape::whole, .output = output, .arithmetic = 0.25, .record = record});
    return stages;
}

}  // namespace

std::vector<Stage> label_stages(const Format& mask, int connectivity) {
    return search_stages(mask, labels_format(mask), {.diagonals = connectivity == 8});
}

std::vector<Stage> hole_stages(const Format& mask, int connectivity, PixelType result) {
    return search_stages(mask, mask_format(mask).with(result), {.diagonals = connectivity == 8, .holes = true});
}

Parameter object_connectivity_parameter(int usual, const std::string& help) {
    return choice_parameter("connectivity", help, {std::to_string(usual), usual == 8 ? "4" : "8"});
}

int object_connectivity(const Arguments& arguments) {
    return arguments.text("connectivity") == "8" ? 8 : 4;
}

void require_countable(const Format& image) {
    if (std::int64_t{round_up(image.width, 32)} * image.height <= std::numeric_limits<int>::max()) return;
    throw UsageError(
        fmt::format("objects are found in at most 2 gigapixels, and this is {}x{}; crop or resize it first",
                    image.width, image.height));
}

}  // namespace pixelbench::kernels
