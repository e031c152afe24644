// Holds every operation of the catalogue, on every device present, to its float64 reference and to the CPU's bits.
#include <fmt/core.h>
#include <hwy/targets.h>

#include "core/graph/chain.hpp"
#include "tests/kernels/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/nvrtc_device.hpp"

namespace pixelbench {
namespace {

const std::array<std::string, 5> border_names{"reflect101", "constant", "wrap", "reflect", "replicate"};

/// One pixel; smaller than most windows; odd; prime; even; and wide and tall enough for several tiles.
constexpr std::array<std::array<int, 2>, 7> trial_sizes{
    {{1, 1}, {2, 3}, {15, 9}, {37, 41}, {64, 18}, {263, 7}, {5, 139}}};

struct Sample {
    std::string chain;
    Pipeline pipeline;
    Images sources;
    Pictures pictures;
    Format first;

    [[nodiscard]] Arguments arguments(const Operation& operation) const {
        return {operation.parameters, pipeline.find(operation.name)->params};
    }
};

/// Noise with some black, white and fully transparent samples, which plain noise would hardly ever hold.
Image test_image(const Format& format, std::uint64_t seed) {
    const Image image = noise_image(format, seed);
    for (int i = 3; i < format.pixels() && format.type != PixelType::u32; i += 7) {
        image.set(i % format.width, i / format.width, i / 7 % format.channels,
                  i % 3 == 0 ? full_scale(format.type) : 0);
    }
    return image;
}

/// Each format is a kernel to compile. The first case gets every type and every channel count, the others one format
/// each, in turn.
std::vector<Format> formats_for(std::size_t case_number, bool all) {
    std::vector<Format> formats;
    for (std::size_t i = 0; i < 12; ++i) {
        const bool chosen = case_number == 0 ? i < 4 : i == (case_number * 5 + 1) % 12;
        if (all || chosen) formats.push_back({0, 0, static_cast<int>(i % 4) + 1, static_cast<PixelType>(i % 3)});
    }
    return formats;
}

/// Those whose last channel is no alpha.
std::vector<Format> data_formats_for(std::size_t case_number, bool all) {
    std::vector<Format> formats{Format{0, 0, 4}.as_data(), Format{0, 0, 4, PixelType::f32}.as_data(),
                                Format{0, 0, 2, static_cast<PixelType>((case_number + 1) % 3)}.as_data()};
    if (!all) formats.resize(case_number == 0 ? 1 : 0);
    return formats;
}

/// For compilers and simulators that are slow: the same kernels, but each on one size and border, in turn.
bool brief() {
    return std::getenv("PIXELBENCH_BRIEF") != nullptr;
}

void for_each_sample(const Operation& operation, const Reference& reference, bool all,
                     const std::function<void(const Sample&)>& visit) {
    const bool has_border = std::ranges::any_of(operation.parameters, [](const Parameter& parameter) {
        return parameter.name == "border" && std::ranges::count(parameter.choices, border_names.front()) > 0;
    });
    for (std::size_t turn = 0; turn < 2 * reference.cases.size(); ++turn) {
        const std::size_t number = turn / 2;
        const bool data = turn % 2 == 1;
        const std::vector<Format> formats = data ? data_formats_for(number, all) : formats_for(number, all);
        for (std::size_t i = 0; i < formats.size() * trial_sizes.size() * (has_border ? border_names.size() : 1); ++i) {
            const auto [width, height] = trial_sizes.at(i / formats.size() % trial_sizes.size());
            const std::string& border = border_names.at(i / formats.size() / trial_sizes.size());
            // Wrapping is the one border that takes a kernel of its own.
            if (border == "wrap" && !all && (number > 1 || data || i % formats.size() != 2 % formats.size())) continue;
            if (brief() && !all) {
                const std::size_t kernel = turn + number + i % formats.size();
                const bool has_its_turn =
                    border == "wrap" || !has_border || border == border_names.at((kernel % 4 + 3) % 5);
                if (!has_its_turn || i / formats.size() % trial_sizes.size() != 2 + kernel % 5) continue;
            }
            Sample sample{.chain = fmt::format("{} {}{}", operation.name, reference.cases[number],
                                               has_border ? " border=" + border : ""),
                          .first = formats[i % formats.size()].with_size(width, height)};
            sample.pipeline = parse_chain(sample.chain, test_engine().catalogue);
            const std::vector<Format> inputs =
                reference.inputs ? reference.inputs(sample.first)
                                 : std::vector(operation.ports.size() - operation.optional_ports, sample.first);
            std::vector<std::string> wired;
            for (const Format& format : inputs) {
                const std::string id = wired.empty() ? "in" : fmt::format("in{}", wired.size() + 1);
                if (sample.pipeline.find(id) == nullptr) sample.pipeline.nodes.push_back({id, "input"});
                const Image& image = sample.sources[id] = test_image(format, i + 100 * wired.size());
                if (reference.prepare) reference.prepare(image, wired.size());
                sample.pictures.emplace_back(image);
                wired.push_back(id);
            }
            if (inputs.empty()) continue;
            sample.pipeline.find(operation.name)->inputs = wired;
            SCOPED_TRACE(sample.chain + " on " + describe(sample.first));
            visit(sample);
            if (testing::Test::HasFailure()) return;
        }
    }
}

double value_range(const Picture& picture) {
    double range = full_scale(picture.format.type);
    for (const double sample : picture.samples) range = std::max(range, std::abs(sample));
    return range;
}

void expect_close(const Operation& operation, const Reference& reference, const Picture& expected, const Image& image) {
    ASSERT_EQ(describe(image.format()), describe(expected.format));
    const Picture actual(image);
    const bool is_float = expected.format.type == PixelType::f32;
    const double tolerance = is_float ? operation.float_tolerance * value_range(expected) : operation.level_tolerance;
    const double top = full_scale(expected.format.type);
    double bias = 0;
    for (std::size_t i = 0; i < actual.samples.size(); ++i) {
        const double defined = is_float ? expected.samples[i] : std::clamp(expected.samples[i], 0.0, top);
        const std::size_t pixel = i / expected.format.channels;
        const std::size_t alpha = (pixel + 1) * expected.format.channels - 1;
        const bool weighted = reference.error_by_opacity && expected.format.has_alpha() && i != alpha;
        const double opacity = weighted ? std::clamp(expected.samples[alpha] / top, 1e-9, 1.0) : 1;
        ASSERT_NEAR(actual.samples[i], defined, tolerance / opacity)
            << "at " << pixel % expected.format.width << ", " << pixel / expected.format.width << ", channel "
            << i % expected.format.channels;
        bias += actual.samples[i] - std::floor(defined + 0.5);
    }
    // One level of tolerance would let truncation pass for rounding.
    if (!is_float && operation.exact && actual.samples.size() > 1000) {
        EXPECT_LT(std::abs(bias) / static_cast<double>(actual.samples.size()), 0.2);
    }
}

void expect_close(const Operation& operation, const Table& expected, const Table& actual) {
    ASSERT_TRUE(actual.columns == expected.columns);
    ASSERT_EQ(actual.rows(), expected.rows());
    for (std::size_t i = 0; i < actual.cells.size(); ++i) {
        const double defined = expected.cells[i];
        if (defined == actual.cells[i] || (std::isnan(defined) && std::isnan(actual.cells[i]))) continue;
        ASSERT_NEAR(actual.cells[i], defined, operation.float_tolerance * std::max(1.0, std::abs(defined)))
            << "in row " << i / actual.columns.size() << ", " << actual.columns[i % actual.columns.size()].name;
    }
}

/// Holds a result to what the reference says of the sample, which is worked out once.
std::function<void(const Image&)> judge_for(const Operation& operation, const Reference& reference,
                                            const Sample& sample) {
    const Arguments arguments = sample.arguments(operation);
    if (reference.tabulate) {
        return [&operation, expected = reference.tabulate(arguments, sample.pictures)](const Image& result) {
            expect_close(operation, expected, table_of(result));
        };
    }
    return [&operation, &reference, expected = reference.define(arguments, sample.pictures)](const Image& result) {
        expect_close(operation, reference, expected, result);
    };
}

/// A table counts as an integer image, so an exact operation gives the same cells everywhere.
bool must_match(const Operation& operation, const Image& result) {
    return operation.exact && result.format().type != PixelType::f32;
}

Image run_on(const std::string& device, const Sample& sample) {
    return run_poisoned(sample.pipeline, sample.sources, {.device = device, .transfer = Transfer::async}).at("out");
}

class Conformance : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        const auto references = all_references();
        ASSERT_TRUE(references.contains(GetParam())) << "the operation's folder has no reference.cpp";
        reference = references.at(GetParam());
    }

