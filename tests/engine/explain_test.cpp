#include "core/explain/explain.hpp"

#include <gmock/gmock.h>

#include "core/explain/bound.hpp"
#include "core/explain/fusion_end.hpp"
#include "core/explain/step_parts.hpp"
#include "gpu/program/resource_log.hpp"
#include "tests/engine/pipelines.hpp"
#include "tests/support/dying_device.hpp"
#include "tests/support/nvrtc_device.hpp"
#ifdef PIXELBENCH_CUDA
#include "gpu/cuda/nvrtc.hpp"
#endif

namespace pixelbench {
namespace {

using Kind = StepPart::Kind;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// With made-up ceilings, so that none is measured.
Explanation explained(const std::string& text, const Format& format, const Configuration& configuration) {
    const Pipeline pipeline = chain(text);
    std::vector<BenchInput> inputs;
    for (const std::string& id : pipeline.ids_of(input_operation)) inputs.push_back({id, "noise", noise_image(format)});
    std::vector<Roof> roofs{{{test_engine().devices.at(configuration.device).info().id, 100, 1000}}};
    return explain(test_engine(), pipeline, inputs, configuration, {.iterations = 1, .warmup = 0}, roofs);
}

/// Of the step that ends with that node, on a GPU that need not be here.
std::string end_of(const Pipeline& pipeline, const std::string& node, const Configuration& configuration = {"cuda"}) {
    Engine engine{test_engine().catalogue, devices_with(std::make_shared<DyingDevice>(0))};
    const Plan plan = make_plan(engine, pipeline, {{"in", {1920, 1080, 3}}}, configuration);
    const auto step = std::ranges::find(plan.steps, node, [](const Step& each) { return each.nodes.back(); });
    return step == plan.steps.end() ? "it is fused" : why_fusion_ends(plan, *step);
}

TEST(FusionEnds, AreNamedByCause) {
    EXPECT_EQ(end_of(chain(edges_chain), "sobel"), "it is fused");
    EXPECT_THAT(end_of(chain(edges_chain), "threshold"), HasSubstr("'threshold' gives a result"));
    EXPECT_THAT(end_of(chain(edges_chain), "sobel", {"cuda", Schedule::resident}), HasSubstr("schedule fused"));
    EXPECT_THAT(end_of(chain("rgb2gray | sobel device=cpu"), "rgb2gray"), HasSubstr("'sobel', runs on cpu"));
    EXPECT_THAT(end_of(diamond("device=cpu"), "gray"), HasSubstr("read by 2 steps ('blur', 'sum')"));
    EXPECT_THAT(end_of(chain("rgb2gray | otsu"), "rgb2gray"), HasSubstr("'otsu', is a reduction"));
    EXPECT_THAT(end_of(chain("rgb2gray | integral | invert"), "rgb2gray"), HasSubstr("reads it, 'integral', launches"));
    EXPECT_THAT(end_of(chain("rgb2gray | integral | invert"), "integral"), StartsWith("'integral' launches"));
    EXPECT_THAT(end_of(chain("gaussian | flip"), "gaussian"),
                HasSubstr("with 'flip', a window would be computed anew"));
    EXPECT_THAT(end_of(chain("resize scale=0.5 | resize scale=0.7"), "resize"), HasSubstr("multiply their taps"));
    EXPECT_THAT(end_of(chain("gaussian border=wrap | sobel"), "gaussian"), HasSubstr("borders"));
    EXPECT_THAT(end_of(chain("gaussian size=31 | invert"), "gaussian"), HasSubstr("'gaussian' takes several passes"));
    EXPECT_THAT(end_of(chain("median size=7 | gaussian size=15"), "median"),
                testing::MatchesRegex("In one kernel with 'gaussian' it would cost [1-9]\\.[0-9]{2} times as much.*"));
    std::string long_chain = "invert";
    for (int i = 0; i < 24; ++i) long_chain += " | invert";
    EXPECT_THAT(end_of(chain(long_chain), "invert"), HasSubstr("more than 24 stages"));
}

/// One kernel that takes a millisecond, under ceilings of 100 GB/s and 1000 GFLOP/s.
class Bounds : public testing::Test {
protected:
    std::string of(double megabytes, double megaflops) {
        step.measured.memory_bytes = static_cast<std::uint64_t>(megabytes * 1e6);
        step.measured.flops = megaflops * 1e6;
        return what_bounds(step, &roof);
    }

