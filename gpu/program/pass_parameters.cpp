#include "gpu/program/pass_parameters.hpp"

#include <fmt/core.h>

#include "gpu/program/pulls.hpp"

namespace pixelbench::gpu {

Defines pass_parameters(const Pass& pass) {
    const std::vector<Rim> rim = rims(pass);
    std::string parameters;
    std::string arguments;
    for (int value = 0; value < pass.value_count(); ++value) {
        const auto add = [&](std::string_view type, std::string_view name, const std::string& suffix = {}) {
            parameters += fmt::format(", {} {}{}{}", type, name, value, suffix);
            arguments += fmt::format(", {}{}{}", name, value, suffix);
        };
        if (rim[value].windowed) add("int", "border");
        if (value < pass.input_count()) {
            add("GLOBAL const uchar* RESTRICT", "input");
            for (const char* name : {"pitch", "origin", "last_row"}) add("int", name);
            continue;
        }
        const Stage& stage = pass.stage(value);
        for (std::size_t i = 0; i < stage.values.size(); ++i) add("float", "value", fmt::format("_{}", i));
        if (stage.table_size() > 0) add("GLOBAL const float* RESTRICT", "table");
        if (stage.shape != Shape::remap) continue;
        for (std::size_t i = 0; i < stage.remap.integers.size(); ++i) add("int", "integer", fmt::format("_{}", i));
        for (const char* side : {"left", "right", "top", "bottom"}) add("int", side);
    }
    return {{"PASS_PARAMETERS", parameters}, {"PASS_ARGUMENTS", arguments}};
}

std::vector<KernelArgument> pass_arguments(const Pass& pass, const PassViews& views, Range rows) {
    const View& output = views.output;
    std::vector<KernelArgument> arguments{output.format.width,
                                          output.format.height,
                                          rows.begin,
                                          rows.end,
                                          output.buffer,
                                          static_cast<int>(output.pitch),
                                          output.held.rows.begin};
    const std::vector<Rim> rim = rims(pass);
    const std::vector<Region> plain = plain_regions(pass);
    auto table = views.tables.begin();
    for (int value = 0; value < pass.value_count(); ++value) {
        if (rim[value].windowed) arguments.emplace_back(static_cast<int>(rim[value].border));
        if (value < pass.input_count()) {
            const View& input = views.inputs[value];
            arguments.insert(arguments.end(), {input.buffer, static_cast<int>(input.pitch), input.held.rows.begin,
                                               input.held.rows.end - 1});
            continue;
        }
        const Stage& stage = pass.stage(value);
        arguments.insert(arguments.end(), stage.values.begin(), stage.values.end());
        if (stage.table_size() > 0) arguments.emplace_back(*table++);
        if (stage.shape != Shape::remap) continue;
        arguments.insert(arguments.end(), stage.remap.integers.begin(), stage.remap.integers.end());
        const Region& region = plain[value];
        arguments.insert(arguments.end(),
                         {region.columns.begin, region.columns.end, region.rows.begin, region.rows.end});
    }
    return arguments;
}

}  // namespace pixelbench::gpu
