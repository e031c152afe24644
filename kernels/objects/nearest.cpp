#include "kernels/objects/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "core/device/cpu/parallel.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/objects/nearest.cl.hpp"
#include "kernels/sdk/launches.hpp"

namespace pixelbench::kernels {
namespace {

constexpr int band_rows = 32;
/// Rows are padded to this, and the compiler makes vector code of a loop of this fixed length.
constexpr int chunk = 16;

/// The pixels that are looked for are *sites*. A pixel's *rise* is how far the nearest site of its own column is.
struct Search {
    View mask;
    /// Without a buffer, sites are the mask's zeros, and the output is their distance.
    View labels;
    View output;
    /// The greatest squared distance that counts.
    std::int64_t limit = 0;

    [[nodiscard]] bool gives_labels() const { return labels.buffer != nullptr; }
    [[nodiscard]] int bands() const { return divide_up(mask.format.height, band_rows); }
    /// The rise in a column without a site.
    [[nodiscard]] int none() const { return mask.format.width + mask.format.height; }
};

void record_nearest_on_gpu(Recorder& recorder, const Search& search) {
    const int width = search.mask.format.width;
    const int height = search.mask.format.height;
    const int threads = recorder.device.max_threads();
    const int bands = search.bands();
    const int none = search.none();
    const int blocks = divide_up(width, 32);
    const int columns = 32 * blocks;
    const int used = columns + blocks;
    const int line = round_up(used, 32);
    const Buffer* sites = recorder.scratch(sizeof(int) * line * bands);
    const Buffer* entries = recorder.scratch(sizeof(int) * line * bands * 2);
    const Buffer* rises = recorder.scratch(sizeof(int) * line * height);
    const Buffer* nearest = recorder.scratch(sizeof(int) * (blocks + 1) * height);
    const ImageKernel kernel{{objects_nearest_source}, {{"SQUARE", none < 32000 ? "int" : "int64"}}};
    launch_on(recorder, kernel, "mark_sites", divide_up(columns, 4 * threads) * bands, {search.mask},
              {width, height, columns, line, search.gives_labels() ? 0 : 1, sites});
    launch_on(recorder, kernel, "cross_bands", 2 * divide_up(used, threads), {},
              {bands, used, line, none, sites, entries});
    launch_on(recorder, kernel, "find_rises", divide_up(used, threads) * bands, {},
              {height, used, line, none, sites, entries, rises});
    // Each search of the first launch may cross the whole row, so very long rows begin with few.
    int step = 1;
    while (blocks / step > 1024) step *= 32;
    for (int known = 0; step > 0; known = step, step /= 32) {
        const auto groups = divide_up<std::int64_t>(std::int64_t{divide_up(blocks, step) + 1} * height, threads);
        launch_on(recorder, kernel, "search_blocks", static_cast<int>(groups), {},
                  {height, columns, line, step, known, rises, nearest});
    }
    launch_on(recorder, kernel, "search_pixels", divide_up(width, 4 * threads) * height,
              {search.gives_labels() ? search.labels : search.mask, search.output},
              {width, columns, line, search.gives_labels() ? 1 : 0, search.limit, rises, nearest});
}

/// The rises of a row from those of the row before it, counting only the sites on that side. They may be the same row.
void advance(const Search& search, int y, const int* before, int* rises) {
    const auto* mask = search.mask.row<std::uint8_t>(y);
    const int sites_are_set = search.gives_labels() ? -1 : 0;
    for (int x = 0, width = search.mask.format.width; x < width; x += chunk) {
        int next[chunk];
        for (int i = 0; i < chunk; ++i) next[i] = (before[x + i] + 1) & ((mask[x + i] != 0 ? -1 : 0) ^ sites_are_set);
        std::memcpy(rises + x, next, sizeof(next));
    }
}

void keep_least(int* __restrict rises, const int* __restrict others, int count) {
    for (int x = 0; x < count; x += chunk) {
        for (int i = 0; i < chunk; ++i) rises[x + i] = std::min(rises[x + i], others[x + i]);
    }
}

/// Finishes rows from their rises. Between two sites it finds the lower envelope of the columns' parabolas.
class RowSearch {
public:
    explicit RowSearch(const Search& search) : search_(search), envelope_(search.mask.format.width + 1) {}

    void run(int y, const int* rises) {
        const int width = search_.mask.format.width;
        if (search_.gives_labels()) {
            std::memcpy(search_.output.row(y), search_.labels.row(y), search_.output.format.row_bytes());
        } else {
            std::memset(search_.output.row(y), 0, search_.output.format.row_bytes());
        }
        for (int begin = 0; begin < width;) {
            begin = static_cast<int>(std::find_if(rises + begin, rises + width, std::identity()) - rises);
            const int end = static_cast<int>(std::find(rises + begin, rises + width, 0) - rises);
            const int count = begin < end ? find_envelope(rises, {begin, end}) : 0;
            for (int i = 0; i < count; ++i) {
                const int column = envelope_[i].column;
                write(y, {envelope_[i].start, i + 1 < count ? envelope_[i + 1].start : end}, column, rises[column]);
            }
            begin = end;
        }
    }

private:
    struct Parabola {
        int column;
        /// The first pixel that it is nearest to.
        int start;
        /// Its squared distance from pixel 0.
        std::int64_t square;
    };

