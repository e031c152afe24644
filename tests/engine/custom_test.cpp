#include <gmock/gmock.h>

#include "core/bench/benchmark.hpp"
#include "core/graph/code.hpp"
#include "gpu/opencl/traits.hpp"
#include "tests/engine/pipelines.hpp"
#include "tests/support/nvrtc_device.hpp"

namespace pixelbench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

const std::string gain_chain = "custom code='PARAMETER(gain, 2, 0, 4); out[0] = gain * in[0];'";

TEST(Code, DeclaresParametersOutsideComments) {
    const Code code = read_code(
        "\xEF\xBB\xBF// PARAMETER(old, 1, 0, 2); it's #1\r\n"
        "PARAMETER( gain , 1.5f, -1, 4e0 );\r\n/* { */ PARAMETER(\nlift, 0, 0, 1)\nint PARAMETERS;");
    ASSERT_EQ(code.parameters.size(), 2U);
    EXPECT_EQ(code.parameters[0].name, "gain");
    EXPECT_EQ(code.parameters[0].default_value, Value(1.5));
    EXPECT_EQ(code.parameters[0].minimum, -1);
    EXPECT_EQ(code.parameters[0].maximum, 4);
    EXPECT_EQ(code.parameters[1].name, "lift");
}

TEST(Code, NamesTheLineOfAFault) {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"PARAMETER(a b, 1, 0, 2);", "'a b' is no name"},
             {"PARAMETER(radius, 1, 0, 2);", "the name 'radius' is taken"},
             {"PARAMETER(a, 1, 0, 2); PARAMETER(a, 1, 0, 2);", "the name 'a' is taken"},
             {"PARAMETER(a, 1,5, 0, 2);", "write PARAMETER("},
             {"PARAMETER(a, nan, 0, 2);", "write PARAMETER("},
             {"PARAMETER", "write PARAMETER("},
             {"PARAMETER(a, 3, 0, 2);", "parameter 'a': 3 is out of range"},
             {"PARAMETER(a, 1, 1, 1);", "the minimum must lie below"},
             {"#define COLORS 9", "there is no preprocessor"},
             {"} {", "this '}' closes nothing"},
             {"if (1) {\n", "this '{' is not closed"},
             {"{ out[0 = 1;\n}", "this '[' is not closed"},
             {"/* \n", "this comment is not closed"}}) {
        EXPECT_THAT([&] { read_code("/*\n*/\n" + text); }, ThrowsMessage<UsageError>(HasSubstr("line 3: " + message)));
    }
}

TEST(Code, ItsParametersAreCheckedLikeAnyOther) {
    const Catalogue& catalogue = test_engine().catalogue;
    Pipeline pipeline = chain("custom gain=3 radius=1 code='PARAMETER(gain, 2, 0, 4);'");
    EXPECT_EQ(pipeline.find("custom")->params.at("gain"), Value(3.0));
    for (const char* setting : {"custom.gain=5", "custom.gain=1;return", "custom.gian=1"}) {
        EXPECT_THROW(apply_setting(pipeline, setting, catalogue), NodeError) << setting;
    }
    apply_setting(pipeline, "custom.code=PARAMETER(lift, 0, 0, 1);", catalogue);
    EXPECT_THAT(pipeline.find("custom")->params, ElementsAre(testing::Key("code"), testing::Key("radius")));
}

using Custom = OnEachDevice;

TEST_P(Custom, ASliderCompilesNothing) {
    const Images sources = noise_source(9, 5, 1);
    run_pipeline(test_engine(), chain(gain_chain), sources, {GetParam()});
    const int compilations = device().counters().compilations;
    EXPECT_TRUE(
        same_pixels(sources.at("in"), run_poisoned(chain(gain_chain + " gain=1"), sources, {GetParam()}).at("out")));
    EXPECT_EQ(device().counters().compilations, compilations);
}

