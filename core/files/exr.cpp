// OpenEXR through libvips, which gives RGBA at half precision whatever the file holds.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/files/bytes.hpp"
#include "core/files/color.hpp"
#include "core/files/decoder.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/samples.hpp"

namespace pixelbench {
namespace {

using vips::VImage;

/// Takes it off the front, with the NUL that ends it.
std::string_view take_name(std::string_view& rest) {
    const std::string_view name = rest.substr(0, rest.find('\0'));
    rest = part_of(rest, name.size() + 1);
    return name;
}

/// By name, those of the file's first part.
std::map<std::string_view, std::string_view> attributes_of(std::string_view file) {
    std::map<std::string_view, std::string_view> attributes;
    std::string_view rest = part_of(file, 8);
    for (std::string_view name = take_name(rest); !name.empty(); name = take_name(rest)) {
        take_name(rest);
        const std::size_t size = little_endian_at(rest, 0, 4);
        attributes[name] = part_of(rest, 4, size);
        rest = part_of(rest, 4 + size);
    }
    return attributes;
}

struct Channels {
    explicit Channels(std::string_view list) {
        constexpr std::array<std::string_view, 5> color_names{"R", "G", "B", "RY", "BY"};
        constexpr std::uint64_t half = 1;
        for (std::string_view name = take_name(list); !name.empty(); name = take_name(list)) {
            const bool is_color = std::ranges::count(color_names, name) > 0;
            color = color || is_color;
            gray = gray || name == "Y";
            alpha = alpha || name == "A";
            if (!is_color && name != "Y" && name != "A") {
                others.push_back(name);
            } else if (little_endian_at(list, 0, 4) != half) {
                deeper_than_half = true;
            }
            list = part_of(list, 16);
        }
    }

    bool color = false;
    bool gray = false;
    bool alpha = false;
    bool deeper_than_half = false;
    std::vector<std::string_view> others;
};

/// The file lists red, green, blue and white.
Primaries primaries_of(std::string_view chromaticities) {
    Primaries primaries = srgb_primaries;
    for (std::size_t index = 0; index < primaries.size() && !chromaticities.empty(); ++index) {
        const auto bits = static_cast<std::uint32_t>(little_endian_at(chromaticities, 4 * index, 4));
        primaries[(index + 2) % primaries.size()] = std::bit_cast<float>(bits);
    }
    return primaries;
}

class ExrDecoder : public Decoder {
public:
    explicit ExrDecoder(const Input& input) : input_(input) {
        require_operation("openexrload", "OpenEXR");
        if (input.path().empty()) throw Error("OpenEXR is read only from an ordinary file");
    }

    ImageFile read(int /*page*/, const ImageAllocator& allocate) override {
        VImage image = VImage::openexrload(input_.path().c_str(), load_options());
        auto attributes = attributes_of(input_.whole());
        const Channels channels(attributes["channels"]);
        const std::string others = fmt::to_string(fmt::join(channels.others, ", "));
        if (!channels.color && !channels.gray)
            throw Error(fmt::format("it has none of the channels R, G, B and Y, and others are not read ({})", others));
        const VImage color = image.extract_band(0, VImage::option()->set("n", channels.color ? 3 : 1));
        // Before 8.15, libvips gives an opaque alpha as 255.
        const double opaque = vips_version(0) == 8 && vips_version(1) < 15 ? 255 : 1;
        image = channels.alpha ? color.bandjoin(image[3] / opaque) : color;
        ImageFile file = file_of(image, allocate);
        if (channels.alpha) straighten_alpha(file.image);
        file.metadata.color_profile = make_profile(!channels.color, 1, primaries_of(attributes["chromaticities"]));

        constexpr std::uint64_t multipart = 0x1000;
        const auto note_if = [&](bool is_so, const std::string& note) {
            if (is_so) file.notes.push_back(note);
        };
        note_if(channels.deeper_than_half, "its 32-bit samples were read at half precision: 11 bits, and up to 65504");
        note_if(!others.empty(), fmt::format("its other channels are not read ({})", others));
        note_if((little_endian_at(input_.start(), 4, 4) & multipart) != 0, "only the first of its parts is read");
        note_if(attributes["dataWindow"] != attributes["displayWindow"],
                "its data window was taken, which is not its display window");
        return file;
    }

private:
    const Input& input_;
};

}  // namespace

std::unique_ptr<Decoder> open_exr(const Input& input) {
    return std::make_unique<ExrDecoder>(input);
}

}  // namespace pixelbench
