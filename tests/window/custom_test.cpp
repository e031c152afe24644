#include <QPlainTextEdit>
#include <QSlider>
#include <QTreeWidget>

#include "app/library/standard_engine.hpp"
#include "tests/window/driver.hpp"

namespace pixelbench::app {
namespace {

class EveryBackEnd : public WindowTest {
protected:
    Engine engine() override { return library::make_engine(); }

    void retype_code(const QString& code) {
        find<QPlainTextEdit>("code")->setFocus();
        press("Ctrl+A");
        type(code);
        press("Ctrl+Return");
    }
};

TEST_F(EveryBackEnd, CustomCodeWaitsForConsentAndGetsSlidersAndItsOwnErrors) {
    start({write("mine.json", R"({"nodes": [{"id": "in", "op": "input", "params": {"source": "noise:8x8:gray"}},
        {"id": "mine", "op": "custom", "inputs": ["in"], "params": {"code": "out[0] = 1;"}},
        {"id": "out", "op": "output", "inputs": ["mine"]}]})")});
    EXPECT_THAT(card("mine").error, Says("not allowed"));
    press("F6");
    EXPECT_THAT(notice(), Says("not allowed"));
    retype_code("PARAMETER(shade, 40, 0, 200); out[0] = shade;");
    EXPECT_TRUE(viewed().image.empty());
    click_button("Allow");
    ASSERT_FALSE(viewed().image.empty());
    EXPECT_EQ(viewed().image.at(3, 3, 0), 40);

    const auto* slider = find<QSlider>("shade");
    click(slider);
    drag(centre_of(slider), centre_of(slider) + QPoint(slider->width(), 0));
    EXPECT_EQ(viewed().image.at(3, 3, 0), 200);

    retype_code("out[0] = shade;");
    EXPECT_THAT(card("mine").error, testing::AllOf(Says("line 1: "), Says("shade")));
    EXPECT_FALSE(node("mine").params.contains("shade"));
    EXPECT_THROW(find<QSlider>("shade"), std::runtime_error);
}

TEST_F(EveryBackEnd, VerifyListsEachNodeAndGoesStale) {
    start({write("gray.json", R"({"nodes": [{"id": "in", "op": "input", "params": {"source": "noise:8x8"}},
        {"id": "<b>gray", "op": "rgb2gray", "inputs": ["in"]}, {"id": "out", "op": "output", "inputs": ["<b>gray"]}]})")});
    press("F6");
    const auto* list = find<QTreeWidget>("Agreement");
    ASSERT_EQ(list->topLevelItemCount(), std::ssize(workbench->machine().devices) - 1);
    EXPECT_EQ(list->topLevelItem(0)->text(0), "<b>gray");
    EXPECT_EQ(list->topLevelItem(0)->text(3), "identical");
    EXPECT_EQ(list->topLevelItem(0)->text(6), "0 of 64");
    EXPECT_FALSE(visible_text().contains("has changed"));
    workbench->document().set_parameter("<b>gray", "weights", "bt709");
    EXPECT_THAT(visible_text(), Says("has changed"));
}

}  // namespace
}  // namespace pixelbench::app
