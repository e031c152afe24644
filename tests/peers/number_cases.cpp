#include "tests/peers/cases.hpp"

namespace pixelbench {
namespace {

/// minMaxLoc takes one channel, and of noise the extremes of all are those of each.
void statistics(const Frames& f) {
    cv::Scalar mean;
    cv::Scalar deviation;
    double least = 0;
    double greatest = 0;
    cv::meanStdDev(f.in, mean, deviation);
    cv::minMaxIdx(f.in, &least, &greatest);
    const auto count = static_cast<double>(f.in.total());
    cv::Mat1d table;
    for (int c = 0; c < f.in.channels(); ++c)
        table.push_back(cv::Mat1d({1, 7}, {1.0 * c, count, least, greatest, mean[c], deviation[c], mean[c] * count}));
    table.copyTo(f.out);
}

void mean(const Frames& f) {
    cv::Mat1f(1, 1, static_cast<float>(cv::mean(f.in)[0])).copyTo(f.out);
}

std::function<void(const Frames&)> histogram(float end) {
    return [end](const Frames& f) {
        constexpr int bins = 256;
        cv::Mat1d table(bins, 3 + f.in.channels());
        for (int c = 0; c < f.in.channels(); ++c) {
            cv::Mat1f counts;
            cv::calcHist(std::vector{f.in.getMat()}, {c}, {}, counts, {bins}, {0, end});
            counts.convertTo(table.col(3 + c), CV_64F);
        }
        for (int bin = 0; bin < bins; ++bin) {
            table(bin, 0) = bin;
            table(bin, 1) = bin * end / bins;
            table(bin, 2) = (bin + 1) * end / bins;
        }
        table.copyTo(f.out);
    };
}

/// OpenCV has no SSIM, so this takes scikit-image's way with OpenCV's calls.
std::function<void(const Frames&)> compare() {
    return [planes = std::array<cv::Mat, 7>()](const Frames& f) mutable {
        auto& [a, b, ab, mean_a, mean_b, squares, products] = planes;
        const cv::Size window(7, 7);
        f.in.getMat().convertTo(a, CV_32F);
        f.in2.getMat().convertTo(b, CV_32F);
        cv::blur(a, mean_a, window);
        cv::blur(b, mean_b, window);
        cv::multiply(a, b, ab);
        cv::blur(ab, products, window);
        cv::multiply(a, a, ab);
        cv::accumulateSquare(b, ab);
        cv::blur(ab, squares, window);
        double sum = 0;
        for (int y = 3; y < a.rows - 3; ++y) {
            for (int x = 3; x < a.cols - 3; ++x) {
                const float one = mean_a.at<float>(y, x);
                const float other = mean_b.at<float>(y, x);
                const float level = one * one + other * other;
                sum += (2 * one * other + 6.5025F) *
                       (49.0F / 24 * (products.at<float>(y, x) - one * other) + 58.5225F) /
                       ((level + 6.5025F) * (49.0F / 48 * (squares.at<float>(y, x) - level) + 58.5225F));
            }
        }
        const auto count = static_cast<double>(a.total());
        const double error = cv::norm(f.in, f.in2, cv::NORM_L2SQR) / count;
        cv::Mat1d({1, 6},
                  {10 * std::log10(255 * 255 / error), sum / (a.rows - 6) / (a.cols - 6),
                   cv::norm(f.in, f.in2, cv::NORM_INF), error, cv::norm(f.in, f.in2, cv::NORM_L1) / count, count})
            .copyTo(f.out);
    };
}

void corners(const Frames& f) {
    std::vector<cv::Point2f> places;
    std::vector<float> strengths;
    cv::goodFeaturesToTrack(f.in, places, 1000, 0.01, 10, cv::noArray(), strengths);
    cv::Mat1d table;
    for (std::size_t i = 0; i < places.size(); ++i)
        table.push_back(cv::Mat1d({1, 3}, {places[i].x, places[i].y, strengths[i]}));
    table.copyTo(f.out);
}

PeerCase match_template(const std::string& name, const Format& input, int side) {
    return {.name = "match_template " + name,
            .chain = "match_template",
            .input = input,
            .opencv = [](const Frames& f) { cv::matchTemplate(f.in, f.in2, f.out, cv::TM_CCOEFF_NORMED); },
            .tolerance = 1e-4,
            .second_input = input.with_size(side, side)};
}

}  // namespace

std::vector<PeerCase> number_cases() {
    // Sides with large prime factors would take OpenCV's FFT minutes.
    const Format signal = gray_floats.with_size(7680, 4320);
    const auto fft = [](const Frames& f) { cv::dft(f.in, f.out, cv::DFT_COMPLEX_OUTPUT); };
    const auto ifft = [](const Frames& f) { cv::idft(f.in, f.out, cv::DFT_SCALE | cv::DFT_REAL_OUTPUT); };
    const auto to_spectrum = [](cv::Mat& noise) {
        cv::Mat real;
        cv::extractChannel(noise, real, 0);
        cv::dft(real, noise, cv::DFT_COMPLEX_OUTPUT);
    };
    return {{"statistics gray", "statistics", gray, statistics, "OpenCV", 1e-11},
            {"statistics rgb", "statistics", rgb, statistics, "OpenCV", 1e-11},
            {"statistics u16", "statistics", gray16, statistics, "OpenCV", 1e-11},
            {"statistics f32", "statistics", gray_floats, statistics, "OpenCV", 1e-9},
            {"number mean", "number", gray, mean, "OpenCV", 1e-6},
            {"number median u16", "number of=median", gray16},
            {"number median f32", "number of=median", gray_floats},
            {"histogram gray", "histogram", gray, histogram(256), "OpenCV", 0},
            {"histogram rgb", "histogram", rgb, histogram(256), "OpenCV", 0},
            {"histogram u16", "histogram", gray16, histogram(65536), "OpenCV", 0},
            {"histogram f32", "histogram", gray_floats, histogram(1), "OpenCV", 0},
            {"compare", "compare", gray, compare(), "OpenCV's parts", 1e-12},
            // Strengths that are nearly equal may change places.
            {"corners", "corners", gray, corners, "OpenCV", 0, 0.02},
            {"peaks", "peaks level=0.999", gray_floats},
            match_template("16", gray, 16),
            match_template("100", gray, 100),
            match_template("rgb 40", rgb, 40),
            {"fft", "fft", signal, fft, "OpenCV FFT", 1e-7},
            {"ifft", "ifft", signal.with_channels(2).as_data(), ifft, "OpenCV FFT", 1e-5, 0, to_spectrum}};
}

}  // namespace pixelbench
