#include "kernels/codec/jpeg/markers.hpp"
#include "tests/codec/checks.hpp"
#include "tests/support/devices.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

class JpegDecoding : public OnEachDevice {
protected:
    static void expect_decoded(const Example& example) {
        const Bytes file = example.file();
        EXPECT_TRUE(decoded_as_libjpeg(file, decode_on(device(), file))) << example;
    }
};

TEST_P(JpegDecoding, GivesLibjpegsPixelsForDrawnFiles) {
    for (int number = 0; number < (thorough() ? 2800 : 700); ++number) expect_decoded(drawn_example(number));
}

TEST_P(JpegDecoding, TakesEverySmallSize) {
    for (const Sampling sampling : all_samplings) {
        for (int width = 1; width <= 18; ++width) {
            for (const int height : {1, 2, 3, 8, 9, 16, 17})
                expect_decoded({Content::noise, width, height, {sampling}});
        }
    }
}

TEST_P(JpegDecoding, TakesTheLongestSides) {
    expect_decoded({Content::photo, longest_side, 3});
    expect_decoded({Content::photo, 3, longest_side, {Sampling::ycc422}});
}

TEST_P(JpegDecoding, TakesLongFlatStretches) {
    for (const Content content : {Content::flat, Content::flat_above, Content::flat_beside}) {
        for (const Sampling sampling : all_samplings) {
            for (const bool optimised : {false, true}) expect_decoded({content, 1500, 900, {sampling, 85, optimised}});
        }
    }
    expect_decoded({Content::flat_above, 1500, 900, {Sampling::ycc420, 85, true, 700}});
}

// Its stream is all zeros, which read as flat MCUs from any block on; and it is longer than may be decoded in sequence.
TEST_P(JpegDecoding, TakesAHugeFlatPictureWithOptimisedTables) {
    expect_decoded({Content::flat, 4400, 3000, {Sampling::ycc444, 90, true}});
}

// Blocks without an end symbol take many pieces to fall into step, often more than the run-up.
TEST_P(JpegDecoding, JoinsGroupsThatDisagree) {
    for (const Sampling sampling : all_samplings) expect_decoded({Content::noise, 300, 200, {sampling, 100}});
}

TEST_P(JpegDecoding, TakesAStreamOfMoreGroupsThanAGroupHasThreads) {
    const Bytes file = Example{Content::noise, 2600, 2000, {Sampling::grey, 92}}.file();
    ASSERT_GT(file.size(), 256 * 224 * 64);
    EXPECT_TRUE(decoded_as_libjpeg(file, decode_on(device(), file)));
}

// With one pair of tables for all components, nothing in the stream tells which block of the MCU comes next.
TEST_P(JpegDecoding, GivesUpOnALongStreamThatNeverFallsIntoStep) {
    const auto share_tables = [](jpeg_compress_struct& state) {
        for (int i = 1; i < 3; ++i) state.comp_info[i].dc_tbl_no = state.comp_info[i].ac_tbl_no = 0;
    };
    expect_decoded({Content::photo, 400, 300, {.adjust = share_tables}});
    const Example large{Content::photo, 1400, 1000, {.adjust = share_tables}};
    EXPECT_EQ(decode_on(device(), large.file()).refusal, Refusal::did_not_converge);
}

TEST_P(JpegDecoding, TakesUnusualTables) {
    const auto wide_steps = [](jpeg_compress_struct& state) { jpeg_set_quality(&state, 5, FALSE); };
    expect_decoded({Content::photo, 90, 70, {.adjust = wide_steps}});

    const auto three_of_each = [](jpeg_compress_struct& state) {
        std::array<unsigned, 64> steps{};
        steps.fill(3);
        jpeg_add_quant_table(&state, 3, steps.data(), 100, TRUE);
        state.comp_info[2].quant_tbl_no = state.comp_info[2].dc_tbl_no = state.comp_info[2].ac_tbl_no = 3;
    };
    expect_decoded({Content::photo, 90, 70, {.optimised = true, .adjust = three_of_each}});

    const auto doubled = [](jpeg_compress_struct& state) { state.comp_info[0].v_samp_factor = 2; };
    expect_decoded({Content::photo, 90, 70, {.sampling = Sampling::grey, .restart_interval = 5, .adjust = doubled}});
}

TEST_P(JpegDecoding, TakesStandardTablesForMissingOnes) {
    Bytes file = Example{Content::photo, 90, 70}.file();
    file.erase(file.begin() + static_cast<int>(find_segment(file, marker::huffman_tables)),
               file.begin() + static_cast<int>(find_segment(file, marker::start_of_scan)));
    EXPECT_TRUE(decoded_as_libjpeg(file, decode_on(device(), file)));
}

TEST_P(JpegDecoding, TakesFillBytesAndATrailer) {
    Bytes file = Example{Content::photo, 90, 70}.file();
    file.insert(file.end() - 2, 3, std::byte{marker::prefix});
    file.insert(file.begin() + 2, 2, std::byte{marker::prefix});
    file.insert(file.end(), 100, std::byte{0x55});
    EXPECT_TRUE(decoded_as_libjpeg(file, decode_on(device(), file)));
}

TEST_P(JpegDecoding, ReplaysOneRecordingForAnyFileOfItsLayout) {
    DeviceDecoder decoder(device(), {333, 222, Sampling::ycc420}, 200'000);
    for (int number = 0; number < 28; ++number) {
        Example example = drawn_example(number * 3);
        example.width = 333;
        example.height = 222;
        example.settings.sampling = Sampling::ycc420;
        const Bytes file = example.file();
        EXPECT_TRUE(decoded_as_libjpeg(file, decoder.decode(packet_of(file)))) << example;
    }
}

TEST_P(JpegDecoding, RefusesWhatIsNoPacketOfItsRecording) {
    const Example example{Content::photo, 200, 100};
    const Bytes file = example.file();
    DeviceDecoder decoder(device(), example.layout(), 30'000);
    EXPECT_EQ(decoder.decode({}).refusal, Refusal::wrong_packet);
    for (const Example& other :
         {Example{Content::photo, 100, 200}, Example{Content::photo, 200, 100, {Sampling::ycc444}},
          Example{Content::noise, 200, 100, {.quality = 100}}}) {
        EXPECT_EQ(decoder.decode(packet_of(other.file())).refusal, Refusal::wrong_packet) << other;
    }
    EXPECT_TRUE(decoded_as_libjpeg(file, decoder.decode(packet_of(file))));
}

ON_DEVICES(JpegDecoding, "opencl", "cuda");

}  // namespace
}  // namespace pixelbench::kernels::jpeg
