#include <fmt/core.h>

#include "core/error.hpp"
#include "kernels/custom/barriers.hpp"
#include "kernels/custom/own_code.hpp"
#include "kernels/custom/whole_kernel.cl.hpp"

namespace pixelbench::kernels {
namespace {

/// CUDA's limits hold on every device, so that a kernel written on PoCL runs on a GPU too.
constexpr int most_threads = 1024;
constexpr double most_local_bytes = 48 << 10;
/// PoCL keeps the arrays of all a group's threads on one stack.
constexpr double most_private_bytes = 4 << 10;

std::array<int, 2> group_of(OwnCode& own, const Constants& constants) {
    const std::vector<Range> sides = own.take("GROUP(width, height)");
    const std::array group{constants.require(sides.at(0), "the group's width", 1, most_threads),
                           constants.require(sides.at(1), "the group's height", 1, most_threads)};
    if (group[0] * group[1] > most_threads) {
        own.listing.refuse(sides[0].begin, fmt::format("a group of {}x{} has {} threads, and {} are the most", group[0],
                                                       group[1], group[0] * group[1], most_threads));
    }
    return group;
}

Format output_of(OwnCode& own, const Constants& constants) {
    const Format& first = own.inputs.front();
    const std::vector<Range> parts = own.take("OUTPUT(width, height, channels, type)");
    if (parts.empty()) return first;
    const Range type = parts[3];
    if (type.count() != 1 || !own.listing.is(type.begin, {"u8", "u16", "f32", "same"}))
        own.listing.refuse(type.begin, "the output's type must be u8, u16, f32 or same");
    const std::string_view name = own.listing[type.begin];
    const int width = constants.require(parts[0], "the output's width", 1, max_side);
    const int height = constants.require(parts[1], "the output's height", 1, max_side);
    return first.with_size(width, height)
        .with_channels(constants.require(parts[2], "the count of channels", 1, 4))
        .with(name == "same" ? first.type : parse_pixel_type(name));
}

std::array<int, 2> grid_of(OwnCode& own, const Constants& constants, const Format& output) {
    const std::vector<Range> sides = own.take("GRID(width, height)");
    if (sides.empty()) return {output.width, output.height};
    const int width = constants.require(sides[0], "the grid's width", 1, max_side);
    const auto most_rows = static_cast<int>(std::min<std::int64_t>(max_side, max_pixels / width));
    return {width, constants.require(sides[1], "the grid's height", 1, most_rows)};
}

int element_bytes(const Listing& listing, const Variable& array) {
    if (array.is_pointer) return 8;
    int bytes = 4;
    for (int at = array.type.begin; at < array.type.end; ++at) {
        const std::string_view word = listing[at].substr(listing[at].starts_with('u') ? 1 : 0);
        if (word.starts_with("char") || word == "bool") bytes = 1;
        if (word.starts_with("short")) bytes = 2;
        if (word.starts_with("double") || word.starts_with("long") || word == "int64" || word == "size_t") bytes = 8;
        if (word != "int64" && word.ends_with('2')) bytes *= 2;
        if (word != "int64" && (word.ends_with('3') || word.ends_with('4'))) bytes *= 4;
    }
    return bytes;
}

/// Writes the arrays' sizes as plain numbers, which is all that OpenCL C takes, and refuses what would not fit.
void settle_arrays(Listing& listing, const Constants& constants) {
    std::array<double, 2> taken{};
    for (const Variable& variable : listing.variables()) {
        const bool is_local = listing.holds(variable.type, {"LOCAL_ARRAY", "__shared__", "__local"});
        if (is_local && !variable.is_pointer && listing.enclosure(variable.name) >= 0)
            listing.refuse(variable.name, "declare local memory outside all braces");
        if (!is_local && variable.sizes.empty()) continue;
        double bytes = element_bytes(listing, variable);
        for (const int opening : variable.sizes) {
            const Range size = listing.inside(opening);
            if (size.count() == 0) continue;
            const int count =
                constants.require(size, fmt::format("the size of {}", listing[variable.name]), 1, INT32_MAX);
            listing.erase(size);
            listing.replace(size.begin, std::to_string(count));
            bytes *= count;
        }
        const double most = is_local ? most_local_bytes : most_private_bytes;
        if (const double sum = taken.at(is_local ? 1 : 0) += bytes; sum > most) {
            listing.refuse(
                variable.name,
                fmt::format("with {}, {} {:.0f} bytes, and {} are the most", listing[variable.name],
                            is_local ? "a group's local memory takes" : "a thread's arrays take", sum, most));
        }
    }
}

void check_kernel_form(const OwnCode& own) {
    const Listing& listing = own.listing;
    for (int at = 0; at < listing.size(); ++at) {
        const bool is_of_a_pixel = listing.is(at, {"in", "in2", "in3", "in4", "out", "at", "at2", "at3", "at4"});
        if (!is_of_a_pixel || !listing.is(at + 1, {"[", "("}) || listing.variable_at(at) != nullptr) continue;
        listing.refuse(
            at, fmt::format("a whole kernel has no {}; use read(x, y, c) and write(x, y, c, value)", listing[at]));
    }
    own.refuse_absent_inputs({"read", "width", "height", "CHANNELS"});
    check_barriers(listing);
}

}  // namespace

Stage whole_kernel_stage(OwnCode& own) {
    check_kernel_form(own);
    Listing& listing = own.listing;
    // What one declaration settles, the next may use.
    Constants::Names names = own.known_names();
    const auto known = [&] { return Constants(listing, names, own.values); };
    const auto learn = [&](const char* name, double value) { names[name] = {value}; };
    const std::array group = group_of(own, known());
    learn("GROUP_WIDTH", group[0]);
    learn("GROUP_HEIGHT", group[1]);
    learn("THREADS", group[0] * group[1]);
    // Pooled memory may hold an earlier result, which would pass for this kernel's.
    Stage stage{.output = output_of(own, known()), .arithmetic = 0, .clears_first = true, .work_is_known = false};
    learn("out_width", stage.output.width);
    learn("out_height", stage.output.height);
    learn("OUT_CHANNELS", stage.output.channels);
    const Constants constants = known();
    const std::array grid = grid_of(own, constants, stage.output);
    if (const std::vector<Range> count = own.take("ARITHMETIC(count)"); !count.empty()) {
        stage.arithmetic = constants.require(count.front(), "the count of operations", 0, INT32_MAX);
        stage.work_is_known = true;
    }

    Guards guards(listing, constants);
    guards.limit_loops(own.take_rounds(constants));
    guards.check_indices();
    settle_arrays(listing, constants);
    stage.describe_fault = guards.describer(own.code.label);
    own.launch_in(
        stage,
        fmt::format("{}{}{}}}\n", custom_whole_kernel_source, guards.opening(), own.code.numbered(listing.text())),
        {{"GROUP_WIDTH", std::to_string(group[0])}, {"GROUP_HEIGHT", std::to_string(group[1])}}, {group, grid});
    return stage;
}

}  // namespace pixelbench::kernels
