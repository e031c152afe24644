#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "core/graph/stages.hpp"
#include "kernels/color/bins.cl.hpp"
#include "kernels/color/clahe/clahe.cl.hpp"
#include "kernels/color/clahe/luma.cl.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"

#ifndef PIXELBENCH_TILE_GRID
#define PIXELBENCH_TILE_GRID
namespace pixelbench::kernels {

/// The tiles cover the image and a mirrored margin to the right and below.
struct TileGrid {
    int tiles = 1;
    int tile_width = 1;
    int tile_height = 1;
    int bins = 256;
    /// The most that a bin keeps.
    int limit = 1;

    [[nodiscard]] int area() const { return tile_width * tile_height; }
    [[nodiscard]] float scale() const { return static_cast<float>(bins - 1) / static_cast<float>(area()); }
    [[nodiscard]] float per_column() const { return 1 / static_cast<float>(tile_width); }
    [[nodiscard]] float per_row() const { return 1 / static_cast<float>(tile_height); }
    [[nodiscard]] std::size_t entries() const { return std::size_t{1} * tiles * tiles * bins; }
};

/// For each position along an axis: where the tables before and after it begin, in bytes, and the second one's weight.
struct TablePairs {
    TablePairs(int count, float per_pixel, int tiles, int table_bytes) {
        for (int position = 0; position < count; ++position) {
            const float place = static_cast<float>(position) * per_pixel - 0.5F;
            const int whole = static_cast<int>(std::floor(place));
            before.push_back(std::clamp(whole, 0, tiles - 1) * table_bytes);
            after.push_back(std::min(whole + 1, tiles - 1) * table_bytes);
            weights.push_back(place - static_cast<float>(whole));
        }
    }

    std::vector<int> before;
    std::vector<int> after;
    std::vector<float> weights;
};

}  // namespace pixelbench::kernels
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/clahe/clahe.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

template <class Level>
void look_up_levels(const View& input, const View& output, const std::byte* tables, const TablePairs& columns,
                    const TablePairs& rows, int y) {
    const hn::Rebind<Level, FloatTag> tag;
    const Level* in = input.row<Level>(y);
    auto* out = output.row<Level>(y);
    const auto top = hn::Set(integers, std::numeric_limits<Level>::max());
    const Floats down = splat(rows.weights[y]);
    const auto* above = reinterpret_cast<const std::int32_t*>(tables + rows.before[y]);
    const auto* below = reinterpret_cast<const std::int32_t*>(tables + rows.after[y]);
    for (int x = 0, width = input.format.width; x < width; x += lanes) {
        const auto offsets = hn::ShiftLeft<sizeof(Level) - 1>(hn::PromoteTo(integers, hn::LoadU(tag, in + x)));
        const Floats right = load(&columns.weights[x]);
        const auto along = [&](const std::int32_t* row) __attribute__((always_inline)) {
            const auto entry = [&](const int* starts) __attribute__((always_inline)) {
                const auto words = hn::GatherOffset(integers, row, hn::LoadU(integers, starts) + offsets);
                return hn::ConvertTo(floats, hn::And(words, top));
            };
            return entry(&columns.before[x]) * (splat(1) - right) + entry(&columns.after[x]) * right;
        };
        const Floats level = along(above) * (splat(1) - down) + along(below) * down;
        hn::StoreU(to_levels(tag, hn::Min(level, hn::ConvertTo(floats, top))), tag, out + x);
    }
}

