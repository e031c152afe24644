#include "app/library/standard_engine.hpp"
#include "tests/support/dying_device.hpp"
#include "tests/window/driver.hpp"

namespace pixelbench::app {
namespace {

class LostGpu : public WindowTest {
protected:
    Engine engine() override {
        return {library::make_engine().catalogue, devices_with(std::make_shared<DyingDevice>(3))};
    }
};

TEST_F(LostGpu, IsShownOnItsNodeAndThePipelineGoesOnElsewhere) {
    start({write("gray.json", R"({"nodes": [{"id": "in", "op": "input", "params": {"source": "noise:8x8"}},
        {"id": "gray", "op": "rgb2gray", "inputs": ["in"]},
        {"id": "out", "op": "output", "inputs": ["gray"]}]})")});
    const Pipeline opened = pipeline();
    workbench->document().configure({"cuda:0"});
    settle();
    EXPECT_THAT(card("gray").error, Says("the context is lost"));
    press("F5");
    EXPECT_THAT(notice(), Says("the context is lost"));
    EXPECT_EQ(pipeline(), opened);

    workbench->document().configure({"cpu"});
    settle();
    EXPECT_EQ(card("gray").error, "");
    EXPECT_EQ(viewed().image.format(), (Format{8, 8, 1}));
}

TEST_F(LostGpu, IsLeftOutByAuto) {
    start({write("gray.json", R"({"nodes": [{"id": "in", "op": "input", "params": {"source": "noise:8x8"}},
        {"id": "gray", "op": "rgb2gray", "inputs": ["in"]},
        {"id": "out", "op": "output", "inputs": ["gray"]}]})")});
    workbench->document().configure({"auto"});
    settle();
    EXPECT_EQ(card("gray").error, "");
    ASSERT_EQ(workbench->preview().planned.size(), 1);
    EXPECT_EQ(workbench->preview().planned[0].device, "cpu");
}

}  // namespace
}  // namespace pixelbench::app
