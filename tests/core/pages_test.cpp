#include <sys/stat.h>

#include <thread>

#include "core/files/png/chunks.hpp"
#include "tests/core/image_files.hpp"

namespace pixelbench {
namespace {

using namespace std::string_literals;

class Pages : public ImageFiles {
protected:
    static Image page(int number) { return noise_image({7, 5, 1, PixelType::u16}, number); }

    static std::string pixels_chunk(const Image& image) {
        const std::string file = encode_image(image, ".png");
        const std::size_t type = file.find("IDAT");
        return file.substr(type + 4, big_endian_at(file, type - 4, 4));
    }
};

TEST_F(Pages, AStackAppearsWithItsLastPageAndComesBack) {
    const ImageMetadata metadata{.resolution = {4, 2, "um"}, .axes = {2, 3, 1, 0.5}};
    for (const std::string name : {"a.npy", "a.tif"}) {
        StackWriter writer(scratch / name, 6, {.compression = Compression::deflate});
        for (int number = 0; number < 6; ++number) {
            EXPECT_FALSE(scratch.names().contains(name));
            writer.add(page(number), metadata);
        }
        const PageReader reader(scratch / name);
        ASSERT_EQ(reader.count(), 6);
        for (const int number : {5, 0, 3}) EXPECT_EQ(samples_of(reader.read(number).image), samples_of(page(number)));
        EXPECT_THAT(failure_of([&] { static_cast<void>(reader.read(6)); }), HasSubstr(name + "': it has no page 6"));
    }
    EXPECT_THAT(scratch.read("a.npy"), HasSubstr("(6, 5, 7)"));
    const ImageFile last = PageReader(scratch / "a.tif").read(5);
    EXPECT_EQ(last.metadata.resolution, metadata.resolution);
    EXPECT_EQ(last.metadata.axes, metadata.axes);
    EXPECT_EQ(VImage::tiffload((scratch / "a.tif").c_str(), VImage::option()->set("page", 4))(6, 4)[0],
              page(4).at(6, 4, 0));
}

TEST_F(Pages, AStackThatIsNotFinishedLeavesTheOldFile) {
    scratch.write("a.npy", "old");
    {
        StackWriter writer(scratch / "a.npy", 2, {});
        writer.add(page(0), {});
        EXPECT_THAT(failure_of([&] { writer.add(noise_image({3, 3, 1}), {}); }), HasSubstr("must be alike"));
        StackWriter(scratch / "b.tif", 2, {}).add(page(0), {});
    }
    EXPECT_THAT(scratch.names(), ElementsAre("a.npy"));
    EXPECT_EQ(scratch.read("a.npy"), "old");
    EXPECT_THAT(failure_of([&] { StackWriter(scratch / "a.png", 2, {}); }), HasSubstr("one of: .tif, .tiff, .npy"));
}

TEST_F(Pages, APipeIsReadAsAFileIs) {
    const std::string path = scratch / "pipe";
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    for (const std::string ending : {".tif", ".png", ".npy"}) {
        const std::jthread writer([&] { write_file(path, encode_image(page(1), ending)); });
        const ImageFile file = read_image(path);
        EXPECT_EQ(samples_of(file.image), samples_of(page(1))) << ending;
        EXPECT_THAT(file.notes, IsEmpty()) << ending;
    }
}

TEST_F(Pages, AnimationsGiveTheirFramesInAnyOrder) {
    VImage frames = foreign(row_of(1, PixelType::u8, {0, 80, 160, 240}))
                        .rot90()
                        .zoom(4, 4)
                        .colourspace(VIPS_INTERPRETATION_sRGB)
                        .copy();
    frames.set(VIPS_META_PAGE_HEIGHT, 4);
    for (const std::string name : {"a.gif", "a.webp"}) {
        saved_by_libvips(frames, name, name == "a.webp" ? "[lossless]" : "");
        const PageReader reader(scratch / name);
        ASSERT_EQ(reader.count(), 4) << name;
        for (const int number : {2, 1, 3, 1, 0}) EXPECT_EQ(reader.read(number).image.at(3, 3, 0), 80 * number) << name;
    }
}

TEST_F(Pages, ApngFramesAreLaidOnEachOther) {
    int sequence = 0;
    const auto control = [&](int width, int left, char disposal, char blends) {
        return make_chunk("fcTL", big_endian(sequence++, 4) + big_endian(width, 4) + big_endian(1, 4) +
                                      big_endian(left, 4) + big_endian(0, 8) + disposal + blends);
    };
    const auto dot = [&](double level, double alpha) {
        return make_chunk("fdAT", big_endian(sequence++, 4) + pixels_chunk(row_of(2, PixelType::u8, {level, alpha})));
    };
    std::string file = encode_image(row_of(2, PixelType::u8, {10, 255, 20, 255}), ".png");
    file.insert(33, make_chunk("acTL", big_endian(4, 4) + big_endian(0, 4)) + control(2, 0, 0, 0));
    const auto append = [&](const std::string& chunk) { file.insert(file.size() - 12, chunk); };
    // It is blended and then undone; the next is put in place and then cleared.
    append(control(1, 1, 2, 1));
    append(dot(220, 51));
    append(control(1, 0, 1, 0));
    append(dot(99, 7));
    append(control(1, 1, 0, 1));
    append(dot(5, 0));
    EXPECT_THAT(decode_image(file, "").notes, ElementsAre(HasSubstr("it has 4 pages")));
    const PageReader reader(file, "");
    EXPECT_THAT(samples_of(reader.read(3).image), ElementsAre(0, 0, 20, 255));
    EXPECT_THAT(samples_of(reader.read(1).image), ElementsAre(10, 255, 60, 255));
    EXPECT_THAT(samples_of(reader.read(2).image), ElementsAre(99, 7, 20, 255));
}

TEST_F(Pages, AnMposViewsArePagesAndAGainMapIsNot) {
    const auto with_second = [](const Image& second, std::uint32_t kind) {
        const std::string first = encode_image(row_of(1, PixelType::u8, {10, 10}), ".jpg");
        const std::string other = encode_image(second, ".jpg");
        constexpr std::size_t index_bytes = 58;
        const std::string index = "MM\0*\0\0\0\x08\0\1\xb0\2\0\7\0\0\0\x20\0\0\0\x1a\0\0\0\0"s + std::string(16, '\0') +
                                  big_endian(kind, 4) + big_endian(other.size(), 4) +
                                  big_endian(index_bytes + first.size() - 2, 4) + big_endian(0, 4);
        return "\xff\xd8\xff\xe2" + big_endian(index_bytes + 6, 2) + "MPF\0"s + index + first.substr(2) + other;
    };
    const std::string stereo = with_second(row_of(1, PixelType::u8, {200, 200}), 0x020002);
    EXPECT_THAT(samples_of(PageReader(stereo, "").read(1).image), ElementsAre(200, 200));
    EXPECT_THAT(read_image(scratch.write("a.mpo", stereo)).notes, ElementsAre(HasSubstr("it has 2 pages")));
    EXPECT_THAT(decode_image(stereo.substr(0, stereo.rfind("\xff\xd8")), "").notes,
                ElementsAre(HasSubstr("does not hold")));

    const Image small = row_of(1, PixelType::u8, {200});
    EXPECT_THAT(decode_image(with_second(small, 0x010001), "").metadata.keepsakes, IsEmpty());
    const ImageFile phone = decode_image(with_second(small, 0), "");
    EXPECT_EQ(phone.pages, 1);
    through("a.jpg", phone.image, phone.metadata);
    EXPECT_THAT(notes, ElementsAre(HasSubstr("gain or depth map")));
}

}  // namespace
}  // namespace pixelbench
