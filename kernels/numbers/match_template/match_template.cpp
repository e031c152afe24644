#include <fmt/core.h>

#include "core/names.hpp"
#include "kernels/numbers/match_template/match_template.cl.hpp"
#include "kernels/numbers/match_template/tiles.cl.hpp"
#include "kernels/numbers/match_template/window_sums.cl.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/fourier.hpp"

namespace pixelbench::kernels {

namespace scalar {
#include "kernels/numbers/match_template/window_sums.cl"
// After the sums, which they use.
#include "kernels/numbers/match_template/match_template.cl"
#include "kernels/numbers/match_template/tiles.cl"
}  // namespace scalar

namespace {

constexpr std::array<std::string_view, 6> methods{"ccoeff_normed", "ccoeff",        "ccorr_normed",
                                                  "ccorr",         "sqdiff_normed", "sqdiff"};

const std::vector<std::string_view> sources{transform_complex_source, numbers_match_template_window_sums_source,
                                            numbers_match_template_tiles_source, numbers_match_template_source};

/// The sides that a tile may have. They are few, so that images of many sizes share a library's kernels.
std::vector<int> tile_sides(int image, int pattern) {
    std::vector<int> sides;
    for (int power = 64; sides.empty() || sides.back() < image; power *= 2) {
        for (const int side : {power, power / 4 * 5, power / 2 * 3}) {
            if (side >= pattern && (side == power || power > 64)) sides.push_back(side);
        }
    }
    return sides;
}

/// How the image is cut into tiles.
struct Matching {
    Matching(const Format& image, const Format& pattern, int tile_width, int tile_height)
        : scores{image.width - pattern.width + 1, image.height - pattern.height + 1, 1, PixelType::f32},
          colors(image.color_channels()),
          tiles{tile_width, tile_height},
          across(divide_up(scores.width, tiles.width - pattern.width + 1)) {
        const std::int64_t count = std::int64_t{across} * divide_up(scores.height, tiles.height - pattern.height + 1);
        tiles.count = static_cast<int>(std::min<std::int64_t>((count + 1) / 2, INT32_MAX / 8));
    }

    /// The usual count for the FFTs.
    [[nodiscard]] double arithmetic() const {
        const double cells = 1.0 * tiles.width * tiles.height;
        return 5 * cells * std::log2(cells) * (all_planes().count + tiles.count);
    }

    /// Each channel's tiles and template.
    [[nodiscard]] ComplexPlanes all_planes() const { return {tiles.width, tiles.height, colors * (tiles.count + 1)}; }

