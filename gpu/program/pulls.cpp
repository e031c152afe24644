#include "gpu/program/pulls.hpp"

#include <bit>

namespace pixelbench::gpu {

double rough_reads(const Stage& stage) {
    return std::bit_ceil(static_cast<unsigned>(stage.remap.reads));
}

std::vector<Pull> pulls(const Pass& pass) {
    std::vector<Pull> pulled(pass.value_count());
    for (int value = 0; value < pass.value_count(); ++value) {
        const Format& format = pass.format(value);
        const double conversion = format.channels * (format.type == PixelType::f32 ? 0.5 : 2);
        Pull& pull = pulled[value];
        if (value < pass.input_count()) {
            pull = {.slots = 2 + format.pixel_bytes() / 2.0 + conversion, .bytes = format.pixel_bytes()};
            continue;
        }
        const Stage& stage = pass.stage(value);
        for (const int input : pass.images_of(stage)) {
            pull.slots += pulled[input].slots;
            pull.bytes = std::min(pull.bytes + pulled[input].bytes, pass.pixel_bytes());
            pull.resamplings = std::max(pull.resamplings, pulled[input].resamplings);
        }
        if (stage.shape != Shape::remap) {
            pull.slots += 0.55 * stage.arithmetic + 1.5 * conversion;
        } else if (stage.remap.table_size == 0) {
            pull.slots += 1;
        } else {
            pull.slots = rough_reads(stage) * (pull.slots + 1.5 * format.channels) + 8 + 1.5 * conversion;
            ++pull.resamplings;
        }
    }
    for (int value = pass.value_count() - 1; value >= pass.input_count(); --value) {
        if (pass.is(value, Shape::remap)) pulled[value].wanted = true;
        if (!pulled[value].wanted) continue;
        for (const int input : pass.images_of(pass.stage(value))) pulled[input].wanted = true;
    }
    return pulled;
}

bool can_pull(const Pass& pass, const std::vector<Pull>& pulled) {
    for (int value = pass.input_count(); value < pass.value_count(); ++value) {
        if (pulled[value].wanted && (pass.is(value, Shape::window) || pulled[value].resamplings > 1)) return false;
    }
    return true;
}

std::vector<Region> plain_regions(const Pass& pass) {
    std::vector<Region> plain;
    for (int value = 0; value < pass.value_count(); ++value) {
        Region region = Region::whole(pass.format(value));
        if (pass.is(value, Shape::remap)) {
            const Stage& stage = pass.stage(value);
            if (stage.remap.plain) region = region.within(stage.remap.plain(plain[stage.inputs.front()]));
        } else if (value >= pass.input_count()) {
            for (const int input : pass.images_of(pass.stage(value))) region = region.within(plain[input]);
        }
        plain.push_back(region);
    }
    return plain;
}

}  // namespace pixelbench::gpu
