#include <fmt/core.h>

#include <mutex>
#include <set>

#include "core/error.hpp"
#include "kernels/custom/barriers.hpp"
#include "kernels/custom/custom/custom.cl.hpp"
#include "kernels/custom/guards.cl.hpp"
#include "kernels/custom/own_code.hpp"
#include "kernels/custom/pixel_function.cl.hpp"
#include "kernels/custom/several_windows.cl.hpp"

namespace pixelbench::kernels {
namespace {

/// A stage only refers to its source, so each distinct text is kept for good, as a device keeps what it compiled.
std::string_view kept(std::string source) {
    static std::mutex mutex;
    static std::set<std::string> sources;
    const std::scoped_lock lock(mutex);
    return *sources.insert(std::move(source)).first;
}

void check_function_form(const OwnCode& own) {
    const Listing& listing = own.listing;
    for (int at = 0; at < listing.size(); ++at) {
        const bool is_call = listing.is(at, {"OUTPUT", "GRID", "ARITHMETIC", "BARRIER", "read", "write"});
        if ((is_call && listing.is(at + 1, {"("})) || listing.is(at, {"LOCAL_ARRAY"})) {
            listing.refuse(at, fmt::format("{} belongs to a whole kernel; begin the code with GROUP(width, height);",
                                           listing[at]));
        }
    }
    own.refuse_absent_inputs({"in", "at", "CHANNELS"});
    const Format& first = own.inputs.front();
    for (const Format& other : own.inputs) {
        if (other.width == first.width && other.height == first.height) continue;
        throw UsageError(fmt::format("a function of a pixel takes inputs of one size, but they are {} and {}",
                                     describe(first), describe(other)));
    }
}

bool asks_for_position(const Listing& listing) {
    for (int at = 0; at < listing.size(); ++at) {
        if (names_a_position(listing, at)) return true;
    }
    return false;
}

}  // namespace

Stage pixel_stage(OwnCode& own, Border border) {
    check_function_form(own);
    const Constants constants(own.listing, own.known_names(), own.values);
    Guards guards(own.listing, constants);
    guards.limit_loops(own.take_rounds(constants));
    const std::string function =
        fmt::format("CODE_NAMES\n{}{{{}}}\n}}\n", guards.opening(), own.code.numbered(own.listing.text()));

    const Format& format = own.inputs.front();
    // The arithmetic is unknown, so no rate is claimed for it.
    Stage stage{.output = format, .arithmetic = 0, .describe_fault = guards.describer(own.code.label)};
    if (own.radius > 0 && own.inputs.size() > 1) {
        constexpr std::array group{16, 4};
        own.launch_in(
            stage, fmt::format("{}{}{}", custom_pixel_function_source, custom_several_windows_source, function),
            {{"CODE_BORDER", std::to_string(static_cast<int>(border))}, {"CODE_GROUP_WIDTH", std::to_string(group[0])}},
            {group, {format.width, format.height}});
        return stage;
    }
    stage.shape = own.radius == 0 ? Shape::point : Shape::window;
    stage.radius_x = stage.radius_y = own.radius;
    stage.border = border;
    stage.values = {static_cast<float>(format.width), static_cast<float>(format.height)};
    stage.values.insert(stage.values.end(), own.values.begin(), own.values.end());
    if (!guards.empty()) stage.table.resize(Guards::fault_words);
    // Another node's code may follow in the same kernel.
    constexpr const char* ending = "#undef at\n#undef at2\n#undef at3\n#undef at4\n#undef CODE_AT\n#undef CODE_TILE\n";
    stage.body = kept(fmt::format("{}{}{}{}{}", guards.empty() ? "" : custom_guards_source,
                                  custom_pixel_function_source, custom_custom_source, function, ending));
    stage.knows_position = !guards.empty() || asks_for_position(own.listing);
    stage.defines = own.defines();
    stage.defines.emplace_back("CODE_GUARDED", guards.empty() ? "0" : "1");
    // Unrolled pixels share their loads, but a large window would take long to compile.
    stage.defines.emplace_back("EACH_PIXEL", own.radius <= 2 ? "UNROLL" : "_Pragma(\"unroll 1\")");
    return stage;
}

}  // namespace pixelbench::kernels
