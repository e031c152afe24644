#include "core/error.hpp"
#include "tests/codec/checks.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

constexpr std::array written_samplings{Sampling::grey, Sampling::ycc444, Sampling::ycc420};

class JpegEncoding : public OnEachDevice {
protected:
    /// With just the capacity that it needs.
    static void expect_encoded(const Example& example) {
        const EncodeSettings settings{example.settings.quality, example.settings.sampling};
        const Pixels pixels = example.pixels();
        const Bytes expected = stream_of(libjpeg_encode(pixels, {settings.sampling, settings.quality}));
        EXPECT_LE(expected.size(), stream_bound(example.layout())) << example;
        EXPECT_TRUE(same_elements(expected, encode_on(device(), pixels, settings, expected.size()).value_or(Bytes{})))
            << example;
    }
};

TEST_P(JpegEncoding, GivesLibjpegsBytesForDrawnPictures) {
    for (int number = 0; number < (thorough() ? 2100 : 600); ++number) {
        Example example = drawn_example(number);
        example.settings.sampling = written_samplings[number % 3];
        expect_encoded(example);
    }
}

TEST_P(JpegEncoding, TakesEverySmallSize) {
    for (const Sampling sampling : written_samplings) {
        for (int width = 1; width <= 18; ++width) {
            for (const int height : {1, 2, 3, 8, 9, 10, 16, 17}) {
                expect_encoded({Content::noise, width, height, {sampling}});
            }
        }
    }
}

TEST_P(JpegEncoding, TakesTheLongestSides) {
    expect_encoded({Content::photo, longest_side, 3});
    expect_encoded({Content::photo, 3, longest_side, {Sampling::ycc444}});
}

TEST_P(JpegEncoding, TakesTheLargestCoefficients) {
    for (const Sampling sampling : written_samplings) {
        expect_encoded({Content::extremes, 200, 150, {sampling, 100}});
        for (unsigned seed = 0; seed < 12; ++seed) expect_encoded({Content::periodic, 64, 48, {sampling, 100}, seed});
    }
}

// These share a pool, and the last has more chunks than there are groups to join them.
TEST_P(JpegEncoding, TakesLargePictures) {
    expect_encoded({Content::photo, 1601, 1203, {Sampling::grey}});
    expect_encoded({Content::flat, 1601, 1203, {Sampling::ycc420}});
    expect_encoded({Content::flat_above, 2403, 1801, {Sampling::ycc444}});
}

TEST_P(JpegEncoding, WritesNothingIfTheCapacityIsTooSmall) {
    for (const Example& example : {Example{Content::photo, 100, 80}, Example{Content::photo, 1200, 900}}) {
        const std::size_t needed = stream_of(example.file()).size();
        const Pixels pixels = example.pixels();
        for (const std::size_t capacity : {std::size_t{0}, needed / 2, needed - 1}) {
            EXPECT_FALSE(encode_on(device(), pixels, {}, capacity)) << example << ", capacity " << capacity;
        }
        EXPECT_EQ(encode_on(device(), pixels, {}, 3 * needed).value_or(Bytes{}).size(), needed) << example;
    }
}

TEST_P(JpegEncoding, RefusesSettingsThatDoNotFit) {
    const Pixels colour = Example{Content::photo, 8, 8}.pixels();
    for (const EncodeSettings settings : {EncodeSettings{0}, EncodeSettings{101}, EncodeSettings{90, Sampling::grey},
                                          EncodeSettings{90, Sampling::ycc422}}) {
        EXPECT_THROW(encode_on(device(), colour, settings, 1000), UsageError);
    }
}

ON_DEVICES(JpegEncoding, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench::kernels::jpeg