    int find_envelope(const int* rises, Range run) {
        const int none = search_.none();
        const int end = std::min(run.end + 1, search_.mask.format.width);
        Parabola* envelope = envelope_.data();
        int count = 0;
        for (int column = std::max(run.begin - 1, 0); column < end; ++column) {
            const std::int64_t rise = rises[column];
            if (rise >= none) continue;
            const std::int64_t square = std::int64_t{column} * column + rise * rise;
            std::int64_t start = run.begin;
            for (; count > 0; --count) {
                const Parabola& last = envelope[count - 1];
                const std::int64_t slope = 2 * (column - last.column);
                if (square - last.square < slope * last.start) continue;
                start = (square - last.square) / slope + 1;
                break;
            }
            if (start < run.end) envelope[count++] = {column, static_cast<int>(start), square};
        }
        if (count == 0) envelope[count++] = {run.begin, run.begin, 0};
        return count;
    }

    void write(int y, Range pixels, int column, std::int64_t rise) const {
        const std::int64_t room = search_.limit - rise * rise;
        if (!search_.gives_labels()) {
            auto* out = search_.output.row<float>(y);
            for (std::int64_t x = pixels.begin; x < pixels.end; ++x) {
                out[x] = room < 0 ? std::numeric_limits<float>::infinity()
                                  : std::sqrt(static_cast<float>((x - column) * (x - column) + rise * rise));
            }
        } else if (room >= 0) {
            std::uint32_t label = rise <= y ? search_.labels.row<std::uint32_t>(y - rise)[column] : 0;
            if (label == 0) label = search_.labels.row<std::uint32_t>(y + rise)[column];
            auto* out = search_.output.row<std::uint32_t>(y);
            for (std::int64_t x = pixels.begin; x < pixels.end; ++x)
                out[x] = (x - column) * (x - column) <= room ? label : 0;
        }
    }

    const Search& search_;
    std::vector<Parabola> envelope_;
};

/// `entries` gets two rows for each band: the rises just above it, from sites above, and the same below it. With those,
/// a thread finishes a band while it lies in the cache.
void search_on_cpu(const Search& search, const View& entries) {
    const int bands = search.bands();
    const int line = round_up(search.mask.format.width, chunk);
    const auto rows_of = [&](int band) {
        return Range{band * band_rows, std::min((band + 1) * band_rows, search.mask.format.height)};
    };
    const auto above = [&](int band) { return entries.row<int>(2 * band); };
    const auto below = [&](int band) { return entries.row<int>(2 * band + 1); };
    std::fill_n(above(0), line, search.none());
    std::fill_n(below(bands - 1), line, search.none());
    parallel_ranges(bands - 1, 1, [&](int begin, int end) {
        for (int band = begin; band < end; ++band) {
            std::fill_n(above(band + 1), line, search.none());
            std::fill_n(below(band), line, search.none());
            for (int y = rows_of(band).begin; y < rows_of(band).end; ++y)
                advance(search, y, above(band + 1), above(band + 1));
            for (int y = rows_of(band + 1).end - 1; y >= rows_of(band + 1).begin; --y)
                advance(search, y, below(band), below(band));
        }
    });
    parallel_ranges(line, 1024, [&](int begin, int end) {
        const auto carry = [&](const int* from, int* to) {
            for (int x = begin; x < end; ++x) to[x] = std::min(to[x], from[x] + band_rows);
        };
        for (int band = 1; band < bands; ++band) carry(above(band - 1), above(band));
        for (int band = bands - 2; band >= 0; --band) carry(below(band + 1), below(band));
    });
    parallel_ranges(bands, 4, [&](int begin, int end) {
        const auto rises = std::make_unique_for_overwrite<int[]>(std::size_t{1} * line * rows_of(begin).count());
        RowSearch row_search(search);
        for (int band = begin; band < end; ++band) {
            const Range rows = rows_of(band);
            const auto row = [&](int y) { return rises.get() + std::ptrdiff_t{line} * (y - rows.begin); };
            for (int y = rows.begin; y < rows.end; ++y)
                advance(search, y, y == rows.begin ? above(band) : row(y - 1), row(y));
            for (int y = rows.end - 1; y >= rows.begin; --y) {
                advance(search, y, below(band), below(band));
                keep_least(row(y), below(band), line);
                row_search.run(y, row(y));
            }
        }
    });
}

Stage search_stage(const Format& output, double distance) {
    const auto record = [distance](Recorder& recorder) {
        Search search{recorder.inputs[0], recorder.inputs.size() > 1 ? recorder.inputs[1] : View(), recorder.output};
        const double reach = std::min(distance, search.none() - 0.5);
        search.limit = static_cast<std::int64_t>(reach * reach);
        // The product may round down where the root of the next integer is `reach` itself.
        if (std::sqrt(static_cast<double>(search.limit + 1)) <= reach) ++search.limit;
        if (recorder.on_gpu()) {
            record_nearest_on_gpu(recorder, search);
            return;
        }
        const View entries =
            recorder.scratch(labels_format(search.mask.format.with_size(search.mask.format.width, 2 * search.bands())));
        recorder.call([=] { search_on_cpu(search, entries); });
    };
    // The sweeps along the columns. What the rows take depends on the image.
    return {.shape = Shape::whole, .output = output, .arithmetic = 5, .record = record};
}

}  // namespace

Stage distance_stage(const Format& mask) {
    return search_stage(mask.with(PixelType::f32), std::numeric_limits<double>::infinity());
}

Stage nearest_label_stage(const Format& mask, double distance) {
    return search_stage(labels_format(mask), distance);
}

}  // namespace pixelbench::kernels
