#include "core/execute/recipe.hpp"
#include "core/graph/chain.hpp"
#include "tests/codec/checks.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/nvrtc_device.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

TEST(JpegKernels, CompileForCuda) {
    DeviceList devices({nvrtc_backend()});
    if (!devices.unavailable().empty()) GTEST_SKIP() << devices.unavailable().front().reason;
    EXPECT_EQ(compile_on(devices.at("cuda")), 9);
}

TEST(JpegKernels, CompileForCudaWithAPassInAConvoy) {
    Engine engine{test_engine().catalogue, DeviceList({nvrtc_backend()}), test_engine().codec};
    if (!engine.devices.unavailable().empty()) GTEST_SKIP() << engine.devices.unavailable().front().reason;
    const Bytes file = Example{Content::photo, 41, 29}.file();
    const Packet packet = engine.codec->pack({reinterpret_cast<const char*>(file.data()), file.size()}, {});
    Recipes recipes;
    const auto recipe = recipes.find("", engine.devices, [&] {
        return make_plan(engine, parse_chain("rotate angle=5 | sobel", engine.catalogue),
                         {{"in", packet.file.image.format()}}, {"cuda"}, {},
                         {{{"in", {"cuda", packet.coding}}}, {{"out", {"cuda"}}}});
    });
    ASSERT_TRUE(recipe);
    for (const Recipe::Call& call : recipe->calls) EXPECT_NO_THROW(recipe->device->prepare(*call.kernel));
}

class JpegCompiling : public OnEachDevice {};

TEST_P(JpegCompiling, HappensOnceForAllLayoutsAndQualities) {
    compile_on(device());
    const int compilations = device().counters().compilations;
    for (const Sampling sampling : {Sampling::grey, Sampling::ycc444, Sampling::ycc420}) {
        const Example example{Content::photo, 41, 29, {sampling, 33}};
        EXPECT_EQ(decode_on(device(), example.file()).refusal, Refusal::none);
        EXPECT_TRUE(encode_on(device(), example.pixels(), {33, sampling}, 10'000));
    }
    EXPECT_EQ(device().counters().compilations, compilations);
}

ON_DEVICES(JpegCompiling, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench::kernels::jpeg
