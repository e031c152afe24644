// Cases without a call are here for their share of the copy's bandwidth.
#include "tests/peers/cases.hpp"

namespace pixelbench {
namespace {

void add_masks(std::vector<PeerCase>& cases) {
    const auto in_range = [](const cv::Scalar& low, const cv::Scalar& high) {
        return [=](const Frames& f) { cv::inRange(f.in, low, high, f.out); };
    };
    const auto threshold = [](int mode) {
        return [=](const Frames& f) { cv::threshold(f.in, f.out, 100, 255, mode); };
    };
    const auto select = [](const Frames& f) {
        f.out.create(f.in.size(), f.in.type());
        f.out.setTo(0);
        f.in.copyTo(f.out, f.in2);
    };
    const auto key = [](const Frames& f) {
        cv::inRange(f.in, cv::Scalar::all(60), cv::Scalar::all(255), f.spare[0]);
        f.out.create(f.in.size(), f.in.type());
        f.out.setTo(0);
        f.in.copyTo(f.out, f.spare[0]);
    };
    cases.insert(
        cases.end(),
        {{"in_range gray", "in_range low=64 high=192", gray, in_range(64, 192)},
         {"in_range gray u16", "in_range low=9000 high=40000", gray16, in_range(9000, 40000)},
         {"in_range rgb", "in_range low=20,60,90 high=200,220,255", rgb, in_range({20, 60, 90}, {200, 220, 255})},
         {"logic and gray", "logic B=@in2", gray, [](const Frames& f) { cv::bitwise_and(f.in, f.in2, f.out); }},
         {"logic xor rgb", "logic mode=xor B=@in2", rgb, [](const Frames& f) { cv::bitwise_xor(f.in, f.in2, f.out); }},
         {"select gray", "select", gray, select},
         {"select by in_range rgb", "in_range low=60 high=255 | select A=@in mask=@in_range", rgb, key},
         {"threshold truncate gray", "threshold level=100 mode=truncate", gray, threshold(cv::THRESH_TRUNC)},
         {"threshold to_zero rgb", "threshold level=100 mode=to_zero", rgb, threshold(cv::THRESH_TOZERO)},
         {"threshold by otsu gray", "threshold method=otsu", gray, threshold(cv::THRESH_OTSU)},
         // OpenCV's triangle starts a bin beyond the tail and ends a bin further, and so lies a level or two away.
         {.name = "threshold by triangle gray",
          .chain = "threshold method=triangle",
          .opencv = threshold(cv::THRESH_TRIANGLE),
          .stray_share = 0.02,
          .prepare = [](cv::Mat& noise) { cv::GaussianBlur(noise, noise, {}, 1); }},
         {"threshold by li gray u16", "threshold method=li", gray16}});
}

void add_colors(std::vector<PeerCase>& cases) {
    cv::Mat1b folded(1, 256);
    for (int level = 0; level < folded.cols; ++level) folded(level) = 255 - std::abs(2 * level - 255);
    const auto colormap = [](const Frames& f) {
        cv::applyColorMap(f.in, f.spare[0], cv::COLORMAP_VIRIDIS);
        cv::cvtColor(f.spare[0], f.out, cv::COLOR_BGR2RGB);
    };
    const auto demosaic = [](const Frames& f) { cv::cvtColor(f.in, f.out, cv::COLOR_BayerBG2RGB); };
    const auto saturate = [](const Frames& f) {
        cv::cvtColor(f.in, f.spare[0], cv::COLOR_RGB2HSV);
        cv::multiply(f.spare[0], cv::Scalar(1, 1.3, 1), f.spare[0]);
        cv::cvtColor(f.spare[0], f.out, cv::COLOR_HSV2RGB);
    };
    cases.insert(cases.end(), {{"curves rgb", "curves points=solarize method=linear", rgb,
                                [folded](const Frames& f) { cv::LUT(f.in, folded, f.out); }},
                               {"curves gray f32", "curves points=contrast", gray_floats},
                               {"colormap gray", "colormap", gray, colormap},
                               {"colormap gray f32", "colormap", gray_floats},
                               {"demosaic u8", "demosaic", gray, demosaic},
                               {"demosaic u16", "demosaic", gray16, demosaic},
                               // OpenCV rounds the hue to 2 degrees.
                               {.name = "hue_saturation rgb",
                                .chain = "hue_saturation saturation=1.3",
                                .input = rgb,
                                .opencv = saturate,
                                .tolerance = 0.03},
                               {"dither gray", "dither", gray},
                               {"dither rgb", "dither levels=4", rgb},
                               {"noise gaussian rgb", "noise", rgb},
                               {"noise gaussian gray f32", "noise", gray_floats},
                               {"noise uniform rgb", "noise kind=uniform", rgb},
                               {"noise salt_pepper gray", "noise kind=salt_pepper", gray}});
}

void add_combinations(std::vector<PeerCase>& cases) {
    const auto difference = [](const Frames& f) {
        cv::absdiff(f.in, f.in2, f.spare[0]);
        cv::addWeighted(f.spare[0], 1.5, f.in, 0.25, 0, f.out);
    };
    cases.insert(cases.end(),
                 {{"composite multiply rgb", "composite mode=multiply opacity=0.8", rgb},
                  {"composite overlay rgba", "composite mode=overlay", {0, 0, 4}},
                  {"composite soft_light rgb", "composite mode=soft_light", rgb},
                  {"composite hue rgb", "composite mode=hue", rgb},
                  {"expression gray", "expression formula=abs(a-b)*1.5+a/4 b=@in2", gray, difference},
                  {"expression rgb", "expression formula=abs(a-b)*1.5+a/4 b=@in2", rgb, difference},
                  {"expression vignette rgb", "expression formula=a*(1-hypot(x-width/2,y-height/2)/width)", rgb},
                  {"expression log f32", "expression formula=log(a+1)", gray_floats, [](const Frames& f) {
                       cv::add(f.in, 1, f.spare[0]);
                       cv::log(f.spare[0], f.out);
                   }}});
}

}  // namespace

std::vector<PeerCase> point_cases() {
    std::vector<PeerCase> cases;
    add_masks(cases);
    add_colors(cases);
    add_combinations(cases);
    return cases;
}

}  // namespace pixelbench
