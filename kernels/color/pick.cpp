#include "kernels/color/pick.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/color/pick.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/pick.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

constexpr hn::CappedTag<std::uint8_t, 16> bytes;

/// One channel of an 8-bit image of several.
void extract_bytes(const RowCall& call, int channel) {
    const auto* from = reinterpret_cast<const std::uint8_t*>(call.rows[0]);
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    const int channels = call.input.channels;
    for (int x = 0, count = call.count; x < count; x += static_cast<int>(hn::Lanes(bytes))) {
        std::array<hn::Vec<decltype(bytes)>, 4> v{};
        fetch_ahead(from + x * channels);
        if (channels == 2) hn::LoadInterleaved2(bytes, from + 2 * x, v[0], v[1]);
        if (channels == 3) hn::LoadInterleaved3(bytes, from + 3 * x, v[0], v[1], v[2]);
        if (channels == 4) hn::LoadInterleaved4(bytes, from + 4 * x, v[0], v[1], v[2], v[3]);
        hn::StoreU(v[channel], bytes, to + x);
    }
}

/// Two or three grey 8-bit images in one.
void interleave_bytes(const RowCall& call) {
    const int channels = call.stage->output.channels;
    const std::array rows{call.rows[0], call.rows[1], call.rows[channels - 1]};
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    for (int x = 0, count = call.count; x < count; x += static_cast<int>(hn::Lanes(bytes))) {
        const auto input = [&](int row) {
            return hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(rows[row]) + x);
        };
        fetch_ahead(to + x * channels);
        if (channels == 2) hn::StoreInterleaved2(input(0), input(1), bytes, to + 2 * x);
        if (channels == 3) hn::StoreInterleaved3(input(0), input(1), input(2), bytes, to + 3 * x);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(extract_bytes);
HWY_EXPORT(interleave_bytes);

Stage pick_stage(const std::vector<Format>& inputs, const std::vector<Pick>& picks) {
    std::string samples;
    bool interleaves = picks.size() == inputs.size() && picks.size() > 1;
    int position = 0;
    for (const Pick& pick : picks) {
        samples +=
            pick.input == Pick::white ? "FULL_SCALE, " : fmt::format("{}[{}], ", "abc"[pick.input], pick.channel);
        if (pick.input != position++ || inputs[pick.input].channels > 1) interleaves = false;
    }
    Stage stage{.output = inputs[0].with_channels(static_cast<int>(picks.size())),
                .finish = Finish::nothing,
                .arithmetic = 0,
                .body = color_pick_source,
                .defines = {{"PICKS", samples}},
                .row = [picks](const RowCall& call) {
                    int channel = 0;
                    for (const Pick& pick : picks) {
                        float* plane = call.output_plane(channel++);
                        if (pick.input == Pick::white) {
                            std::fill_n(plane, call.count, full_scale(call.input.type));
                        } else {
                            std::copy_n(call.plane(pick.input, pick.channel), call.count, plane);
                        }
                    }
                }};
    if (inputs[0].type != PixelType::u8) return stage;
    if (interleaves) stage.use_packed(ROW_FUNCTION(interleave_bytes));
    if (inputs.size() == 1 && picks.size() == 1 && inputs[0].channels > 1)
        stage.use_packed(
            [channel = picks[0].channel](const RowCall& call) { HWY_DYNAMIC_DISPATCH(extract_bytes)(call, channel); });
    return stage;
}

}  // namespace pixelbench::kernels
#endif