    void check_device(const std::string& device) {
        require_device(device);
        if (IsSkipped() || HasFailure()) return;
        for_each_sample(operation, reference, thorough(), [&](const Sample& sample) {
            const Image image = run_on(device, sample);
            judge_for(operation, reference, sample)(image);
            if (must_match(operation, image)) {
                EXPECT_TRUE(same_pixels(run_on("cpu", sample), image));
            }
        });
    }

    /// Only code that users write may do without.
    [[nodiscard]] bool has_cpu_body() const {
        return std::ranges::count(operation.parameters, Parameter::Kind::code, &Parameter::kind) == 0;
    }

    const Operation& operation = test_engine().catalogue.at(GetParam());
    Reference reference;
};

TEST_P(Conformance, ReferenceAgreesWithOpenCv) {
    if (!reference.opencv) GTEST_SKIP() << "OpenCV has no such operation";
    int compared = 0;
    for_each_sample(operation, reference, true, [&](const Sample& sample) {
        if (sample.first.channels % 2 == 0 || sample.first.pixels() > 1200) return;
        Mats inputs;
        for (const Picture& picture : sample.pictures) inputs.push_back(to_mat(picture));
        cv::Mat theirs = reference.opencv(sample.arguments(operation), inputs, sample.first);
        if (theirs.empty()) return;
        theirs.convertTo(theirs, CV_64F);
        const Picture ours = reference.define(sample.arguments(operation), sample.pictures);
        EXPECT_LE(cv::norm(to_mat(ours), theirs, cv::NORM_INF), reference.opencv_tolerance * value_range(ours));
        ++compared;
    });
    EXPECT_GT(compared, 0);
}

