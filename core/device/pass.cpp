#include "core/device/pass.hpp"

#include <algorithm>

namespace pixelbench {

int Pass::pixel_bytes() const {
    int bytes = output().pixel_bytes();
    for (const Format& input : inputs) bytes += input.pixel_bytes();
    return bytes;
}

std::vector<Halo> halos(const Pass& pass) {
    std::vector<Halo> result(pass.value_count());
    for (int value = pass.value_count() - 1; value >= pass.input_count(); --value) {
        const Stage& stage = pass.stage(value);
        for (const int input : stage.inputs) {
            result[input].x = std::max(result[input].x, result[value].x + stage.radius_x);
            result[input].y = std::max(result[input].y, result[value].y + stage.radius_y);
        }
    }
    return result;
}

std::vector<Rim> rims(const Pass& pass) {
    std::vector<Rim> result(pass.value_count());
    for (const Stage& stage : pass.stages) {
        if (stage.shape != Shape::window) continue;
        Rim& rim = result[stage.inputs.front()];
        rim = {true, {std::max(rim.radius.x, stage.radius_x), std::max(rim.radius.y, stage.radius_y)}, stage.border};
    }
    return result;
}

bool is_periodic(const Pass& pass) {
    return std::ranges::any_of(
        pass.stages, [](const Stage& stage) { return stage.shape == Shape::window && stage.border == Border::wrap; });
}

bool borders_agree(const Pass& pass) {
    const std::vector<Rim> rim = rims(pass);
    const bool periodic = is_periodic(pass);
    return std::ranges::all_of(pass.stages, [&](const Stage& stage) {
        return stage.shape != Shape::window ||
               (stage.border == rim[stage.inputs.front()].border && (stage.border == Border::wrap) == periodic);
    });
}

int resolve_border(int position, int size, Border border) {
    if (position >= 0 && position < size) return position;
    if (border == Border::constant) return -1;
    if (border == Border::replicate || size == 1) return std::clamp(position, 0, size - 1);
    const int repeated_edge = border == Border::reflect ? 1 : 0;
    const int period = border == Border::wrap ? size : 2 * (size - 1 + repeated_edge);
    const int phase = (position % period + period) % period;
    return phase < size ? phase : period - phase - repeated_edge;
}

}  // namespace pixelbench
