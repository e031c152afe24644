#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/transform/matrices.hpp"

namespace pixelbench::kernels {
namespace {

std::vector<Stage> lower_matmul(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& a = inputs[0];
    const Format& b = inputs[1];
    if (a.width != b.height || a.channels != b.channels) {
        throw UsageError(fmt::format("A must be as wide as B is high, with as many channels, but they are {} and {}",
                                     describe(a), describe(b)));
    }
    const auto record = [a, b, variant = variant_of(arguments)](Recorder& recorder) {
        const Gemm gemm{a.height,
                        b.width,
                        a.width,
                        a.channels,
                        split_planes(recorder, recorder.inputs[0]),
                        split_planes(recorder, recorder.inputs[1]),
                        planes_for(recorder, recorder.output)};
        record_gemm(recorder, gemm, variant);
        merge_planes(recorder, gemm.c, recorder.output);
    };
    return on_floats(inputs, {.shape = Shape::whole,
                              .output = a.with_size(b.width, a.height).with(PixelType::f32),
                              .arithmetic = 2.0 * a.width * a.channels,
                              .record = record});
}

}  // namespace

Operation matmul_operation() {
    return {.name = "matmul",
            .family = "Matrix",
            .help = "The matrix product of A and B, channel by channel, in f32.",
            .ports = {"A", "B"},
            .parameters = {variant_parameter()},
            .exact = false,
            .lower = lower_matmul};
}

}  // namespace pixelbench::kernels
