#include "kernels/filter/linear.hpp"

#include <string>

#include "kernels/filter/conclude.cl.hpp"
#include "kernels/filter/dense.cl.hpp"
#include "kernels/filter/separable.cl.hpp"

#ifndef PIXELBENCH_LINEAR_SUM
#define PIXELBENCH_LINEAR_SUM
namespace pixelbench::kernels {

/// One weighted sum, as both bodies see it.
struct LinearSum {
    static constexpr int rows_together = 4;

    int taps_x = 1;
    int taps_y = 1;
    /// The channels that are summed; one after them is passed through.
    int filtered = 0;
    bool premultiplies = false;
    bool unpremultiplies = false;
    bool scaled = false;
};

}  // namespace pixelbench::kernels
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/linear.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

template <bool Premultiplied, int Together>
HWY_INLINE void sum_taps(const RowCall& call, const LinearSum& sum, const float* weights, std::ptrdiff_t start,
                         std::ptrdiff_t to_alpha, Floats (&totals)[Together]) {
#pragma GCC unroll 8
    for (Floats& total : totals) total = hn::Zero(floats);
    const auto add = [&](const float* samples, float weight) {
#pragma GCC unroll 8
        for (int i = 0; i < Together; ++i) {
            const Floats sample = load(samples + i * lanes);
            totals[i] =
                fused(Premultiplied ? sample * load(samples + to_alpha + i * lanes) : sample, splat(weight), totals[i]);
        }
    };
    const auto add_pair = [&](const float* samples, float first, float second) {
#pragma GCC unroll 24
        for (int i = 0; i < Together + 16 / lanes; ++i) {
            Floats sample = load(samples + i * lanes);
            if (Premultiplied) sample *= load(samples + to_alpha + i * lanes);
#if HWY_TARGET == HWY_AVX2
            // Or GCC would load it again for its second use.
            asm("" : "+x"(sample.raw));
#endif
            if (i < Together) totals[i] = fused(sample, splat(first), totals[i]);
            if (i >= 16 / lanes) totals[i - 16 / lanes] = fused(sample, splat(second), totals[i - 16 / lanes]);
        }
    };
    if (sum.taps_x == 1) {
        for (int y = 0; y < sum.taps_y; ++y) add(call.plane(y, 0) + start, weights[y]);
        return;
    }
    for (int y = 0; y < sum.taps_y; ++y) {
        const float* row = call.plane(y, 0) + start;
        // In each run of 32 taps, one is followed by the one 16 further on: that one's samples are already loaded.
        for (int run = 0; run < sum.taps_x; run += 32) {
            const int end = std::min(run + 16, sum.taps_x);
            const int paired = std::clamp(sum.taps_x - 16, run, end);
            for (std::ptrdiff_t x = run; x < paired; ++x) add_pair(row + x, weights[x], weights[x + 16]);
            for (std::ptrdiff_t x = paired; x < end; ++x) add(row + x, weights[x]);
        }
        weights += sum.taps_x;
    }
}

/// The pixels [begin, end) of one channel, `Together` vectors at a time. Its arguments are copies, which the compiler
/// need not read again after every store.
template <int Together, bool Weighted>
void sum_channel(const RowCall call, const LinearSum sum, int channel, int begin, int end) {
    const Stage& stage = *call.stage;
    const float* weights = stage.table.empty() ? &stage.values[2] : stage.table.data();
    const Floats scale = splat(stage.values[0]);
    const Floats offset = splat(stage.values[1]);
    const Finisher finisher(call);
    float* out = call.output_plane(channel);
    const std::ptrdiff_t first = channel * call.plane_stride - stage.radius_x;
    const std::ptrdiff_t to_alpha = (call.input.channels - 1 - channel) * call.plane_stride;
    for (int x = begin; x < end; x += Together * lanes) {
        Floats totals[Together];
        if (Weighted && sum.premultiplies) {
            sum_taps<true>(call, sum, weights, first + x, to_alpha, totals);
        } else {
            sum_taps<false>(call, sum, weights, first + x, 0, totals);
        }
        if (Weighted && sum.unpremultiplies) {
            Floats alphas[Together];
            sum_taps<false>(call, sum, weights, first + x + to_alpha, 0, alphas);
#pragma GCC unroll 8
            for (int i = 0; i < Together; ++i)
                totals[i] = hn::IfThenElseZero(hn::Abs(alphas[i]) > splat(1e-30F), totals[i] / alphas[i]);
        }
#pragma GCC unroll 8
        for (int i = 0; i < Together; ++i)
            finisher.store(sum.scaled ? fused(totals[i], scale, offset) : totals[i], out + x + i * lanes);
    }
}

