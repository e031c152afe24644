#include "kernels/transform/matrices.hpp"

#include "core/device/cpu/parallel.hpp"
#include "core/graph/stages.hpp"
#include "core/names.hpp"
#include "kernels/color/conversion.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/transform/gemm.cl.hpp"
#include "kernels/transform/host_gemm.hpp"
#include "kernels/transform/planes.cl.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::array<std::string_view, 3> variant_names{"library", "tiled", "naive"};

std::int64_t floats_per_row(const Format& format) {
    return static_cast<std::int64_t>(format.pitch() / sizeof(float));
}

Launch gemm_launch(const Gemm& gemm, bool tiled, int max_threads) {
    const int side = max_threads >= 256 ? 16 : 8;
    const auto groups_for = [&](int tile) { return divide_up(gemm.n, tile) * divide_up(gemm.m, tile) * gemm.batch; };
    // Large tiles load least for each product, but there must be enough of them to occupy a large GPU.
    constexpr int enough_groups = 100;
    int cells = tiled ? 8 : 1;
    while (cells > 2 && groups_for(cells * side) < enough_groups) cells /= 2;
    const int tile = cells * side;
    Launch launch{std::string(transform_gemm_source),
                  {{"CELLS", std::to_string(cells)}, {"SIDE", std::to_string(side)}, {"TILE", std::to_string(tile)}},
                  "gemm",
                  {groups_for(tile), 1, 1},
                  side * side,
                  {gemm.m, gemm.n, gemm.k}};
    for (const MatrixBatch& matrices : {gemm.a, gemm.b, gemm.c}) {
        launch.arguments.insert(launch.arguments.end(),
                                {matrices.buffer, matrices.offset, matrices.row_stride, matrices.batch_stride});
    }
    return launch;
}

void move_planes(Recorder& recorder, const View& image, const MatrixBatch& planes, bool splitting) {
    const Format& format = image.format;
    if (format.channels == 1) return;
    if (recorder.on_gpu()) {
        const int threads = recorder.device.max_threads();
        recorder.launch({std::string(transform_planes_source),
                         {},
                         "move_planes",
                         {divide_up(format.width, threads) * format.height, 1, 1},
                         threads,
                         {image.buffer, floats_per_row(format), planes.buffer, planes.row_stride, planes.batch_stride,
                          format.width, format.channels, splitting ? 1 : 0}});
        return;
    }
    recorder.call([image, planes, format, splitting] {
        parallel_ranges(format.height, 16, [&](int begin, int end) {
            for (int y = begin; y < end; ++y) {
                for (int channel = 0; channel < format.channels; ++channel) {
                    float* samples = image.row<float>(y) + channel;
                    float* cells = planes.host(channel) + y * planes.row_stride;
                    for (int x = 0; x < format.width; ++x, samples += format.channels)
                        (splitting ? cells[x] : *samples) = splitting ? *samples : cells[x];
                }
            }
        });
    });
}

}  // namespace

Parameter variant_parameter() {
    return choice_parameter("variant", "library is cuBLAS, CLBlast or OpenBLAS; tiled and naive are our own.",
                            {variant_names.begin(), variant_names.end()});
}

GemmVariant variant_of(const Arguments& arguments) {
    return parse_name<GemmVariant>(arguments.text("variant"), variant_names, "variant");
}

void record_gemm(Recorder& recorder, const Gemm& gemm, GemmVariant variant) {
    if (variant == GemmVariant::library) {
        const std::optional<std::string> obstacle = recorder.device.blas().obstacle();
        if (!obstacle) {
            recorder.add(recorder.device.blas().prepare(gemm));
            return;
        }
        recorder.warn("it ran as variant=tiled, because " + *obstacle);
    }
    const bool tiled = variant != GemmVariant::naive;
    if (recorder.on_gpu()) {
        recorder.launch(gemm_launch(gemm, tiled, recorder.device.max_threads()));
    } else {
        recorder.call([gemm, tiled] { tiled ? tiled_gemm(gemm) : naive_gemm(gemm); });
    }
}

MatrixBatch planes_for(Recorder& recorder, const View& image) {
    const Format plane = image.format.with_channels(1);
    const Buffer* buffer =
        image.format.channels == 1 ? image.buffer : recorder.scratch(plane.bytes() * image.format.channels);
    return {buffer, 0, floats_per_row(plane), floats_per_row(plane) * plane.height};
}

MatrixBatch split_planes(Recorder& recorder, const View& image) {
    const MatrixBatch planes = planes_for(recorder, image);
    move_planes(recorder, image, planes, true);
    return planes;
}

void merge_planes(Recorder& recorder, const MatrixBatch& planes, const View& image) {
    move_planes(recorder, image, planes, false);
}

std::vector<Stage> on_floats(const std::vector<Format>& inputs, Stage whole) {
    Stages stages(inputs);
    std::vector<Stages::Handle> floats;
    for (int port = 0; port < std::ssize(inputs); ++port) {
        floats.push_back(Stages::port(port));
        if (inputs[port].type != PixelType::f32)
            floats.back() = stages.add(convert_stage(inputs[port], PixelType::f32), {floats.back()});
    }
    stages.add(std::move(whole), floats);
    return stages.finish();
}

}  // namespace pixelbench::kernels
