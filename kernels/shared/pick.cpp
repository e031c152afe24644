#include "kernels/shared/pick.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/device/cpu/row_call.hpp"
#include "kernels/shared/pick.cl.hpp"

namespace pixelbench {

Stage pick_stage(const Format& like, const std::vector<Pick>& picks) {
    std::string samples;
    for (const Pick& pick : picks) samples += fmt::format("{}[{}], ", "abc"[pick.input], pick.channel);
    return {.output = like.with_channels(static_cast<int>(picks.size())),
            .finish = Finish::nothing,
            .arithmetic = 0,
            .source = pick_source,
            .defines = {{"PICKS", samples}},
            .row = [picks](const RowCall& call) {
                int channel = 0;
                for (const Pick& pick : picks)
                    std::memcpy(call.output_plane(channel++), call.plane(pick.input, pick.channel),
                                call.count * sizeof(float));
            }};
}

}  // namespace pixelbench
