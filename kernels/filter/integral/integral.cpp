// Sums are 64-bit integers, so that each device may add in its own order. Floats are first scaled by the power of two
// that leaves just enough room for the sum of an image of their largest.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/device/cpu/parallel.hpp"
#include "core/error.hpp"
#include "core/image/sample_type.hpp"
#include "kernels/filter/integral/integral.cl.hpp"
#include "kernels/filter/integral/levels.hpp"
#include "kernels/sdk/launches.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

/// That a sample may take, so that no sum overflows.
int spare_bits(const Format& format) {
    return 62 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(format.pixels())));
}

int shift_for(const View& image) {
    const Format& format = image.format;
    std::vector<float> largest(format.height);
    parallel_ranges(format.height, row_grain(format), [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            float found = 0;
            for (const float sample : std::span(image.row<float>(y), format.width * format.channels)) {
                if (std::abs(sample) > found && std::isfinite(sample)) [[unlikely]]
                    found = std::abs(sample);
            }
            largest[y] = found;
        }
    });
    return std::min(spare_bits(format) + 126 - (std::bit_cast<int>(std::ranges::max(largest)) >> 23), 126);
}

template <class Sample>
std::int64_t whole_number(Sample sample, float scale) {
    if constexpr (std::is_integral_v<Sample>) {
        return sample;
    } else {
        return std::isfinite(sample) ? static_cast<std::int64_t>(sample * scale) : 0;
    }
}

void add_float_columns(const View& input, Range rows, Range samples, float scale, std::int64_t* sums) {
    for (int y = rows.begin; y < rows.end; ++y) {
        const float* row = input.row<float>(y);
        for (int i = samples.begin; i < samples.end; ++i) sums[i] += whole_number(row[i], scale);
    }
}

/// `sums` is the result's row above.
template <class Sample, class Result>
void add_rows(const View& input, const View& output, Range rows, float scale, std::int64_t* sums) {
    const int channels = input.format.channels;
    const int count = input.format.width * channels;
    const float unit = 1 / scale;
    for (int y = rows.begin; y < rows.end; ++y) {
        const Sample* in = input.row<Sample>(y);
        auto* out = output.row<Result>(y);
        for (int channel = 0; channel < channels; ++channel) {
            std::int64_t along = 0;
#pragma GCC unroll 4
            for (std::ptrdiff_t i = channel; i < count; i += channels) {
                const auto sum = static_cast<Result>(sums[i] += along += whole_number(in[i], scale));
                out[i] = std::is_integral_v<Sample> ? sum : static_cast<Result>(sum * unit);
            }
        }
    }
}

/// Each thread takes a band of rows, once the columns above it are summed.
template <class Sample>
void integral_on_cpu(const View& input, const View& output) {
    const Format& format = input.format;
    const float scale = std::is_integral_v<Sample> ? 1 : std::ldexp(1.0F, shift_for(input));
    const int band_rows =
        round_up(std::max(divide_up(format.height, usable_threads()), row_grain(format)), level_block);
    const int bands = divide_up(format.height, band_rows);
    const int count = round_up(format.width * format.channels, level_block);
    std::vector tops(bands, std::vector<std::int64_t>(count));
    parallel_ranges(count / level_block, 128, [&](int begin, int end) {
        const Range samples{begin * level_block, end * level_block};
        for (int band = 1; band < bands; ++band) {
            const Range rows{(band - 1) * band_rows, band * band_rows};
            std::copy_n(&tops[band - 1][samples.begin], samples.count(), &tops[band][samples.begin]);
            if (std::is_integral_v<Sample>) {
                add_level_columns(input, rows, samples, tops[band].data());
            } else {
                add_float_columns(input, rows, samples.within({0, format.width * format.channels}), scale,
                                  tops[band].data());
            }
        }
    });
    parallel_ranges(bands, 1, [&](int begin, int end) {
        for (int band = begin; band < end; ++band) {
            std::vector<std::int64_t>& sums = tops[band];
            for (int i = format.channels; i < count; ++i) sums[i] += sums[i - format.channels];
            const Range rows{band * band_rows, std::min((band + 1) * band_rows, format.height)};
            if (output.format.type == PixelType::u32) {
                add_rows<Sample, std::uint32_t>(input, output, rows, scale, sums.data());
            } else if (!std::is_integral_v<Sample> || !add_level_rows(input, output, rows, sums)) {
                add_rows<Sample, float>(input, output, rows, scale, sums.data());
            }
        }
    });
}