TEST_P(Conformance, Cpu) {
    if (!has_cpu_body()) GTEST_SKIP() << "the operation has no CPU body";
    for_each_sample(operation, reference, true, [&](const Sample& sample) {
        const auto judge = judge_for(operation, reference, sample);
        const Image best = run_on("cpu", sample);
        judge(best);
        const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
        for (std::size_t i = 1; i < targets.size() && sample.first.pixels() < 1600; ++i) {
            SCOPED_TRACE(hwy::TargetName(targets[i]));
            hwy::SetSupportedTargetsForTest(targets[i]);
            const Image image = run_on("cpu", sample);
            hwy::SetSupportedTargetsForTest(0);
            if (must_match(operation, image)) {
                EXPECT_TRUE(same_pixels(best, image));
            } else {
                judge(image);
            }
        }
    });
}

TEST_P(Conformance, OpenCl) {
    check_device("opencl");
}

TEST_P(Conformance, Cuda) {
    check_device("cuda");
}

TEST_P(Conformance, CompilesUnderNvrtc) {
    Engine engine{test_engine().catalogue, DeviceList({nvrtc_backend()})};
    for (const UnavailableBackend& backend : engine.devices.unavailable()) {
        ASSERT_FALSE(is_required("nvrtc")) << backend.reason;
        GTEST_SKIP() << backend.reason;
    }
    for_each_sample(operation, reference, false, [&](const Sample& sample) {
        const Configuration configuration{.device = "cuda"};
        if (sample.first.width != 37 && !brief()) return;
        EXPECT_NO_THROW(Job(engine.devices,
                            make_plan(engine, sample.pipeline, formats_of(sample.sources), configuration),
                            configuration));
    });
}

std::vector<std::string> operation_names() {
    std::vector<std::string> names;
    for (const Operation& operation : test_engine().catalogue.operations()) {
        if (operation.lower) names.push_back(operation.name);
    }
    return names;
}

INSTANTIATE_TEST_SUITE_P(Operation, Conformance, testing::ValuesIn(operation_names()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace pixelbench