void look_up_row(const View& input, const View& output, const std::byte* tables, const TablePairs& columns,
                 const TablePairs& rows, int y) {
    (input.format.type == PixelType::u8 ? look_up_levels<std::uint8_t>
                                        : look_up_levels<std::uint16_t>)(input, output, tables, columns, rows, y);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(look_up_row);

namespace {

/// Beyond that, 16-bit counts and tables would take more than 400 MB.
constexpr int most_deep_tiles = 32;

template <class Level>
std::vector<int> count_levels(const View& input, const TileGrid& grid, int tile) {
    // Neighbours count in several histograms in turn, so that a run of one level does not wait on one counter.
    constexpr int ways = sizeof(Level) == 1 ? 4 : 1;
    constexpr int bins = 1 << 8 * sizeof(Level);
    std::vector<int> counts(ways * bins);
    const int left = tile % grid.tiles * grid.tile_width;
    const int right = left + grid.tile_width;
    const int width = input.format.width;
    for (int y = 0; y < grid.tile_height; ++y) {
        const Level* row = input.row<Level>(
            resolve_border(tile / grid.tiles * grid.tile_height + y, input.format.height, Border::reflect101));
        int x = left;
        for (; x + 4 <= std::min(right, width); x += 4) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i) ++counts[i % ways * bins + row[x + i]];
        }
        for (; x < right; ++x) ++counts[row[resolve_border(x, width, Border::reflect101)]];
    }
    for (int bin = bins; bin < ways * bins; ++bin) counts[bin % bins] += counts[bin];
    counts.resize(bins);
    return counts;
}

/// What is clipped is spread evenly, and what is then left over goes to bins at equal steps from the first.
template <class Level>
void make_table(std::vector<int> counts, const TileGrid& grid, Level* table) {
    int clipped = grid.area();
    for (int& count : counts) clipped -= count = std::min(count, grid.limit);
    const int rest = clipped % grid.bins;
    for (int i = 0; i < rest; ++i) ++counts[i * (grid.bins / rest)];
    const int each = clipped / grid.bins;
    const float scale = grid.scale();
    int sum = 0;
    for (const int count : counts) {
        sum += count + each;
        const float rounded = static_cast<float>(sum) * scale + 0x1p23F - 0x1p23F;
        *table++ = static_cast<Level>(std::min<float>(rounded, std::numeric_limits<Level>::max()));
    }
}

template <class Level>
void record_call(Recorder& recorder, const TileGrid& grid) {
    // An entry is read as a whole word.
    const Buffer* memory = recorder.scratch(grid.entries() * sizeof(Level) + 4);
    recorder.call([=, input = recorder.inputs[0], output = recorder.output] {
        std::byte* tables = memory->memory->host;
        parallel_ranges(grid.tiles * grid.tiles, 1, [&](int begin, int end) {
            for (int tile = begin; tile < end; ++tile)
                make_table(count_levels<Level>(input, grid, tile), grid,
                           reinterpret_cast<Level*>(tables) + tile * grid.bins);
        });
        const Format& format = input.format;
        const int table_bytes = grid.bins * sizeof(Level);
        const TablePairs columns(round_up(format.width, 16), grid.per_column(), grid.tiles, table_bytes);
        const TablePairs rows(format.height, grid.per_row(), grid.tiles, grid.tiles * table_bytes);
        parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
            for (int y = begin; y < end; ++y)
                HWY_DYNAMIC_DISPATCH(look_up_row)(input, output, tables, columns, rows, y);
        });
    });
}

void record_launches(Recorder& recorder, const TileGrid& grid) {
    constexpr int look_up_rows = 8;
    const View& input = recorder.inputs[0];
    const Format& format = input.format;
    const int threads = recorder.device.max_threads();
    const ImageKernel kernel{{color_bins_source, color_clahe_source},
                             format_defines(format, {{"BINS", std::to_string(grid.bins)},
                                                     {"LEVEL", grid.bins == 256 ? "uchar" : "ushort"},
                                                     {"LOOK_UP_ROWS", std::to_string(look_up_rows)}})};
    const auto with_grid = [&](std::vector<KernelArgument> more) {
        more.insert(more.begin(), {format.width, format.height, grid.tiles, grid.tile_width, grid.tile_height});
        return more;
    };
    const Buffer* counts = recorder.scratch(grid.entries() * sizeof(int));
    const Buffer* tables = recorder.scratch(grid.entries() * format.pixel_bytes());
    const int band_rows = divide_up(1 << 15, grid.tile_width);
    launch_on(recorder, kernel, "clear_counts", static_cast<int>(grid.entries() / threads), {}, {counts});
    launch_on(recorder, kernel, "count_levels", grid.tiles * grid.tiles * divide_up(grid.tile_height, band_rows),
              {input}, with_grid({band_rows, counts}));
    launch_on(recorder, kernel, "make_tables", grid.tiles * grid.tiles, {},
              {counts, tables, grid.area(), grid.limit, grid.scale()});
    launch_on(recorder, kernel, "look_up_levels",
              divide_up(format.width, 4 * threads) * divide_up(format.height, look_up_rows), {input, recorder.output},
              with_grid({tables, grid.per_column(), grid.per_row()}));
}