/// The same for the first half of a separable kernel, which neither scales nor rounds, and so has every register.
HWY_NOINLINE void sum_along(const RowCall call, int taps, int channel, int end) {
    const Stage& stage = *call.stage;
    const float* weights = stage.table.empty() ? &stage.values[2] : stage.table.data();
    const std::ptrdiff_t first = channel * call.plane_stride - stage.radius_x;
    float* out = call.output_plane(channel);
    for (int x = 0; x < end; x += 8 * lanes) {
        Floats totals[8];
        sum_taps<false>(call, {.taps_x = taps}, weights, first + x, 0, totals);
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) hn::StoreU(totals[i], floats, out + x + i * lanes);
    }
}

/// A tall column kernel for `rows_together` output rows. Its input does not fit the first-level cache, so each row of
/// it is loaded once for all of them.
void sum_columns(const RowCall call, const LinearSum sum, int channel) {
    constexpr int rows = LinearSum::rows_together;
    constexpr int vectors = lanes == 16 ? 4 : 3;
    const Stage& stage = *call.stage;
    const float* weights = stage.table.empty() ? &stage.values[2] : stage.table.data();
    const Finisher finisher(call);
    for (int x = 0; x < call.count; x += vectors * lanes) {
        Floats totals[rows * vectors];
#pragma GCC unroll 16
        for (Floats& total : totals) total = hn::Zero(floats);
        const auto add = [&](int line, int first_row, int end_row) __attribute__((always_inline)) {
            const float* samples = call.plane(line, channel) + x;
            // Or the compiler would keep the last line's weights in registers, and spread them on the multipliers'
            // ports.
            const float* own = weights + line;
            asm("" : "+r"(own));
#pragma GCC unroll 16
            for (int i = first_row * vectors; i < end_row * vectors; ++i) {
                totals[i] = fused(load(samples + i % vectors * lanes), splat(own[-i / vectors]), totals[i]);
            }
        };
#pragma GCC unroll 4
        for (int line = 0; line < rows - 1; ++line) add(line, 0, line + 1);
        for (int line = rows - 1; line < sum.taps_y; ++line) add(line, 0, rows);
#pragma GCC unroll 4
        for (int row = 1; row < rows; ++row) add(sum.taps_y - 1 + row, row, rows);
#pragma GCC unroll 16
        for (int i = 0; i < rows * vectors; ++i) {
            float* out = reinterpret_cast<float*>(call.outputs[i / vectors]) + channel * call.plane_stride + x;
            finisher.store(sum.scaled ? fused(totals[i], splat(stage.values[0]), splat(stage.values[1])) : totals[i],
                           out + i % vectors * lanes);
        }
    }
}

void linear_row(const RowCall& call, const LinearSum& sum) {
    if (call.outputs != nullptr) {
        for (int channel = 0; channel < sum.filtered; ++channel) sum_columns(call, sum, channel);
        return;
    }
    const int last = call.input.channels - 1;
    // Eight vectors hide the latency of two multiply-add units; four is the most that a row may be overrun by.
    const int bulk = call.count / (8 * lanes) * (8 * lanes);
    for (int channel = 0; channel < sum.filtered; ++channel) {
        if ((sum.premultiplies || sum.unpremultiplies) && channel < last) {
            sum_channel<4, true>(call, sum, channel, 0, call.count);
            continue;
        }
        if (sum.taps_y == 1 && !sum.scaled && call.stage->output.type == PixelType::f32) {
            sum_along(call, sum.taps_x, channel, bulk);
        } else {
            sum_channel<8, false>(call, sum, channel, 0, bulk);
        }
        if (bulk < call.count) sum_channel<4, false>(call, sum, channel, bulk, call.count);
    }
    if (sum.filtered == last) pass_alpha(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(linear_row);

namespace {

/// Up to here both halves of a separable kernel fit a GPU thread's registers.
constexpr std::size_t most_taps_in_registers = 9;
/// Up to here weights are kernel arguments, and the loops over them are unrolled.
constexpr std::size_t most_weights_as_values = 81;

LinearSum whole_sum(const Format& input, std::size_t taps_x, std::size_t taps_y, const LinearFilter& filter) {
    const bool weighted = input.has_alpha() && filter.alpha == Alpha::weighted;
    return {static_cast<int>(taps_x),
            static_cast<int>(taps_y),
            weighted ? input.channels : input.color_channels(),
            weighted,
            weighted,
            !filter.averages};
}

Stage sum_stage(const Format& output, const LinearSum& sum, const std::vector<double>& weights,
                const LinearFilter& filter) {
    static const std::string source = std::string(filter_conclude_source) + std::string(filter_dense_source);
    const bool in_table = weights.size() > most_weights_as_values;
    const auto number = [](int value) { return std::to_string(value); };
    // Rounding errors cannot add up to half of an 8-bit level.
    const bool stays_in_range = filter.averages && output.type == PixelType::u8;
    Stage stage{.shape = Shape::window,
                .output = output,
                .radius_x = sum.taps_x / 2,
                .radius_y = sum.taps_y / 2,
                .border = filter.border,
                .finish = stays_in_range ? Finish::round : Finish::round_and_saturate,
                .arithmetic = 2.0 * static_cast<double>(weights.size()) * sum.filtered,
                .values = {filter.scale, filter.offset},
                .body = Body(source),
                .defines = {{"TAPS_X", number(sum.taps_x)},
                            {"TAPS_Y", number(sum.taps_y)},
                            {"FILTERED", number(sum.filtered)},
                            {"PREMULTIPLY", number(sum.premultiplies)},
                            {"UNPREMULTIPLY", number(sum.unpremultiplies)},
                            {"SCALED", number(sum.scaled)},
                            {"WEIGHTS", in_table ? "table" : "(values + 2)"},
                            {"EACH_LINE", in_table ? "_Pragma(\"unroll 1\")" : "UNROLL"}},
                .row = [sum](const RowCall& call) { HWY_DYNAMIC_DISPATCH(linear_row)(call, sum); }};
    if (sum.taps_x == 1 && sum.taps_y >= 7 && !output.has_alpha()) stage.rows_at_once = LinearSum::rows_together;
    std::vector<float>& numbers = in_table ? stage.table : stage.values;
    for (const double weight : weights) numbers.push_back(static_cast<float>(weight));
    return stage;
}

}  // namespace

Stage dense_stage(const Format& input, const Matrix& kernel, const LinearFilter& filter) {
    return sum_stage(input, whole_sum(input, kernel.columns, kernel.rows, filter), kernel.cells, filter);
}

std::vector<Stage> separable_stages(const Format& input, const std::vector<double>& row,
                                    const std::vector<double>& column, const LinearFilter& filter) {
    const LinearSum both = whole_sum(input, row.size(), column.size(), filter);
    std::vector<Stage> halves{
        sum_stage(input.with(PixelType::f32), {both.taps_x, 1, both.filtered, both.premultiplies, false, false}, row,
                  filter),
        sum_stage(input, {1, both.taps_y, both.filtered, false, both.unpremultiplies, both.scaled}, column, filter)};
    if (std::max(row.size(), column.size()) > most_taps_in_registers) return halves;

    static const std::string source = std::string(filter_conclude_source) + std::string(filter_separable_source);
    std::vector<double> weights = row;
    weights.insert(weights.end(), column.begin(), column.end());
    Stage stage = sum_stage(input, both, weights, filter);
    stage.body = Body(source);
    stage.row = nullptr;
    stage.cpu_parts = std::move(halves);
    return {std::move(stage)};
}

}  // namespace pixelbench::kernels
#endif
