// Every operation of the catalogue, between random neighbours, gives the same pixels fused as on its own.
#include <fmt/core.h>

#include <random>

#include "core/graph/pipeline_file.hpp"
#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

using ParameterKind = Parameter::Kind;

std::vector<const Operation*> operations() {
    std::vector<const Operation*> found;
    for (const Operation& operation : test_engine().catalogue.operations()) {
        if (operation.lower) found.push_back(&operation);
    }
    return found;
}

/// Drawn from the declaration, or none for the default. Many are refused, alone or together.
std::optional<Value> random_value(const Parameter& parameter, std::mt19937& random) {
    if (parameter.kind == ParameterKind::choice) return parameter.choices[random() % parameter.choices.size()];
    if (parameter.kind == ParameterKind::boolean) return random() % 2 == 0;
    if (random() % 3 == 0) return parameter.initial;
    if (parameter.kind == ParameterKind::level) return fmt::format("{}%", random() % 100);
    if (!parameter.presets.empty()) return parameter.presets[random() % parameter.presets.size()].second;
    if (parameter.kind == ParameterKind::integer)
        return static_cast<double>(random() % (parameter.odd ? 12 : 70) | (parameter.odd ? 1 : 0));
    if (parameter.kind != ParameterKind::number) return parameter.initial;
    const auto [least, most] =
        parameter.slider.value_or(std::pair(std::max(parameter.minimum, -2.0), std::min(parameter.maximum, 2.0)));
    return least + (most - least) * static_cast<double>(random() % 100) / 200;
}

/// Appends a node of that operation to the chain, if it can be made to suit the images.
bool append(Pipeline& pipeline, const Operation& operation, const Formats& sources, std::mt19937& random) {
    for (int attempt = 0; attempt < 200; ++attempt) {
        Node made{pipeline.unused_id("n"), operation.name, {pipeline.nodes.back().id}};
        for (const std::size_t ports = operation.ports.size() - random() % (operation.optional_ports + 1);
             made.inputs.size() < ports;)
            made.inputs.push_back(pipeline.nodes[random() % pipeline.nodes.size()].id);
        for (const Parameter& parameter : operation.parameters) {
            if (const auto value = random_value(parameter, random)) made.params[parameter.name] = *value;
        }
        // CLBlast compiles for minutes on a CPU.
        if (made.params.contains("variant")) made.params["variant"] = std::string("naive");
        pipeline.nodes.push_back(made);
        const Analysis analysis = analyse(pipeline, test_engine().catalogue, sources);
        if (analysis.errors.empty() && analysis.nodes.back().format.pixels() < 200'000) return true;
        pipeline.nodes.pop_back();
    }
    return false;
}

std::pair<Pipeline, Format> pipeline_around(const Operation& centre, std::mt19937& random) {
    std::vector<const Operation*> neighbours = operations();
    // It would take the CPU's runs to another device.
    std::erase(neighbours, test_engine().catalogue.find("custom"));
    const auto gives_no_image = [](const Operation* operation) { return operation->result.kind != ValueKind::image; };
    std::erase_if(neighbours, gives_no_image);
    while (true) {
        const int side = 64 + 8 * static_cast<int>(random() % 12);
        const Format format{side, random() % 2 == 0 ? side : 37 + static_cast<int>(random() % 100),
                            1 + static_cast<int>(random() % 4), static_cast<PixelType>(random() % 3)};
        Pipeline pipeline{{{"in", "input"}}};
        const auto add = [&](const Operation* operation) {
            return append(pipeline, *operation, {{"in", format}}, random);
        };
        if (!add(neighbours[random() % neighbours.size()]) || !add(&centre) ||
            (!gives_no_image(&centre) && !add(neighbours[random() % neighbours.size()])))
            continue;
        pipeline.nodes.push_back({"out", "output", {pipeline.nodes.back().id}});
        return {pipeline, format};
    }
}

using CatalogueFusion = OnEachDevice;

TEST_P(CatalogueFusion, GivesThePixelsOfResident) {
    const std::vector<const Operation*> all = operations();
    // Where kernels compile slowly, the others are met only as neighbours.
    const std::size_t stride = device().on_host() || device().info().is_gpu || thorough() ? 1 : 4;
    const std::size_t rounds = device().on_host() ? 12 : 1;
    std::size_t pipelines = 0;
    std::size_t fused = 0;
    for (std::size_t seed = 0; seed < rounds * all.size() && !HasFailure(); seed += stride, ++pipelines) {
        const Operation& centre = *all[seed % all.size()];
        if (centre.name == "custom" && device().on_host()) continue;
        std::mt19937 random(seed);
        const auto [pipeline, format] = pipeline_around(centre, random);
        SCOPED_TRACE(fmt::format("seed {}, {}\n{}", seed, describe(format), pipeline_text(pipeline)));
        const Images sources{{"in", noise_image(format, seed)}};
        const Images expected = run_poisoned(pipeline, sources, {GetParam(), Schedule::resident});
        expect_same_images(expected, run_poisoned(pipeline, sources, {GetParam(), Schedule::fused}));
        if (!device().on_host())
            expect_same_images(expected,
                               run_poisoned(pipeline, sources, {GetParam(), Schedule::fused, Transfer::streams}));
        fused += make_plan(test_engine(), pipeline, formats_of(sources), {GetParam()}).steps.size() < 3 ? 1 : 0;
    }
    EXPECT_GT(3 * fused, pipelines);
}

ON_DEVICES(CatalogueFusion, "cpu", "opencl", "cuda");

}  // namespace
}  // namespace pixelbench
