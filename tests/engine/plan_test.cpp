#include <gmock/gmock.h>

#include "tests/engine/pipelines.hpp"

namespace pixelbench {
namespace {

/// As "gray@opencl:0 up, blur@cpu, sum@opencl:0 up down".
std::string outline(const Pipeline& pipeline, const Configuration& configuration) {
    std::string text;
    for (const Step& step : make_plan(test_engine(), pipeline, formats_of(noise_source(64, 64)), configuration).steps) {
        text += text.empty() ? "" : ", ";
        for (const std::string& id : step.nodes) text += id + (&id == &step.nodes.back() ? "@" + step.device : "+");
        for (std::size_t i = 0; i < step.uploads.size(); ++i) text += " up";
        if (step.download) text += " down";
    }
    return text;
}

TEST(Planner, ResidentTransfersOnlyAtTheEnds) {
    EXPECT_EQ(outline(diamond(), {"opencl", Schedule::resident}), "gray@opencl:0 up, blur@opencl:0, sum@opencl:0 down");
}

TEST(Planner, RoundtripTransfersAtEveryNode) {
    EXPECT_EQ(outline(diamond(), {"opencl", Schedule::roundtrip}),
              "gray@opencl:0 up down, blur@opencl:0 up down, sum@opencl:0 up up down");
}

TEST(Planner, ANodeElsewhereGetsItsTransfersAndEndsFusion) {
    EXPECT_EQ(outline(diamond("device=cpu"), {"opencl"}), "gray@opencl:0 up down, blur@cpu, sum@opencl:0 up down");
}

TEST(Planner, AnOutputEndsFusion) {
    Pipeline pipeline = diamond();
    pipeline.nodes.push_back({"side", "output", {"gray"}});
    EXPECT_EQ(outline(pipeline, {"cpu"}), "gray@cpu, blur+sum@cpu");
}

TEST(Planner, WrapDoesNotFuseWithOtherBorders) {
    EXPECT_EQ(outline(chain("gaussian size=3 | sobel border=wrap"), {"cpu"}), "gaussian@cpu, sobel@cpu");
}

TEST(Planner, StartsFromACachedResultAndSkipsABypassedNode) {
    Pipeline pipeline = chain(edges_chain);
    pipeline.find("sobel")->bypass = true;
    const Images cached{{"gaussian", noise_image({20, 10, 1, PixelType::u8})}};
    const Outcome outcome = run_pipeline(test_engine(), pipeline, cached, {});
    EXPECT_THAT(outcome.placement, testing::ElementsAre(testing::Pair("threshold", "cpu")));
    expect_same_images(
        run_pipeline(test_engine(), chain("threshold level=25%"), {{"in", cached.at("gaussian")}}, {}).images,
        outcome.images);
}

TEST(Planner, NamesTheNodeAtFault) {
    const auto fault = [](const Pipeline& pipeline) {
        return [=] { run_pipeline(test_engine(), pipeline, noise_source(8, 8), {}); };
    };
    Pipeline mismatched = diamond();
    mismatched.find("sum")->inputs[1] = "in";
    EXPECT_THAT(fault(mismatched),
                testing::ThrowsMessage<NodeError>(testing::ContainsRegex("node 'sum'.*8x8 gray u8 and 8x8 rgb u8")));
    EXPECT_THAT(fault(diamond("device=opencl:99")),
                testing::ThrowsMessage<Error>(testing::HasSubstr("node 'blur': device 'opencl:99' is not available")));
    EXPECT_THAT(fault(chain("threshold level=300")), testing::ThrowsMessage<NodeError>(testing::HasSubstr("0 to 255")));
}

TEST(Planner, ALongChainNeedsNoMoreMemoryThanAShortOne) {
    const auto bytes = [](int length, const std::string& device) {
        std::string text = "sobel";
        for (int i = 1; i < length; ++i) text += " | sobel";
        const Configuration configuration{device, Schedule::resident};
        const Job job(test_engine().devices,
                      make_plan(test_engine(), chain(text), formats_of(noise_source(64, 64, 1)), configuration),
                      configuration);
        return job.script().slots.host_bytes() + job.script().slots.device_bytes(test_engine().devices.at(device));
    };
    for (const std::string device : {"cpu", "opencl"}) EXPECT_EQ(bytes(200, device), bytes(3, device)) << device;
}

TEST(Planner, ConvolveNoticesASeparableKernel) {
    const auto arithmetic = [](const std::string& kernel) {
        const Plan plan =
            make_plan(test_engine(), chain("convolve kernel=" + kernel), formats_of(noise_source(8, 8, 1)), {});
        return plan.steps[0].tasks[0].pass.stages[0].arithmetic;
    };
    EXPECT_EQ(arithmetic("1,2,1;2,4,2;1,2,1"), 12);
    EXPECT_EQ(arithmetic("1,2,1;2,5,2;1,2,1"), 18);
}

TEST(Executor, RoundsTiesUp) {
    const Image image({2, 1, 3, PixelType::u8});
    // 0.114 * 250 is 28.5, and the second pixel's halves are 0.5, 1.5 and 2.5.
    for (int channel = 0; channel < 3; ++channel) {
        image.set(0, 0, channel, channel == 2 ? 250 : 0);
        image.set(1, 0, channel, 2 * channel + 1);
    }
    for (const Device* device : test_engine().devices.all()) {
        const auto run = [&](const std::string& text) {
            return run_poisoned(chain(text), {{"in", image}}, {device->info().id}).at("out");
        };
        EXPECT_EQ(run("rgb2gray").at(0, 0, 0), 29);
        const Image halves = run("color_matrix matrix=0.5,0,0;0,0.5,0;0,0,0.5");
        for (int channel = 0; channel < 3; ++channel) EXPECT_EQ(halves.at(1, 0, channel), channel + 1);
    }
}

TEST(Executor, StopsWhenCancelled) {
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(run_pipeline(test_engine(), diamond(), noise_source(8, 8), {}, {}, {stop.get_token()}), Cancelled);
}

TEST(Executor, ASecondRunTakesItsBuffersFromThePool) {
    const auto run = [] {
        run_pipeline(test_engine(), chain(edges_chain), noise_source(64, 64), {"opencl", Schedule::resident});
    };
    run();
    const int allocations = test_engine().devices.at("opencl").counters().allocations;
    run();
    EXPECT_EQ(test_engine().devices.at("opencl").counters().allocations, allocations);
}

}  // namespace
}  // namespace pixelbench