    Format scores;
    int colors;
    /// Of one channel, two to a plane.
    ComplexPlanes tiles;
    int across;
};

Matching best_matching(const Format& image, const Format& pattern) {
    std::vector<Matching> all;
    for (const int width : tile_sides(image.width, pattern.width)) {
        for (const int height : tile_sides(image.height, pattern.height))
            all.emplace_back(image, pattern, width, height);
    }
    return std::ranges::min(all, {}, &Matching::arithmetic);
}

void record_row_sums(Recorder& recorder, const View& image, int channel, int width, const Buffer* sums) {
    const Format& format = image.format;
    const int places = format.width - width + 1;
    // Each run begins with a window's worth of additions.
    const int run = recorder.on_gpu() ? std::max(8, width / 4) : places;
    record_cells(recorder, sources, CELL_KERNEL(sum_rows), {divide_up(places, run), format.height}, image.buffer,
                 static_cast<int>(image.pitch), format.channels, channel, sample_bytes(format.type), width, places, run,
                 sums);
}

/// Gives the tiles' correlations with the template, both less its mean.
const Buffer* record_correlation(Recorder& recorder, const Matching& matching, const Buffer* facts) {
    const View& image = recorder.inputs[0];
    const View& pattern = recorder.inputs[1];
    const ComplexPlanes all = matching.all_planes();
    const Buffer* planes = recorder.scratch(all.bytes());
    record_cells(recorder, sources, CELL_KERNEL(gather_tiles), {all.width, all.height, all.count}, image.buffer,
                 static_cast<int>(image.pitch), image.format.width, image.format.height, image.format.channels,
                 pattern.buffer, static_cast<int>(pattern.pitch), pattern.format.width, pattern.format.height,
                 pattern.format.channels, sample_bytes(image.format.type), matching.across, matching.tiles.count, facts,
                 planes);
    record_fft(recorder, all, planes, planes);
    record_cells(recorder, sources, CELL_KERNEL(multiply_spectra),
                 {all.width, all.height / 2 + 1, matching.tiles.count}, planes, all.height, matching.tiles.count,
                 matching.colors, static_cast<float>(1.0 / all.width / all.height));
    record_fft(recorder, matching.tiles, planes, planes);
    return planes;
}

void record_matching(Recorder& recorder, const Matching& matching, int method) {
    const View& image = recorder.inputs[0];
    const View& pattern = recorder.inputs[1];
    const int width = pattern.format.width;
    const int height = pattern.format.height;
    const Format& scores = matching.scores;
    const Buffer* sums = recorder.scratch(sizeof(scalar::Totals) * scores.width * image.format.height);
    const Buffer* facts = recorder.scratch(sizeof(scalar::Facts) * matching.colors);
    for (int channel = 0; channel < matching.colors; ++channel) {
        record_row_sums(recorder, pattern, channel, width, sums);
        record_cells(recorder, sources, CELL_KERNEL(describe_template), {1, 1}, sums, width, height, channel, facts);
    }
    const Buffer* correlations = record_correlation(recorder, matching, facts);
    const Buffer* norms = matching.colors > 1 ? recorder.scratch(scores.bytes()) : recorder.output.buffer;
    const int band = std::max(32, height);
    const Cells cells{divide_up(scores.width, recorder.on_gpu() ? 1 : CELL_COLUMNS), divide_up(scores.height, band)};
    for (int channel = 0; channel < matching.colors; ++channel) {
        record_row_sums(recorder, image, channel, width, sums);
        record_cells(recorder, sources, CELL_KERNEL(score_places), cells, sums, width, height, scores.width,
                     scores.height, band, facts, channel, matching.colors, method / 2, 1 - method % 2, correlations,
                     matching.tiles.width, matching.tiles.height, matching.across, norms, recorder.output.buffer,
                     float_pitch(recorder.output));
    }
}

std::vector<Stage> lower_match_template(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& image = inputs[0];
    const Format& pattern = inputs[1];
    if (pattern.type != image.type || pattern.color_channels() != image.color_channels()) {
        throw UsageError(fmt::format(
            "the template must have the image's type and colour channels, but is {} beside {}; convert one of them",
            describe(pattern), describe(image)));
    }
    if (pattern.width > image.width || pattern.height > image.height) {
        throw UsageError(fmt::format("the template must fit into the image, but is {} beside {}; swap or crop them",
                                     describe(pattern), describe(image)));
    }
    const Matching matching = best_matching(image, pattern);
    check_transformable(matching.all_planes());
    const int method = parse_name<int>(arguments.text("method"), methods, "method");
    return {{.shape = Shape::whole,
             .output = matching.scores,
             .arithmetic = matching.arithmetic() / static_cast<double>(matching.scores.pixels()),
             .record = [=](Recorder& recorder) { record_matching(recorder, matching, method); }}};
}

}  // namespace

Operation match_template_operation() {
    return {
        .name = "match_template",
        .family = "Numbers",
        .help =
            "An f32 score for each place of the template's top left corner within the image, over all colour "
            "channels, as OpenCV's matchTemplate; peaks lists the best places.",
        .ports = {"image", "template"},
        .parameters = {choice_parameter(
            "method",
            "ccoeff_normed is the correlation coefficient, from -1 to 1, and 0 where image or template is flat. ccorr "
            "sums products, ccoeff does so about the means, and sqdiff sums squared differences, so its best is least.",
            {methods.begin(), methods.end()})},
        .exact = false,
        .float_tolerance = 2e-5,
        .lower = lower_match_template};
}

}  // namespace pixelbench::kernels
