#include "gpu/program/many_items.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace pixelbench::gpu {
namespace {

constexpr auto nowhere = std::string_view::npos;

constexpr const char* groups_of_items = R"(INLINE int launch_group(void) { return GROUP_X; }
#undef GROUP_X
#undef GROUP_Y
#define GROUP_X item_group_x
#define GROUP_Y item_group_y
)";

/// Where the name at the end of `text` begins.
std::size_t last_name(std::string_view text) {
    return text.find_last_of(" \n*") + 1;
}

/// With its lines joined; empty if there is no such macro.
std::string definition_of(std::string_view name, std::string_view source) {
    const std::string heading = fmt::format("#define {} ", name);
    const std::size_t start = source.find(heading);
    if (start == nowhere) return {};
    std::string text;
    for (std::size_t at = start + heading.size(); at < source.size() && source[at] != '\n'; ++at) {
        const bool continues = source[at] == '\\';
        text += continues ? ' ' : source[at];
        if (continues) ++at;
    }
    return text;
}

std::vector<std::string> parameters_in(std::string_view list, std::string_view source) {
    std::vector<std::string> parameters;
    for (std::string_view parameter : split(list, ",")) {
        parameter = trim(parameter);
        const std::size_t name = last_name(parameter);
        const bool is_macro = parameter.ends_with("_PARAMETERS") || parameter.ends_with("_ARGUMENTS");
        if (const std::string_view own = is_macro ? trim(parameter.substr(0, name)) : parameter; !own.empty())
            parameters.emplace_back(own);
        if (!is_macro) continue;
        const std::string more = definition_of(parameter.substr(name), source);
        for (const std::string_view each : split(more, ",")) {
            if (!trim(each).empty()) parameters.emplace_back(trim(each));
        }
    }
    return parameters;
}

std::string opening_for(const std::vector<std::string>& parameters, const std::vector<KernelArgument>& arguments) {
    std::string lines;
    int word = 2;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const std::string& parameter = parameters[index];
        std::string value = fmt::format("item_row[{}]", word++);
        if (std::holds_alternative<const Buffer*>(arguments[index])) {
            value = fmt::format("({})(item_memory + {})", parameter.substr(0, parameter.rfind('*') + 1), value);
        } else if (std::holds_alternative<float>(arguments[index])) {
            value = fmt::format("as_float({})", value);
        } else if (std::holds_alternative<int>(arguments[index])) {
            value.insert(0, "(int)");
        } else {
            value = fmt::format("(int64)((uint64)item_row[{}] << 32 | {})", word++, value);
        }
        lines += fmt::format("{} = {};\n", parameter, value);
    }
    // No group may return early for want of work: PoCL miscompiles that before a barrier.
    return fmt::format(R"((GLOBAL uchar* item_memory, int item_table, int items) {{
GLOBAL const uint* item_row = (GLOBAL const uint*)item_memory + item_table;
int item = 0;
UNROLL for (int step = 32; step > 0; step /= 2) {{
    const int later = min(item + step, items - 1);
    item = (int)item_row[later * {0} + 1] <= launch_group() ? later : item;
}}
item_row += item * {0};
const int item_group_y = (launch_group() - item_row[1]) / item_row[0];
const int item_group_x = launch_group() - item_row[1] - item_group_y * item_row[0];
{1})",
                       word, lines);
}

}  // namespace

std::optional<Launch> kernel_for_many(const Launch& launch) {
    const std::string_view source = launch.source;
    if (source.find("GROUP_Z") != nowhere || launch.groups[2] > 1) return std::nullopt;
    const std::string heading = fmt::format(") {}(", launch.entry);
    Launch many{.source = groups_of_items, .defines = launch.defines, .entry = launch.entry, .threads = launch.threads};
    std::size_t copied = 0;
    bool found = false;
    // A source may hold other kernels, and several versions of this one, of which the preprocessor keeps one.
    for (std::size_t at = source.find("\nKERNEL"); at != nowhere; at = source.find("\nKERNEL", at + 1)) {
        const std::size_t name = source.find(')', at);
        const std::size_t body = source.find('{', at) + 1;
        if (source.substr(name).starts_with(heading)) {
            const std::size_t list = name + heading.size();
            const auto parameters = parameters_in(source.substr(list, source.find(')', list) - list), source);
            if (parameters.size() != launch.arguments.size()) return std::nullopt;
            many.source += source.substr(copied, list - 1 - copied);
            many.source += opening_for(parameters, launch.arguments);
            found = true;
        } else {
            many.source += source.substr(copied, body - copied);
            many.source += " const int item_group_x = 0, item_group_y = 0;";
        }
        copied = body;
    }
    if (!found) return std::nullopt;
    many.source += source.substr(copied);
    return many;
}

}  // namespace pixelbench::gpu
