#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/files/bytes.hpp"
#include "core/files/decoder.hpp"
#include "core/files/exif.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/tiff/description.hpp"
#include "core/files/tiff/pixels.hpp"
#include "core/files/turn.hpp"

namespace pixelbench {
namespace {

/// Tags that matter to someone, and that no output takes over.
constexpr auto foreign_tags = std::to_array<std::pair<std::uint64_t, std::string_view>>({
    {TIFFTAG_RICHTIFFIPTC, "IPTC fields"},
    {33550, "georeferencing"},
    {34264, "georeferencing"},
    {34735, "georeferencing"},
    {37724, "Photoshop layers"},
    {50839, "ImageJ labels and overlays"},
});

struct Directory {
    std::uint64_t position = 0;
    /// Among all of the file's.
    int number = 0;
};

/// The chain of directories. libtiff would follow it from its start for each page.
struct Chain {
    explicit Chain(const Input& input) : big_endian(input.start().starts_with('M')) {
        is_big = number_at(input.start(), 2, 2, big_endian) == TIFF_VERSION_BIG;
        const std::size_t word = is_big ? 8 : 4;
        const std::size_t count_bytes = is_big ? 8 : 2;
        const std::size_t entry_bytes = 4 + 2 * word;
        std::set<std::uint64_t> seen;
        for (std::uint64_t position = number_at(input.start(), word, word, big_endian); position != 0;) {
            const std::uint64_t count = number_at(input.part(position, count_bytes), 0, count_bytes, big_endian);
            const std::string entries =
                count > 0xffff ? "" : input.part(position + count_bytes, count * entry_bytes + word);
            breaks_off =
                count == 0 || entries.size() < count * entry_bytes || count > 0xffff || !seen.insert(position).second;
            if (breaks_off) break;
            take({position, static_cast<int>(seen.size()) - 1}, entries, entry_bytes, word);
            position = number_at(entries, count * entry_bytes, word, big_endian);
        }
        if (seen.empty()) throw damaged_file("TIFF", "its directory is missing");
    }

    void take(Directory directory, std::string_view entries, std::size_t entry_bytes, std::size_t word) {
        bool is_page = true;
        for (std::size_t entry = 0; entry + entry_bytes <= entries.size(); entry += entry_bytes) {
            const std::uint64_t tag = number_at(entries, entry, 2, big_endian);
            if (directory.number == 0) first_tags.insert(tag);
            if (tag != TIFFTAG_SUBFILETYPE) continue;
            const std::size_t size = number_at(entries, entry + 2, 2, big_endian) == TIFF_SHORT ? 2 : 4;
            is_page =
                (number_at(entries, entry + 4 + word, size, big_endian) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
        }
        (is_page ? pages : previews).push_back(directory);
    }

    bool big_endian;
    bool is_big = false;
    bool breaks_off = false;
    std::vector<Directory> pages;
    /// Thumbnails, the levels of a pyramid, and masks.
    std::vector<Directory> previews;
    std::set<std::uint64_t> first_tags;
};

Resolution stated_resolution(const Tiff& tiff) {
    const int unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    Resolution stated{tiff.field<float>(TIFFTAG_XRESOLUTION), tiff.field<float>(TIFFTAG_YRESOLUTION)};
    if (unit != RESUNIT_NONE) stated.unit = unit == RESUNIT_CENTIMETER ? "cm" : "inch";
    return stated.is_known() ? stated : Resolution{};
}

class TiffDecoder : public Decoder {
public:
    explicit TiffDecoder(const Input& input) : input_(input), chain_(input), description_("") {
        if (chain_.pages.empty()) {
            chain_.pages = {chain_.previews.front()};
            notes_.emplace_back("it lists only a preview or a mask, as a camera's raw file does, and that was taken");
        }
        const Tiff first(input, chain_.pages.front().position);
        description_ = StackDescription(first.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""));
        count_pages(first);
        shared_ = {first.blob(TIFFTAG_ICCPROFILE), exif_of_tiff(input.whole()), first.blob(TIFFTAG_XMLPACKET)};
        shared_.axes = description_.axes;
        if (!description_.rest.empty()) shared_.keepsakes.push_back({description_.rest});
        for (const auto& [tag, name] : foreign_tags) {
            if (chain_.first_tags.contains(tag)) shared_.keepsakes.push_back({std::string(name)});
        }
        if (chain_.is_big && chain_.first_tags.contains(TIFFTAG_EXIFIFD)) shared_.keepsakes.push_back({"EXIF"});
    }

    [[nodiscard]] int pages() const override { return pages_; }

    ImageFile read(int page, const ImageAllocator& allocate) override {
        const Directory directory = chain_.pages[page_bytes_ > 0 ? 0 : page];
        Tiff tiff(input_, directory.position);
        ImageFile file{.metadata = shared_, .notes = notes_};
        if (const std::string own = tiff.blob(TIFFTAG_ICCPROFILE); !own.empty()) file.metadata.color_profile = own;
        file.metadata.resolution = description_.resolution(stated_resolution(tiff));
        tiff.shift_by(page * page_bytes_);
        const int stated = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, 1);
        decode_upright(file, stated >= 1 && stated <= 8 ? stated : 1, allocate, [&](const ImageAllocator& into) {
            if (!needs_libvips(tiff)) return tiff_pixels(tiff, file, into);
            const vips::VImage image =
                vips::VImage::tiffload_source(input_.source(), load_options()->set("page", directory.number));
            return pixels_of(in_our_terms(image, file), into);
        });
        file.notes.insert(file.notes.end(), tiff.warnings().begin(), tiff.warnings().end());
        return file;
    }

private:
    /// It has a codec of its own for JPEG 2000, and knows logarithmic colour.
    static bool needs_libvips(const Tiff& tiff) {
        return TIFFIsCODECConfigured(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)) == 0 ||
               tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_LOGLUV;
    }

    /// Beyond 4 GB ImageJ writes one directory, and the other pages' pixels after those of the first.
    void count_pages(const Tiff& first) {
        pages_ = static_cast<int>(chain_.pages.size());
        const bool is_plain = first.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE &&
                              TIFFIsTiled(first.get()) == 0;
        if (pages_ == 1 && description_.images > 1 && is_plain) {
            for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(first.get()); ++strip)
                page_bytes_ += TIFFGetStrileByteCount(first.get(), strip);
        }
        if (page_bytes_ > 0) {
            const std::uint64_t start = std::min<std::uint64_t>(TIFFGetStrileOffset(first.get(), 0), input_.size());
            pages_ = static_cast<int>(
                std::clamp<std::uint64_t>((input_.size() - start) / page_bytes_, 1, description_.images));
        }
        if (pages_ < description_.images) {
            notes_.push_back(
                fmt::format("it should have {} pages, and has {}: it may be cut off", description_.images, pages_));
        } else if (chain_.breaks_off && page_bytes_ == 0) {
            notes_.push_back(fmt::format("its list of pages breaks off after {}: it may be cut off", pages_));
        }
    }

    const Input& input_;
    Chain chain_;
    StackDescription description_;
    int pages_ = 1;
    /// From one page's pixels to the next, where they share a directory; else 0.
    std::uint64_t page_bytes_ = 0;
    ImageMetadata shared_;
    std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<Decoder> open_tiff(const Input& input) {
    return std::make_unique<TiffDecoder>(input);
}

}  // namespace pixelbench
