#include <hwy/targets.h>

#include <random>

#include "core/graph/pipeline_file.hpp"
#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

/// At any size, since images that meet at one size may not at another.
bool is_sound(const Pipeline& pipeline, Formats sources) {
    for (auto& [id, format] : sources) format = format.with_size(1009, 2003);
    return analyse(pipeline, test_engine().catalogue, sources).errors.empty();
}

/// Mostly a chain of nodes that give the same floats on every device, with diamonds, a second input, and sometimes a
/// second output.
Pipeline random_pipeline(std::mt19937& random, const Formats& sources) {
    static const std::vector<std::string> points{"rgb2gray",        "threshold level=40%", "convert to=u8",
                                                 "convert to=u16",  "convert to=f32",      "color_matrix matrix=vivid",
                                                 "axpy alpha=-0.4", "axpy alpha=0.3",      "axpy alpha=-1"};
    static const std::vector<std::string> windows{"gaussian size=3",
                                                  "gaussian size=5",
                                                  "gaussian size=13",
                                                  "sobel",
                                                  "sobel norm=l2",
                                                  "median size=3",
                                                  "convolve kernel=sharpen offset=5%",
                                                  "convolve kernel=1,2;-1,3;0,1;2,-4 scale=0.25"};
    static const std::vector<std::string> others{"flip",
                                                 "flip direction=both",
                                                 "pad left=3 top=5 right=1 fill=30%",
                                                 "pad left=9 bottom=7 border=reflect",
                                                 "resize scale=1.3",
                                                 "resize scale=0.6 method=area",
                                                 "resize scale=0.9 method=cubic",
                                                 "equalize",
                                                 "normalize"};
    static const std::vector<std::string> borders{"reflect101", "reflect",    "replicate",
                                                  "constant",   "reflect101", "wrap"};
    const auto pick = [&](const auto& from) { return from[random() % from.size()]; };
    const std::string usual_border = pick(borders);

    Pipeline pipeline{{{"in", "input"}, {"in2", "input"}}};
    std::string last = "in";
    for (const std::size_t count = 4 + random() % 6; pipeline.nodes.size() < count;) {
        const std::string border = random() % 2 == 0 ? usual_border : pick(borders);
        std::string text = random() % 2 == 0 ? pick(points) : pick(windows) + " border=" + border;
        if (random() % 4 == 0) text = pick(others);
        std::vector inputs{random() % 6 == 0 ? pick(pipeline.nodes).id : last};
        if (text.starts_with("axpy")) inputs.push_back(pick(pipeline.nodes).id);
        pipeline.nodes.push_back(node(pipeline.unused_id("n"), text, inputs));
        if (is_sound(pipeline, sources)) {
            last = pipeline.nodes.back().id;
        } else {
            pipeline.nodes.pop_back();
        }
    }
    if (random() % 4 == 0) pipeline.nodes.push_back({"side", "output", {pick(pipeline.nodes).id}});
    pipeline.nodes.push_back({"out", "output", {last}});
    return pipeline;
}

/// Calls `check` for random pipelines, each on an image smaller than its windows and on one of several tiles.
void for_random_pipelines(int count, const std::function<void(const Pipeline&, const Images&)>& check) {
    for (int seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
        std::mt19937 random(seed);
        const Format format{1, 1, seed % 2 == 0 ? 1 : 2 + seed / 2 % 3, static_cast<PixelType>(seed % 5 % 3)};
        const Pipeline pipeline = random_pipeline(random, {{"in", format}, {"in2", format}});
        const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
        for (const Format& size :
             {format.with_size(1 + below(6), 1 + below(6)), format.with_size(250 + below(20), 60 + below(80)),
              format.with_size(2040 + below(100), 1 + below(40))}) {
            if (!analyse(pipeline, test_engine().catalogue, {{"in", size}, {"in2", size}}).errors.empty()) continue;
            SCOPED_TRACE("seed " + std::to_string(seed) + ", " + describe(size) + "\n" + pipeline_text(pipeline));
            check(pipeline, {{"in", noise_image(size, seed)}, {"in2", noise_image(size, seed + 1000)}});
        }
    }
}

using Fusion = OnEachDevice;

TEST_P(Fusion, GivesThePixelsOfResident) {
    const bool compiles_slowly = GetParam() != "cpu" && !thorough();
    int fused_steps = 0;
    for_random_pipelines(compiles_slowly ? 10 : 40, [&](const Pipeline& pipeline, const Images& sources) {
        const Images fused = run_poisoned(pipeline, sources, {GetParam(), Schedule::fused});
        expect_same_images(run_poisoned(pipeline, sources, {GetParam(), Schedule::resident}), fused);
        expect_same_images(run_poisoned(pipeline, sources, {"cpu", Schedule::resident}), fused);
        for (const Step& step : make_plan(test_engine(), pipeline, formats_of(sources), {GetParam()}).steps)
            fused_steps += step.nodes.size() > 1 ? 1 : 0;
    });
    EXPECT_GE(fused_steps, 15);
}

TEST_P(Fusion, JoinsChainsAndDiamonds) {
    for (const Pipeline& pipeline : {chain(edges_chain), diamond()}) {
        const Plan plan = make_plan(test_engine(), pipeline, formats_of(noise_source(64, 64)), {GetParam()});
        ASSERT_EQ(plan.steps.size(), 1U);
        EXPECT_EQ(plan.steps[0].tasks.size(), 1U);
        EXPECT_EQ(plan.steps[0].nodes.size(), pipeline.nodes.size() - 2);
    }
}

TEST_P(Fusion, JoinsGeometryAndWhatFollowsAReduction) {
    for (const char* text :
         {"crop x=64 y=64 width=700 height=400 | flip | invert",
          "resize width=384 | pad top=84 bottom=84 | convert to=f32 | brightness_contrast contrast=2",
          "rgb2gray | resize scale=0.5 | gaussian size=3", "normalize | invert"}) {
        EXPECT_EQ(make_plan(test_engine(), chain(text), {{"in", {768, 512, 3}}}, {GetParam()}).steps.size(), 1U)
            << text;
    }
}

TEST_P(Fusion, StopsWhereHalosCostMoreThanTheySave) {
    const Plan plan = make_plan(test_engine(), chain("median size=7 | gaussian size=101"),
                                formats_of(noise_source(64, 64, 1)), {GetParam()});
    EXPECT_EQ(plan.steps.size(), 2U);
}

ON_DEVICES(Fusion, "cpu", "opencl", "cuda");

TEST(FusionOnCpu, GivesTheSamePixelsWithEveryInstructionSet) {
    for_random_pipelines(24, [](const Pipeline& pipeline, const Images& sources) {
        const Images expected = run_poisoned(pipeline, sources, {"cpu", Schedule::resident});
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            SCOPED_TRACE(hwy::TargetName(target));
            hwy::SetSupportedTargetsForTest(target);
            expect_same_images(expected, run_poisoned(pipeline, sources, {"cpu", Schedule::fused}));
            hwy::SetSupportedTargetsForTest(0);
        }
    });
}

}  // namespace
}  // namespace pixelbench
