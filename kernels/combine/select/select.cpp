#include "core/graph/stages.hpp"
#include "kernels/combine/select/select.cl.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sizes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/combine/select/select.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// For one channel of integers.
template <class Sample>
void select_levels(const RowCall& call) {
    const hn::CappedTag<Sample, 64 / sizeof(Sample)> tag;
    const hn::Rebind<std::uint8_t, decltype(tag)> bytes;
    const auto* a = reinterpret_cast<const Sample*>(call.rows[0]);
    const auto* mask = reinterpret_cast<const std::uint8_t*>(call.rows[1]);
    const bool fills = call.stage->inputs.size() < 3;
    const auto* b = reinterpret_cast<const Sample*>(call.rows[fills ? 0 : 2]);
    const auto fill = hn::Set(tag, static_cast<Sample>(call.values[0]));
    auto* to = reinterpret_cast<Sample*>(call.output);
    const int count = call.count;
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(tag))) {
        fetch_ahead(a + x);
        fetch_ahead(mask + x);
        fetch_ahead(b + x);
        fetch_ahead(to + x);
        auto marks = hn::Zero(tag);
        if constexpr (sizeof(Sample) == 1) {
            marks = hn::LoadU(bytes, mask + x);
        } else {
            marks = hn::PromoteTo(tag, hn::LoadU(bytes, mask + x));
        }
        const auto other = fills ? fill : hn::LoadU(tag, b + x);
        hn::StoreU(hn::IfThenElse(marks == hn::Zero(tag), other, hn::LoadU(tag, a + x)), tag, to + x);
    }
}

/// 16 pixels at a time, since more would overshoot the row's padding.
void select_rgb_bytes(const RowCall& call) {
    const hn::CappedTag<std::uint8_t, 16> tag;
    const auto* a = reinterpret_cast<const std::uint8_t*>(call.rows[0]);
    const auto* mask = reinterpret_cast<const std::uint8_t*>(call.rows[1]);
    const bool fills = call.stage->inputs.size() < 3;
    const auto* b = reinterpret_cast<const std::uint8_t*>(call.rows[fills ? 0 : 2]);
    const auto fill = hn::Set(tag, static_cast<std::uint8_t>(call.values[0]));
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    const int count = call.count;
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(tag))) {
        fetch_ahead(a + 3 * x);
        fetch_ahead(b + 3 * x);
        fetch_ahead(to + 3 * x);
        std::array kept{fill, fill, fill};
        std::array other = kept;
        hn::LoadInterleaved3(tag, a + 3 * x, kept[0], kept[1], kept[2]);
        if (!fills) hn::LoadInterleaved3(tag, b + 3 * x, other[0], other[1], other[2]);
        const auto unmarked = hn::LoadU(tag, mask + x) == hn::Zero(tag);
        hn::StoreInterleaved3(hn::IfThenElse(unmarked, other[0], kept[0]), hn::IfThenElse(unmarked, other[1], kept[1]),
                              hn::IfThenElse(unmarked, other[2], kept[2]), tag, to + 3 * x);
    }
}

void select_packed(const RowCall& call) {
    if (call.input.channels == 3) return select_rgb_bytes(call);
    call.input.type == PixelType::u8 ? select_levels<std::uint8_t>(call) : select_levels<std::uint16_t>(call);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(select_packed);

namespace {

std::vector<Stage> lower_select(const Arguments& arguments, const std::vector<Format>& inputs) {
    require_one_size(inputs);
    const Format& a = inputs[0];
    const bool has_b = inputs.size() > 2;
    if (has_b) require_same_format({a, inputs[2]});
    double fill = arguments.level("fill", a.type);
    if (a.type != PixelType::f32) fill = std::clamp<double>(std::floor(fill + 0.5), 0, full_scale(a.type));
    Stage stage{.output = a,
                .finish = Finish::nothing,
                .arithmetic = 0,
                .values = {static_cast<float>(fill)},
                .body = combine_select_body,
                .variant = has_b ? 1 : 0};
    if (a.channels == 1 ? a.type != PixelType::f32 : a.pixel_bytes() == 3)
        stage.use_packed(ROW_FUNCTION(select_packed));
    Stages stages(inputs);
    std::vector read{Stages::port(0), stages.add_chain(mask_stages(inputs[1]), Stages::port(1))};
    if (has_b) read.push_back(Stages::port(2));
    stages.add(std::move(stage), read);
    return stages.finish();
}

}  // namespace

Operation select_operation() {
    return {.name = "select",
            .family = "Two images",
            .help = "A where the mask is not 0, and B elsewhere. The mask may be of any type, or labels.",
            .ports = {"A", labels_port("mask"), "B"},
            .optional_ports = 1,
            .parameters = {level_parameter("fill", "Takes the place of a B that is not connected; A's alpha is kept.",
                                           "0%")},
            .level_tolerance = 0,
            .lower = lower_select};
}

}  // namespace pixelbench::kernels
#endif