TEST_P(Custom, FusesWithOtherNodesAndItsOwnKind) {
    // The window reaches beyond its radius and its channels, and gets the nearest that there is.
    const Pipeline pipeline =
        chain("rgb2gray | " + gain_chain +
              " gain=0.5 | custom radius=1 code='PARAMETER(gain, 1, 0, 1); out[0] = gain * at(-7, 0, 3);'");
    const Images sources = noise_source(70, 33);
    EXPECT_EQ(make_plan(test_engine(), pipeline, formats_of(sources), {GetParam()}).steps.size(), 1U);
    expect_same_images(run_poisoned(chain("rgb2gray | convolve kernel=0.5,0,0"), sources, {}),
                       run_poisoned(pipeline, sources, {GetParam()}));
}

ON_DEVICES(Custom, "opencl", "cuda");

void expect_blame_on_the_second_of_two(Engine& engine, const std::string& device) {
    const Pipeline pipeline = chain(gain_chain + " | custom code='/*\n*/PARAMETER(a,\n1, 0, 1);\nout[0] = missing;'");
    const Plan plan = make_plan(engine, pipeline, formats_of(noise_source(8, 8)), {device});
    ASSERT_EQ(plan.steps.size(), 1U);
    EXPECT_THAT([&] { Job(engine.devices, plan, {device}); },
                ThrowsMessage<NodeError>(AllOf(testing::StartsWith("node 'custom2': line 4: "), HasSubstr("missing"),
                                               Not(HasSubstr("error")))));
}

TEST(CompilerErrors, NameTheNodeAndItsLineUnderOpenCl) {
    expect_blame_on_the_second_of_two(test_engine(), "opencl");
}

TEST(CompilerErrors, FollowLineDirectivesThatTheDriverIgnores) {
    EXPECT_EQ(gpu::follow_line_directives("<kernel>:4:10: error: no\nb;\n<kernel>:1:2: note\n",
                                          "top\n#line 1 \"mine\"\na;\nb;\n"),
              "mine:2:10: error: no\nb;\nkernel:1:2: note\n");
}

TEST(CompilerErrors, NameTheNodeAndItsLineUnderNvrtc) {
    Engine engine{test_engine().catalogue, DeviceList({nvrtc_backend()})};
    for (const UnavailableBackend& backend : engine.devices.unavailable()) {
        ASSERT_FALSE(is_required("nvrtc")) << backend.reason;
        GTEST_SKIP() << backend.reason;
    }
    expect_blame_on_the_second_of_two(engine, "cuda");
}

TEST(WithoutACpuBody, ANodeRunsElsewhereAndSaysSo) {
    const Images sources = noise_source(9, 5, 1);
    const std::string first = test_engine().devices.infos().at(1).id;
    const auto says_so = testing::Contains(HasSubstr("'custom' runs on " + first + " instead of cpu"));
    const Outcome outcome = run_pipeline(test_engine(), chain(gain_chain), sources, {"cpu"});
    EXPECT_EQ(outcome.placement.at("custom"), first);
    EXPECT_THAT(outcome.warnings, says_so);
    EXPECT_THAT(run_pipeline(test_engine(), chain(gain_chain), sources, {"auto"}).warnings, testing::IsEmpty());

    const Result result = benchmark(test_engine(), chain(gain_chain), {{"in", "noise", sources.at("in")}},
                                    {.devices = {"cpu"}, .iterations = 1, .ceilings = false});
    EXPECT_EQ(result.runs.at(0).steps.at(0).device, first);
    EXPECT_EQ(result.runs.at(0).device, first);
    EXPECT_THAT(std::vector{result.unsupported.at(0).reason}, says_so);
    EXPECT_THAT(result.findings.at(0).text, HasSubstr("nothing on the CPU was measured"));
}

TEST(WithoutACpuBody, ANodeCannotBeHeldToTheCpu) {
    const Images sources = noise_source(9, 5, 1);
    EXPECT_THAT([&] { run_pipeline(test_engine(), chain(gain_chain + " device=cpu"), sources, {"opencl"}); },
                ThrowsMessage<NodeError>(HasSubstr("not on the device cpu")));
    Engine bare{test_engine().catalogue, DeviceList()};
    EXPECT_THAT([&] { run_pipeline(bare, chain(gain_chain), sources, {"auto"}); },
                ThrowsMessage<Error>(HasSubstr("runs on CUDA and OpenCL only")));
}

}  // namespace
}  // namespace pixelbench
