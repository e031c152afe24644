#include <map>

#include "kernels/codec/jpeg/markers.hpp"
#include "tests/codec/checks.hpp"
#include "tests/codec/mutations.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

class JpegDamage : public OnEachDevice {};

TEST_P(JpegDamage, GivesAReasonOrLibjpegsPixels) {
    std::map<Refusal, int> outcomes;
    for (int number = 0; number < (thorough() ? 400 : 100); ++number) {
        const Example example = drawn_example(number);
        const Bytes sound = example.file();
        std::mt19937 random(number);
        for (int attempt = 0; attempt < 15; ++attempt) {
            const Bytes file = mutated(sound, random);
            const Decoded decoded = decode_on(device(), file);
            ++outcomes[decoded.refusal];
            if (decoded.refusal != Refusal::none) continue;
            EXPECT_TRUE(decoded_as_libjpeg(file, decoded)) << example << ", attempt " << attempt;
        }
    }
    EXPECT_GT(outcomes[Refusal::none], 100);
    EXPECT_GT(outcomes[Refusal::damaged], 100);
    EXPECT_GT(outcomes[Refusal::out_of_range], 0);
}

// The sound file leaves a whole index behind, which must not vouch for the next one.
TEST_P(JpegDamage, IsFoundAfterASoundFile) {
    const Example example{Content::photo, 500, 375};
    const Bytes sound = example.file();
    DeviceDecoder decoder(device(), example.layout(), 2 * sound.size());
    for (const int change : {-20'000, -1, 1, 20'000}) {
        EXPECT_TRUE(decoded_as_libjpeg(sound, decoder.decode(packet_of(sound))));
        Bytes file(sound.begin(), sound.end() - 2);
        file.resize(static_cast<int>(file.size()) + change, std::byte{0x2a});
        file.insert(file.end(), sound.end() - 2, sound.end());
        EXPECT_EQ(decoder.decode(packet_of(file)).refusal, Refusal::damaged) << change;
    }
}

TEST_P(JpegDamage, InAStreamOfOneRepeatedByteIsRefused) {
    const Bytes sound = Example{Content::photo, 500, 375}.file();
    for (const int byte : {0x00, 0x28, 0x55, 0xa2, 0xfe}) {
        Bytes file = sound;
        std::fill(file.end() - 2 - std::ssize(stream_of(sound)), file.end() - 2, static_cast<std::byte>(byte));
        EXPECT_NE(decode_on(device(), file).refusal, Refusal::none) << byte;
    }
}

TEST_P(JpegDamage, ToTheStepsIsOutOfRangeOrExact) {
    for (const Content content : {Content::noise, Content::photo, Content::periodic}) {
        const Bytes sound = Example{content, 32, 32, {Sampling::grey, 100}}.file();
        const auto steps = static_cast<int>(find_segment(sound, marker::quantisation_tables)) + 5;
        Decoded decoded;
        for (int step = 0; step < 256; step += 1 + step / 4) {
            Bytes file = sound;
            std::fill_n(file.begin() + steps, 64, static_cast<std::byte>(step));
            decoded = decode_on(device(), file);
            if (step > 2 && decoded.refusal == Refusal::out_of_range) continue;
            EXPECT_TRUE(decoded_as_libjpeg(file, decoded)) << name_of(content) << ", step " << step;
        }
        EXPECT_EQ(decoded.refusal, Refusal::out_of_range) << name_of(content);
    }
}

ON_DEVICES(JpegDamage, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench::kernels::jpeg