void record_integral(Recorder& recorder) {
    const View input = recorder.inputs[0];
    const View output = recorder.output;
    const Format& format = input.format;
    if (!recorder.on_gpu()) {
        with_sample_type(format.type,
                         [&]<class Sample>(Sample) { recorder.call([=] { integral_on_cpu<Sample>(input, output); }); });
        return;
    }
    const int block_width = format.channels == 1 ? 16 : 8;
    constexpr int block_height = 16;
    const ImageKernel kernel{
        {filter_integral_source},
        format_defines(format, {{"BLOCK_WIDTH", std::to_string(block_width)},
                                {"BLOCK_HEIGHT", std::to_string(block_height)},
                                {"WHOLE_NUMBERS", output.format.type == PixelType::u32 ? "1" : "0"}})};
    const int threads = recorder.device.max_threads();
    const int across = divide_up(format.width, block_width);
    const int down = divide_up(format.height, block_height);
    const int left_count = format.height * format.channels;
    const int top_count = across * block_width * format.channels;
    const Buffer* largest = recorder.scratch(sizeof(std::uint32_t));
    const Buffer* lefts = recorder.scratch(sizeof(std::int64_t) * left_count * across);
    const Buffer* tops = recorder.scratch(sizeof(std::int64_t) * top_count * down);
    if (format.type == PixelType::f32) {
        launch_on(recorder, kernel, "clear_largest", 1, {input, output}, {format.width, format.height, largest});
        launch_on(recorder, kernel, "find_largest", format.height, {input, output},
                  {format.width, format.height, largest});
    }
    const auto sum_blocks = [&](int round) {
        launch_on(recorder, kernel, "sum_blocks", divide_up(across * down, threads), {input, output},
                  {format.width, format.height, largest, lefts, tops, spare_bits(format), round});
    };
    sum_blocks(0);
    launch_on(recorder, kernel, "add_up", divide_up(left_count, threads), {}, {lefts, left_count, across});
    sum_blocks(1);
    launch_on(recorder, kernel, "add_up", divide_up(top_count, threads), {}, {tops, top_count, down});
    sum_blocks(2);
}

std::vector<Stage> lower_integral(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& input = inputs[0];
    const PixelType type = parse_pixel_type(arguments.text("to"));
    const auto most_pixels =
        std::numeric_limits<std::uint32_t>::max() / static_cast<std::int64_t>(full_scale(input.type));
    if (type == PixelType::u32 && (input.channels > 1 || input.type == PixelType::f32))
        throw UsageError(fmt::format("to=u32 takes grey u8 or u16, and this is {}; use to=f32", describe(input)));
    if (type == PixelType::u32 && input.pixels() > most_pixels) {
        throw UsageError(fmt::format("u32 holds the sum of {} white pixels, and this is {}; use to=f32", most_pixels,
                                     describe(input)));
    }
    return {{.shape = Shape::whole,
             .output = input.with(type).as_data(),
             .arithmetic = 2.0 * input.channels,
             .record = record_integral}};
}

}  // namespace

Operation integral_operation() {
    return {.name = "integral",
            .family = "Filter",
            .help =
                "For each channel, the sum of all levels up to and including a pixel's row and column, as "
                "scikit-image's integral_image; OpenCV's has a row and a column of zeros before. NaN and infinity "
                "count as 0.",
            .parameters = {choice_parameter("to",
                                            "f32 rounds each sum once. u32 is exact, for grey integer images too "
                                            "small to overflow it: 16.8 megapixels of u8.",
                                            {"f32", "u32"})},
            .level_tolerance = 0,
            .float_tolerance = 1e-7,
            .lower = lower_integral};
}

}  // namespace pixelbench::kernels
