#include "gpu/gpu_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/error.hpp"
#include "gpu/program/assemble.hpp"
#include "gpu/program/ceilings.cl.hpp"

namespace pixelbench::gpu {
namespace {

constexpr int unit_bytes = 16;
constexpr int arithmetic_chains = 16;

}  // namespace

std::optional<double> GpuDevice::estimate(const Pass& pass) const {
    const std::optional<Tiling> tiling = choose_tiling(pass, limits_);
    return tiling ? std::optional(tiling->cost) : std::nullopt;
}

Work GpuDevice::prepare(const Pass& pass, const std::vector<View>& inputs, const View& output, RowRange rows) {
    const std::optional<Tiling> tiling = choose_tiling(pass, limits_);
    if (!tiling) {
        throw Error(fmt::format("the window does not fit the {} KiB of local memory that {} gives a work-group",
                                limits_.local_bytes >> 10, info_.id));
    }
    const auto table_buffers = std::make_shared<std::deque<Buffer>>();
    std::vector<const Buffer*> tables;
    for (const Stage& stage : pass.stages) {
        if (!stage.table.empty()) tables.push_back(&table_buffers->emplace_back(constant(stage.table)));
    }

    constexpr int most_groups_down = 65535;
    const TilePhase& tile = tiling->output();
    Launch launch{.source = assemble_pass(pass, *tiling), .entry = "pass", .threads = tiling->threads};
    std::vector<Work> launches;
    for (int top = rows.begin; top < rows.end; top += most_groups_down * tile.rows) {
        const RowRange part{top, std::min(top + most_groups_down * tile.rows, rows.end)};
        launch.groups = {divide_up(output.format.width, 4 * tile.quads), divide_up(part.count(), tile.rows), 1};
        launch.arguments = pass_arguments(pass, inputs, output, part, tables);
        launches.push_back(prepare(launch));
    }
    return [launches = std::move(launches), table_buffers](int queue) {
        for (const Work& work : launches) work(queue);
    };
}

Work GpuDevice::prepare_ceiling(const char* entry, std::size_t threads, std::vector<KernelArgument> arguments) {
    const auto groups = static_cast<int>(divide_up<std::size_t>(threads, limits_.threads));
    return prepare(Launch{std::string(program_ceilings_source),
                          {{"CHAINS", std::to_string(arithmetic_chains)}},
                          entry,
                          {groups, 1, 1},
                          limits_.threads,
                          std::move(arguments)});
}

Work GpuDevice::prepare_copy(const Buffer& from, const Buffer& to, std::size_t bytes) {
    const std::size_t units = bytes / unit_bytes;
    return prepare_ceiling("copy_units", divide_up<std::size_t>(units, 4),
                           {&from, &to, static_cast<std::int64_t>(units)});
}

Work GpuDevice::prepare_arithmetic(double& flops) {
    const int threads = multiprocessors_ * limits_.threads * (info_.is_gpu ? 64 : 4);
    constexpr int rounds = 128;
    flops = 2.0 * threads * rounds * 16 * arithmetic_chains;
    const auto result = std::make_shared<Buffer>(acquire(MemoryKind::device, sizeof(float)));
    return [result, work = prepare_ceiling("multiply_add", threads, {result.get(), 0.5F, rounds})](int queue) {
        work(queue);
    };
}

void GpuDevice::flush_caches() {
    if (!sweep_) {
        const std::size_t bytes = round_up<std::size_t>(std::clamp<std::size_t>(2 * cache_bytes_, 8 << 20, 256 << 20),
                                                        static_cast<std::size_t>(unit_bytes) * limits_.threads);
        sweep_buffer_.memory = allocate(MemoryKind::device, bytes);
        sweep_ = prepare_ceiling("sweep_units", bytes / unit_bytes, {&sweep_buffer_});
    }
    sweep_(0);
    queues()->finish();
}

}  // namespace pixelbench::gpu
