// Blobs, and the shapes that are hardest for one or another way of finding objects.
#include <opencv2/imgproc.hpp>

#include "tests/peers/cases.hpp"

namespace pixelbench {
namespace {

using Painter = std::function<void(cv::Mat&)>;

Painter labelled(const Painter& shape, int connectivity) {
    return [=](cv::Mat& labels) {
        cv::Mat mask(labels.size(), CV_8U);
        cv::RNG(1).fill(mask, cv::RNG::UNIFORM, 0, 256);
        shape(mask);
        cv::connectedComponents(mask, labels, connectivity, CV_32S);
    };
}

/// The columns of ours that OpenCV has: all but the perimeter.
void measure_by_opencv(const Frames& frames, int connectivity) {
    const int count =
        cv::connectedComponentsWithStats(frames.in, frames.spare[0], frames.spare[1], frames.spare[2], connectivity);
    const cv::Mat1i boxes = frames.spare[1].getMat();
    const cv::Mat1d centroids = frames.spare[2].getMat();
    frames.out.create(count - 1, 9, CV_64F);
    cv::Mat1d table = frames.out.getMat();
    for (int label = 1; label < count; ++label) {
        const int* box = boxes[label];
        const std::array<int, 6> whole{label, box[cv::CC_STAT_AREA], box[0], box[1], box[2], box[3]};
        std::ranges::copy(std::array{centroids(label, 0), centroids(label, 1), 0.0},
                          std::ranges::copy(whole, table[label - 1]).out);
    }
}

void fill_by_opencv(const Frames& frames, int connectivity) {
    cv::copyMakeBorder(frames.in, frames.spare[0], 1, 1, 1, 1, cv::BORDER_CONSTANT);
    cv::floodFill(frames.spare[0], {0, 0}, 1, nullptr, 0, 0, connectivity);
    cv::compare(frames.spare[0].getMat()(cv::Rect({1, 1}, frames.in.size())), 1, frames.out, cv::CMP_NE);
}

}  // namespace

std::vector<PeerCase> object_cases() {
    // These calls have no OpenCL path.
    const std::string library = "OpenCV's CPU";
    constexpr Format labels{0, 0, 1, PixelType::u32};
    const std::vector<std::tuple<std::string, Painter, int>> shapes{{"blobs 8", make_blobs, 8},
                                                                    {"blobs 4", make_blobs, 4},
                                                                    {"spiral 8", make_spiral, 8},
                                                                    {"checkerboard 8", make_checkerboard, 8},
                                                                    {"checkerboard 4", make_checkerboard, 4},
                                                                    {"huge object 8", make_huge_object, 8}};
    std::vector<PeerCase> cases;
    for (const auto& [name, shape, count] : shapes) {
        const int connectivity = count;
        const std::string setting = " connectivity=" + std::to_string(connectivity);
        // With 8 neighbours OpenCV numbers two rows at once, so its labels are ours in a slightly different order.
        const double tolerance = connectivity == 8 ? 0.01 : 0;
        cases.push_back(
            {.name = "label " + name,
             .chain = "label" + setting,
             .opencv = [=](const Frames& frames) { cv::connectedComponents(frames.in, frames.out, connectivity); },
             .library = library,
             .tolerance = tolerance,
             .prepare = shape});
        cases.push_back({.name = "measure " + name,
                         .chain = name == "checkerboard 4" ? "measure max_objects=17000000" : "measure",
                         .input = labels,
                         .prepare = labelled(shape, connectivity)});
        cases.push_back({.name = "fill_holes " + name,
                         .chain = "fill_holes" + setting,
                         .opencv = [=](const Frames& frames) { fill_by_opencv(frames, connectivity); },
                         .library = library,
                         .tolerance = 0,
                         .prepare = shape});
        if (!name.starts_with("blobs")) continue;
        cases.push_back({.name = "label, measure " + name,
                         .chain = "label" + setting + " | measure",
                         .opencv = [=](const Frames& frames) { measure_by_opencv(frames, connectivity); },
                         .library = library,
                         .tolerance = tolerance,
                         .prepare = shape});
    }
    for (const std::string chain : {"filter_objects min_area=200", "fill_holes", "outline", "color_labels"}) {
        cases.push_back({.name = chain.substr(0, chain.find(' ')) + " of labels",
                         .chain = chain,
                         .input = labels,
                         .prepare = labelled(make_blobs, 8)});
    }
    cases.push_back({.name = "outline of a mask",
                     .chain = "outline",
                     .opencv =
                         [](const Frames& frames) {
                             cv::morphologyEx(frames.in, frames.out, cv::MORPH_GRADIENT,
                                              cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
                         },
                     .prepare = make_blobs});
    return cases;
}

}  // namespace pixelbench
