#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QListWidget>

#include "tests/window/driver.hpp"

namespace pixelbench::app {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Canvas = WindowTest;

TEST_F(Canvas, OpensOnTheSampleAlreadyRun) {
    ASSERT_EQ(pipeline().nodes.size(), 6);
    for (const Node& each : pipeline().nodes) EXPECT_FALSE(card(each.id).thumbnail.isNull()) << each.id;
    EXPECT_EQ(card("in").format, "600x400 rgb u8");
    EXPECT_EQ(card("sobel").device, "cpu");
    EXPECT_EQ(viewed().image.format(), (Format{600, 400, 1}));
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Canvas, OutlinesWhatWouldBeFused) {
    const Overlay& overlay = find<CanvasView>()->canvas().overlay();
    ASSERT_EQ(overlay.groups.size(), 1);
    EXPECT_THAT(overlay.groups[0].nodes, ElementsAre("rgb2gray", "gaussian", "sobel", "threshold"));
    EXPECT_THAT(overlay.crossings, IsEmpty());
}

TEST_F(Canvas, SearchAddsAfterTheSelectedNode) {
    click(at_node("gaussian"));
    press("A");
    type("convo");
    press("Return");
    EXPECT_THAT(node("convolve").inputs, ElementsAre("gaussian"));
    EXPECT_THAT(node("sobel").inputs, ElementsAre("convolve"));
    EXPECT_GE((*node("sobel").position)[0], (*node("convolve").position)[0] + node_width);
    EXPECT_EQ(viewed().image_name, "convolve");
    EXPECT_FALSE(viewed().image.empty());
}

TEST_F(Canvas, AWireDroppedOnEmptyCanvasOffersNodes) {
    drag(at_output("in"), empty_canvas());
    type("sobel");
    press("Return");
    EXPECT_THAT(node("sobel2").inputs, ElementsAre("in"));
    press("Ctrl+Z");
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Canvas, ANodeDroppedOnAWireIsInsertedInOneStep) {
    double_click(empty_canvas());
    type("gaussian");
    press("Return");
    EXPECT_THAT(card("gaussian2").error, Says("not connected"));
    const Pipeline before = pipeline();
    drag(at_node("gaussian2"), (at_output("threshold") + at_input("out")) / 2);
    EXPECT_THAT(node("gaussian2").inputs, ElementsAre("threshold"));
    EXPECT_THAT(node("out").inputs, ElementsAre("gaussian2"));
    press("Ctrl+Z");
    EXPECT_EQ(pipeline(), before);
}

TEST_F(Canvas, ACycleIsRefusedDuringTheDrag) {
    const Pipeline before = pipeline();
    drag(at_output("sobel"), at_input("gaussian"), {},
         [&] { EXPECT_THAT(find<CanvasView>()->canvas().sketch().refusal, Says("cycle")); });
    EXPECT_EQ(pipeline(), before);
}

TEST_F(Canvas, WiresAreMovedPulledOffAndDeleted) {
    drag(at_input("sobel"), at_input("out"));
    EXPECT_THAT(node("out").inputs, ElementsAre("gaussian"));
    EXPECT_THAT(node("sobel").inputs, IsEmpty());
    drag(at_input("sobel"), at_output("in"));
    EXPECT_THAT(node("sobel").inputs, ElementsAre("in"));
    drag(at_input("sobel"), empty_canvas());
    EXPECT_THAT(node("sobel").inputs, IsEmpty());
    click((at_output("rgb2gray") + at_input("gaussian")) / 2);
    press("Del");
    EXPECT_THAT(node("gaussian").inputs, IsEmpty());
}

TEST_F(Canvas, AnErrorSitsOnItsNodeWhileTheRestWorks) {
    drop({write("faulty.json", R"({"version": 1, "nodes": [{"id": "in", "op": "input"},
        {"id": "typo", "op": "gausian", "inputs": ["in"]}, {"id": "after", "op": "sobel", "inputs": ["typo"]},
        {"id": "wide", "op": "gaussian", "inputs": ["in"], "params": {"size": 4}},
        {"id": "away", "op": "sobel", "inputs": ["in"], "device": "cuda:7"},
        {"id": "good", "op": "rgb2gray", "inputs": ["in"]}, {"id": "out", "op": "output", "inputs": ["good"]}]})")},
         empty_canvas());
    EXPECT_THAT(card("typo").error, Says("did you mean 'gaussian'"));
    EXPECT_THAT(card("wide").error, Says("size"));
    EXPECT_THAT(card("away").error, Says("cuda"));
    EXPECT_EQ(card("after").error, "");
    EXPECT_TRUE(card("after").thumbnail.isNull());
    EXPECT_EQ(viewed().image.format().channels, 1);
    press("F5");
    EXPECT_THAT(notice(), Says("node 'typo'"));
}

TEST_F(Canvas, BypassAndDeleteKeepTheChainWhole) {
    click(at_node("rgb2gray"));
    press("B");
    EXPECT_TRUE(card("rgb2gray").bypassed);
    EXPECT_EQ(card("out").format, "600x400 rgb u8");
    click(at_node("gaussian"), Qt::ShiftModifier);
    press("Del");
    EXPECT_THAT(node("sobel").inputs, ElementsAre("in"));
}

TEST_F(Canvas, SeveralNodesAreSelectedCopiedAndDuplicated) {
    drag(QPoint(at_node("gaussian").x(), empty_canvas().y()), at_node("sobel"), Qt::ShiftModifier);
    EXPECT_THAT(workbench->document().selection(), ElementsAre("gaussian", "sobel"));
    press("Ctrl+C");
    press("Ctrl+V");
    EXPECT_THAT(node("sobel2").inputs, ElementsAre("gaussian2"));
    EXPECT_THAT(node("gaussian2").inputs, IsEmpty());
    EXPECT_EQ(node("gaussian2").params, node("gaussian").params);
    press("Ctrl+D");
    EXPECT_THAT(node("sobel3").inputs, ElementsAre("gaussian3"));
    press("Ctrl+X");
    EXPECT_EQ(pipeline().nodes.size(), 8);
}

TEST_F(Canvas, UndoAndRedoCoverEveryKindOfEdit) {
    std::vector<Pipeline> states{pipeline()};
    const std::vector<std::function<void()>> edits{
        [&] { drag(at_node("sobel"), at_node("sobel") + QPoint(20, 15)); },
        [&] { press("B"); },
        [&] { press("Shift+Down"); },
        [&] { press("T"); },
        [&] { enter("Node name", "edge"); },
        [&] { choose("This node's device", "cpu"); },
        [&] { choose("norm", "l2"); },
        [&] { drop({write_picture("a.png", 8, 8)}, at_node("in")); },
    };
    for (const auto& edit : edits) {
        edit();
        ASSERT_NE(pipeline(), states.back()) << states.size();
        states.push_back(pipeline());
    }
    click(empty_canvas());
    for (std::size_t state = edits.size(); state-- > 0;) {
        press("Ctrl+Z");
        EXPECT_EQ(pipeline(), states[state]) << state;
    }
    for (std::size_t state = 1; state < states.size(); ++state) {
        press("Ctrl+Shift+Z");
        EXPECT_EQ(pipeline(), states[state]) << state;
    }
}

TEST_F(Canvas, ZoomsAtThePointerPansAndFits) {
    const QPoint fitted = at_node("out");
    const QPoint anchor = at_node("gaussian");
    wheel(anchor, 1);
    EXPECT_LE((at_node("gaussian") - anchor).manhattanLength(), 3);
    EXPECT_GT(at_node("out").x(), fitted.x() + 50);
    drag(empty_canvas(), empty_canvas() + QPoint(-80, 0));
    EXPECT_NEAR(at_node("gaussian").x(), anchor.x() - 80, 3);
    press("F");
    EXPECT_EQ(at_node("out"), fitted);
}

TEST_F(Canvas, WorksByKeyboardAlone) {
    press("Alt+1");
    for (int step = 0; step < 3; ++step) press("Right");
    EXPECT_THAT(workbench->document().selection(), ElementsAre("gaussian"));
    press("Alt+2");
    for (int step = 0; step < 9 && !window->focusWidget()->inherits("QSlider"); ++step) press("Tab");
    press("Right");
    EXPECT_EQ(node("gaussian").params.at("size"), Value(7.0));
}

TEST_F(Canvas, AnImageReplacesAnInputOrAddsOne) {
    drop({write_picture("a [1] é.PNG", 40, 30)}, at_node("in"));
    EXPECT_EQ(card("out").format, "40x30 gray u8");
    drop({write_picture("b.png", 20, 10)}, empty_canvas());
    EXPECT_EQ(card("in2").format, "20x10 rgb u8");
    EXPECT_EQ(card("in").format, "40x30 rgb u8");
}

TEST_F(Canvas, AFolderMakesAFilmstripInNaturalOrder) {
    QDir(folder.path()).mkdir("shots");
    write_picture("shots/shot10.png", 10, 5);
    write_picture("shots/shot9.JPG", 9, 5);
    write("shots/shot11.png", "no image");
    write("shots/notes.txt", "words");
    drop({folder.filePath("shots")}, centre_of(find<ImageView>()));
    auto* strip = find<QListWidget>("Filmstrip");
    ASSERT_EQ(strip->count(), 3);
    EXPECT_EQ(viewed().image.format().width, 9);
    click(strip->viewport()->mapTo(window.get(), strip->visualItemRect(strip->item(1)).center()));
    EXPECT_EQ(viewed().image.format().width, 10);
    press("Ctrl+PgDown");
    EXPECT_THAT(notice(), Says("shot11.png"));
    EXPECT_EQ(viewed().image.format().width, 10);
}

TEST_F(Canvas, FilesDroppedOnTheCanvasShareOneNewInput) {
    drop({write_picture("a.png", 4, 4), write_picture("b.png", 6, 6)}, empty_canvas());
    press("Ctrl+PgDown");
    EXPECT_THAT(pipeline().ids_of(input_operation), ElementsAre("in", "in2"));
    EXPECT_EQ(card("in2").format, "6x6 rgb u8");
}

TEST_F(Canvas, AnImagePastesFromTheClipboard) {
    QImage picture(33, 22, QImage::Format_RGB32);
    picture.fill(qRgb(1, 2, 3));
    QGuiApplication::clipboard()->setImage(picture);
    click(at_node("in"));
    press("Ctrl+V");
    ASSERT_EQ(viewed().image.format(), (Format{33, 22, 3}));
    EXPECT_EQ(pixel_text(viewed().image, 32, 21), "R 1  G 2  B 3");
}

}  // namespace
}  // namespace pixelbench::app