TileGrid grid_for(const Format& levels, int tiles, double clip) {
    // Unless both sides divide evenly, OpenCV extends both.
    const int margin = levels.width % tiles == 0 && levels.height % tiles == 0 ? 0 : 1;
    TileGrid grid{tiles, levels.width / tiles + margin, levels.height / tiles + margin,
                  levels.type == PixelType::u8 ? 256 : 65536};
    const double area = 1.0 * grid.tile_width * grid.tile_height;
    if (area > std::numeric_limits<int>::max()) {
        throw UsageError(fmt::format("a tile holds at most 2 gigapixels, and would be {}x{}; take more tiles",
                                     grid.tile_width, grid.tile_height));
    }
    if (grid.bins > 256 && tiles > most_deep_tiles)
        throw UsageError(fmt::format("tiles is {}; u16 and f32 images take at most {}", tiles, most_deep_tiles));
    grid.limit = static_cast<int>(clip > 0 ? std::clamp(clip * area / grid.bins, 1.0, area) : area);
    return grid;
}

std::vector<Stage> lower_clahe(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const bool is_float = input.type == PixelType::f32;
    const Format levels{input.width, input.height, 1, is_float ? PixelType::u16 : input.type};
    const TileGrid grid = grid_for(levels, arguments.integer("tiles"), arguments.number("clip"));
    const auto record = [grid](Recorder& recorder) {
        if (recorder.on_gpu()) return record_launches(recorder, grid);
        (grid.bins == 256 ? record_call<std::uint8_t> : record_call<std::uint16_t>)(recorder, grid);
    };
    const Stage equalize{.shape = Shape::whole, .output = levels, .arithmetic = 11, .record = record};
    if (input == levels) return {equalize};

    const std::vector scale{is_float ? 65535.0F : 1.0F};
    const double colors = input.channels < 3 ? 1 : 3;
    Stages stages(inputs);
    const Stages::Handle luma =
        stages.add({.output = levels, .arithmetic = 2 * colors - 1, .values = scale, .body = color_clahe_luma_body},
                   {Stages::port()});
    stages.add(
        {.output = input, .arithmetic = 2 + colors, .values = scale, .body = color_clahe_luma_body, .variant = 1},
        {Stages::port(), luma, stages.add(equalize, {luma})});
    return stages.finish();
}

}  // namespace

Operation clahe_operation() {
    return {.name = "clahe",
            .family = "Colour",
            .help =
                "Equalises the histogram tile by tile with limited contrast, as OpenCV's CLAHE. Colour gets the "
                "change of its luma, and f32 that of its 65536 levels from 0 to 1.",
            .parameters = {{.name = "clip",
                            .help = "A level counts at most so many times an even share of a tile's pixels, but at "
                                    "least one; 0 for no limit. A u16 image that uses few of its levels needs more.",
                            .default_value = 2.0,
                            .minimum = 0,
                            .slider = {{1, 40}}},
                           {.name = "tiles",
                            .kind = Kind::integer,
                            .help = "Across, and as many down; at most 32 for u16 and f32.",
                            .default_value = 8.0,
                            .minimum = 1,
                            .maximum = 64,
                            .slider = {{1, 32}}}},
            .lower = lower_clahe};
}

}  // namespace pixelbench::kernels
#endif