    Roof roof{{.device = "cuda:0", .copy_gb_per_s = 100, .fp32_gflop_per_s = 1000, .cache_bytes = 50'000'000}, 0.01};
    StepExplanation step{{.device = "cuda:0", .compute_ms = summarise({1})},
                         {{.groups = {100, 2, 1}, .threads = 128, .kernel = {.multiprocessors = 132}}}};
    KernelFacts& facts = step.parts.front().kernel;
};

TEST_F(Bounds, AreTheCeilingThatTakesHalfTheTime) {
    EXPECT_EQ(of(80, 100), "Memory bounds it: 80.0 GB/s is 80% of the device's memory bandwidth.");
    EXPECT_EQ(of(10, 600), "Arithmetic bounds it: 600 GFLOP/s is 60% of the device's arithmetic rate.");
    EXPECT_THAT(of(150, 1), StartsWith("The cache bounds it: its 150 GB/s"));
    EXPECT_THAT(of(40, 100), StartsWith("Neither ceiling bounds it: 40.0 GB/s is 40%"));
    step.parts.front().count = 60;
    EXPECT_THAT(of(40, 100), StartsWith("Launching bounds it: it takes 1.00 ms for 60 launches"));
    EXPECT_THAT(of(80, 100), StartsWith("Memory bounds it"));
    EXPECT_THAT(what_bounds(step, nullptr), HasSubstr("cannot be told"));
}

TEST_F(Bounds, BlameOnlyWhatTheDriverHasTold) {
    EXPECT_THAT(of(10, 10), AllOf(Not(HasSubstr("occupancy")), Not(HasSubstr("spills")), HasSubstr("not counted")));
    facts.warp = 32;
    facts.resident_groups = 2;
    facts.multiprocessor_threads = 2048;
    EXPECT_EQ(facts.occupancy(100), 0.125);
    EXPECT_THAT(of(10, 10), HasSubstr("an occupancy of 12%"));
    facts.spill_store_bytes = 48;
    EXPECT_THAT(of(10, 10), HasSubstr("spills 48 bytes"));
    EXPECT_THAT(of(0, 0), AllOf(StartsWith("Its work is not counted"), HasSubstr("spills 48 bytes")));
    step.parts.front().groups = {4, 2, 1};
    EXPECT_THAT(of(10, 10), HasSubstr("only 8 of the 132 multiprocessors"));
}

TEST(ResourceLog, IsReadForOneKernelAmongSeveral) {
    const std::string log =
        "ptxas info    : Compiling entry function 'pass2' for 'sm_90'\n"
        "    64 bytes stack frame, 60 bytes spill stores, 72 bytes spill loads\n"
        "ptxas info    : Used 255 registers\n"
        "ptxas info    : Compiling entry function 'pass' for 'sm_90'\n"
        "ptxas info    : Used 40 registers, used 1 barriers, 128 bytes smem\n"
        "ptxas info    : Compiling entry function 'other' for 'sm_90'\n"
        "ptxas         .     8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n";
    const auto read = [&](const std::string& entry) {
        KernelFacts facts;
        gpu::read_resource_log(log, entry, facts);
        return std::array{facts.registers.value_or(-1), facts.spill_store_bytes.value_or(-1),
                          facts.spill_load_bytes.value_or(-1)};
    };
    EXPECT_EQ(read("pass2"), (std::array{255, 60, 72}));
    EXPECT_EQ(read("pass"), (std::array{40, -1, -1}));
    EXPECT_EQ(read("other"), (std::array{-1, 4, 4}));
    EXPECT_EQ(read("absent"), (std::array{-1, -1, -1}));
}

#ifdef PIXELBENCH_CUDA
TEST(ResourceLog, TellsWhatNvrtcSpills) {
    DeviceList devices({nvrtc_backend()});
    if (!devices.unavailable().empty()) GTEST_SKIP() << devices.unavailable().front().reason;
    // Two resident work-groups of 1024 threads leave each 32 registers.
    Launch launch{.source = R"(
        KERNEL_TWO_RESIDENT(1024) hoard(GLOBAL float* data) {
            float kept[COUNT];
            UNROLL for (int i = 0; i < COUNT; ++i) kept[i] = data[i * 1024 + THREAD];
            BARRIER();
            UNROLL for (int i = 0; i < COUNT; ++i) data[i * 999 + THREAD] = kept[i];
        })",
                  .defines = {{"COUNT", "4"}},
                  .entry = "hoard"};
    const KernelFacts modest = gpu::compiler_facts(launch, 90);
    EXPECT_EQ(modest.spill_store_bytes, 0);
    EXPECT_GE(modest.registers, 4);
    launch.defines = {{"COUNT", "64"}};
    const KernelFacts greedy = gpu::compiler_facts(launch, 90);
    EXPECT_EQ(greedy.registers, 32);
    EXPECT_GE(greedy.spill_store_bytes, 4 * (64 - 32));
    EXPECT_THAT(std::string(greedy.source()), StartsWith("#define THREADS 64\n#define COUNT 64\n"));
}
#endif

TEST(ExplainOnCpu, TellsTheSweepAndItsPlace) {
    const Explanation explanation = explained(edges_chain, {300, 200, 3}, {"cpu"});
    ASSERT_EQ(explanation.steps.size(), 1U);
    EXPECT_EQ(explanation.step_of("sobel"), 0);
    EXPECT_EQ(explanation.step_of("in"), -1);
    const StepExplanation& step = explanation.steps.front();
    ASSERT_EQ(step.parts.size(), 1U);
    EXPECT_EQ(step.parts[0].kind, Kind::sweep);
    const PassFacts tile = step.parts[0].tile.value_or(PassFacts());
    EXPECT_EQ(tile.tile_width, 300);
    EXPECT_GT(tile.ring_bytes, 0U);
    const RooflinePlace place = step.place.value_or(RooflinePlace());
    EXPECT_DOUBLE_EQ(place.flops_per_byte, step.measured.flops / (300 * 200 * 4));
    EXPECT_DOUBLE_EQ(place.gflop_per_s, step.measured.flops / step.measured.compute_ms.median / 1e6);
    ASSERT_NE(explanation.roof_of("cpu"), nullptr);
    EXPECT_EQ(explanation.roof_of("cpu")->gb_per_s(), 100);
}

TEST(ExplainOnCpu, NamesLibraryCalls) {
    const auto parts = explained("matmul variant=library", {24, 24, 1, PixelType::f32}, {"cpu"}).steps.at(0).parts;
    ASSERT_EQ(parts.size(), 1U);
    EXPECT_EQ(parts[0].kind, Kind::matrix_product);
    EXPECT_EQ(parts[0].name, "24x24 by 24x24");
}

// A GPU that only prepares stands in, since compiling all these would take a minute.
TEST(StepParts, ListLaunchesThatRepeatAndTheWaitsBetween) {
    const auto device = std::make_shared<DyingDevice>(0);
    Engine engine{test_engine().catalogue, devices_with(device)};
    const Plan plan = make_plan(engine, chain("skeletonize"), {{"in", {64, 64, 1}}}, {"cuda"});
    const std::vector<StepPart> parts = parts_of(*device, plan.steps.at(0), false, {});
    for (const auto& [kind, repeats] : {std::pair(Kind::kernel, false), {Kind::kernel, true}, {Kind::wait, true}})
        EXPECT_THAT(
            parts, Contains(AllOf(testing::Field(&StepPart::kind, kind), testing::Field(&StepPart::repeats, repeats))));
}

class ExplainOnGpu : public OnEachDevice {};

TEST_P(ExplainOnGpu, GivesTheKernelThatRunsAndTheDriversFigures) {
    const Explanation explanation = explained(edges_chain, {700, 300, 3}, {GetParam()});
    ASSERT_EQ(explanation.steps.size(), 1U);
    EXPECT_FALSE(explanation.steps[0].in_pieces);
    ASSERT_EQ(explanation.steps[0].parts.size(), 1U);
    const StepPart& part = explanation.steps[0].parts[0];
    const PassFacts tile = part.tile.value_or(PassFacts{.tile_width = 1, .tile_height = 1});
    EXPECT_EQ(part.groups, (std::array{divide_up(700, tile.tile_width), divide_up(300, tile.tile_height), 1}));
    EXPECT_EQ(tile.kept_values, 2);
    const KernelFacts& facts = part.kernel;
    EXPECT_THAT(std::string(facts.source()), StartsWith("#define THREADS " + std::to_string(part.threads)));
    EXPECT_THAT(std::string(facts.prelude()), HasSubstr("#define BARRIER"));
    // Two grey tiles with their halos. PoCL 6 counts none of a kernel's own arrays.
    if (device().info().is_gpu || facts.local_bytes != 0) {
        EXPECT_GT(facts.local_bytes, 2 * tile.tile_width * tile.tile_height);
    }
    EXPECT_EQ(facts.occupancy(part.threads).has_value(), GetParam() == "cuda");
    EXPECT_LE(facts.occupancy(part.threads), 1);
    const bool is_nvidia = device().info().name.starts_with("NVIDIA");
    EXPECT_EQ(facts.registers > 0, is_nvidia);
    EXPECT_EQ(facts.spill_store_bytes.has_value(), is_nvidia);
}

TEST_P(ExplainOnGpu, SaysWhenAStepIsCut) {
    const Configuration limited{.device = GetParam(), .memory_limit = 300'000};
    EXPECT_TRUE(explained(edges_chain, {700, 300, 3}, limited).steps.at(0).in_pieces);
}

ON_DEVICES(ExplainOnGpu, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench
