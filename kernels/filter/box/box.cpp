#include "kernels/filter/box/box.hpp"

#include <cmath>

#include "kernels/filter/linear.hpp"
#include "kernels/sdk/parameters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/box/box.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// From u8 to u16. The window has a row to spare at either end, so that a sum can follow from the one above.
void sum_columns(const RowCall& call) {
    const int size = 2 * call.stage->radius_y - 1;
    const std::byte* const* rows = call.rows;
    const auto* above = reinterpret_cast<const std::int16_t*>(call.above);
    auto* out = reinterpret_cast<std::int16_t*>(call.output);
    const int count = call.count * call.input.channels;
    if (above != nullptr) {
        const std::byte* leaving = rows[0];
        const std::byte* entering = rows[size];
        for (int i = 0; i < count; i += short_lanes)
            hn::StoreU(hn::LoadU(shorts, above + i) + load_bytes(entering + i) - load_bytes(leaving + i), shorts,
                       out + i);
        return;
    }
    for (int i = 0; i < count; i += short_lanes) {
        Shorts sum = hn::Zero(shorts);
        for (int row = 1; row <= size; ++row) sum += load_bytes(rows[row] + i);
        hn::StoreU(sum, shorts, out + i);
    }
}

/// From u16 sums to u8 means. The window is put together from sums of 1, 4, 16 and 64 pixels, each made of the last.
void mean_along(const RowCall& call) {
    const int radius = call.stage->radius_x;
    const int step = call.input.channels;
    const int count = call.count * step;
    int length = count + 2 * radius * step;
    const int stride = round_up(length, 16) + 16;
    thread_local std::vector<float> memory;
    memory.resize(std::max<std::size_t>(memory.size(), 4 * stride));
    float* sums = memory.data();
    const auto* from = reinterpret_cast<const std::uint16_t*>(call.rows[0]) - radius * step;
    for (int i = 0; i < length; i += lanes) hn::StoreU(load_samples(from + i), floats, sums + i);

    std::array<const float*, 18> terms{};
    int term_count = 0;
    for (int left = 2 * radius + 1, width = step, offset = 0; left > 0; left /= 4, width *= 4, sums += stride) {
        // A few more terms cost less than one more level.
        const int taken = left < 8 ? left : left % 4;
        for (int i = 0; i < taken; ++i, offset += width) terms[term_count++] = sums + offset;
        if (taken == left) break;
        length -= 3 * width;
        for (int i = 0; i < length; i += lanes) {
            const float* at = sums + i;
            hn::StoreU(load(at) + load(at + width) + (load(at + 2 * width) + load(at + 3 * width)), floats,
                       sums + stride + i);
        }
    }
    const Floats scale = splat(call.stage->values[0]);
    auto* out = reinterpret_cast<std::uint8_t*>(call.output);
    for (int i = 0; i < count; i += lanes) {
        Floats sum = load(terms[0] + i);
        for (int term = 1; term < term_count; ++term) sum += load(terms[term] + i);
        fetch_ahead(out + i);
        store_samples(sum * scale, out + i);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(sum_columns);
HWY_EXPORT(mean_along);

std::vector<Stage> box_stages(const Format& input, int size, Border border) {
    if (input.type != PixelType::u8 || input.has_alpha()) {
        const std::vector weights(size, 1.0 / size);
        return separable_stages(input, weights, weights,
                                {.border = border, .alpha = Alpha::weighted, .averages = true});
    }
    // Sums of 8-bit levels are exact in a float, so each device may add them in the order that suits it.
    const std::vector ones(size, 1.0);
    const LinearFilter mean{.border = border, .scale = 1.0F / static_cast<float>(size * size)};
    Stage columns = dense_stage(input, {size, 1, ones}, {.border = border, .averages = true});
    columns.output.type = PixelType::u16;
    columns.finish = Finish::nothing;
    Stage running = columns;
    ++running.radius_y;
    // An addition and a subtraction, in 16 bits.
    running.cpu_arithmetic = input.channels;
    running.use_packed(ROW_FUNCTION(sum_columns));
    columns.row = nullptr;
    columns.cpu_parts = {running};
    Stage rows = dense_stage(columns.output, {1, size, ones}, mean);
    rows.output = input;
    // Three additions for each fourfold width.
    rows.cpu_arithmetic = (1.5 * std::log2(size) + 1) * input.channels;
    rows.use_packed(ROW_FUNCTION(mean_along));

    std::vector<Stage> stages = separable_stages(input, ones, ones, mean);
    if (stages.size() > 1) return {columns, rows};
    stages[0].cpu_parts = {running, rows};
    return stages;
}

Operation box_operation() {
    return {.name = "box",
            .family = "Filter",
            .help = "The mean of a square neighbourhood, as OpenCV's blur.",
            .parameters = {size_parameter(3, 255), border_parameter()},
            .lower = [](const Arguments& arguments, const std::vector<Format>& inputs) {
                return box_stages(inputs[0], arguments.integer("size"), border_of(arguments));
            }};
}

}  // namespace pixelbench::kernels
#endif
