#include <fmt/core.h>

#include <mutex>
#include <set>

#include "core/graph/code.hpp"
#include "kernels/custom/custom/custom.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {
namespace {

constexpr std::string_view example = R"(PARAMETER(gain, 1.5, 0, 4);
for (int c = 0; c < COLORS; ++c)
    out[c] = gain * in[c];
)";

/// A stage only refers to its source, so each distinct text is kept for good, as a device keeps what it compiled.
std::string_view kept(std::string source) {
    static std::mutex mutex;
    static std::set<std::string> sources;
    const std::scoped_lock lock(mutex);
    return *sources.insert(std::move(source)).first;
}

std::vector<Stage> lower_custom(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Code code = read_code(arguments.text("code"));
    const int radius = arguments.integer("radius");
    Stage stage{.shape = radius == 0 ? Shape::point : Shape::window,
                .output = inputs[0],
                .radius_x = radius,
                .radius_y = radius,
                .border = border_of(arguments),
                // Unknown, so no rate of arithmetic is claimed for it.
                .arithmetic = 0,
                .body = kept(fmt::format("{}{}}}\n#undef at\n", custom_custom_source, code.body)),
                // Unrolled pixels share their loads, but a large window would take long to compile.
                .defines = {{"RADIUS", std::to_string(radius)},
                            {"EACH_PIXEL", radius <= 2 ? "UNROLL" : "_Pragma(\"unroll 1\")"}}};
    for (const Parameter& parameter : code.parameters) {
        stage.values.push_back(static_cast<float>(arguments.number(parameter.name)));
    }
    return {stage};
}

}  // namespace

Operation custom_operation() {
    return {.name = "custom",
            .family = "Your own",
            .help = "Your own function of a pixel or its neighbourhood, on CUDA or OpenCL.",
            .parameters = {{.name = "code",
                            .kind = Kind::code,
                            .help = "Sets out[c] from in[c] or at(dx, dy, c), in levels up to FULL_SCALE. "
                                    "PARAMETER(name, default, minimum, maximum); declares a further parameter.",
                            .initial = std::string(example)},
                           {.name = "radius",
                            .kind = Kind::integer,
                            .help = "How far at() reaches; RADIUS in the code.",
                            .default_value = 0.0,
                            .minimum = 0,
                            .maximum = 15},
                           border_parameter()},
            .exact = false,
            .lower = lower_custom};
}

}  // namespace pixelbench::kernels
