#include <algorithm>

#include "core/files/decoder.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/samples.hpp"
#include "core/text.hpp"

namespace pixelbench {
namespace {

using namespace std::string_view_literals;
using vips::VImage;

/// libvips fills what a file lacks with zeros. Returns whether another image follows.
bool check_is_whole(std::string_view rest, const VImage& header) {
    const char kind = rest[1];
    const auto skip_to = [&](std::size_t position) { rest.remove_prefix(std::min(position, rest.size())); };
    const auto skip_words = [&](std::size_t count) {
        while (count > 0) {
            skip_to(rest.find_first_not_of(white_space));
            if (rest.empty()) return false;
            const bool comment = rest.front() == '#';
            skip_to(rest.find_first_of(comment ? "\n"sv : " \t\r\n#"sv));
            if (!comment) --count;
        }
        return true;
    };
    skip_words(kind == '1' || kind == '4' ? 3 : 4);
    const std::size_t rows = header.height();
    const std::size_t row_bytes =
        kind == '4' ? divide_up(header.width(), 8) : VIPS_IMAGE_SIZEOF_LINE(header.get_image());
    if (kind >= '4' && rest.size() <= rows * row_bytes) throw Error("the file is cut off");
    if (kind <= '3' && !skip_words(rows * header.width() * header.bands())) {
        throw Error("the file is cut off, or its values are not separated by spaces");
    }
    if (kind >= '4') skip_to(1 + rows * row_bytes);
    return trim(rest.substr(0, 16)).starts_with('P');
}

class PnmDecoder : public Decoder {
public:
    explicit PnmDecoder(const Input& input) : input_(input) {}

    ImageFile read(int /*page*/, const ImageAllocator& allocate) override {
        const VImage image = VImage::ppmload_source(input_.source(), load_options());
        check_size(image.width(), image.height());
        const bool more_follow = check_is_whole(input_.whole(), image);
        const double white = image.get_double("ppm-max-value");
        const double full = vips_image_get_format_max(image.format());
        const bool rescales = white != 0 && white != full;
        ImageFile file = file_of(rescales ? image.linear(full / white, 0.5).cast(image.format()) : image, allocate);
        if (rescales) file.notes.push_back(rescaling_note(white, file.image.format().type));
        if (more_follow) file.notes.emplace_back("further images follow the first, and are not read");
        return file;
    }

private:
    const Input& input_;
};

}  // namespace

std::unique_ptr<Decoder> open_pnm(const Input& input) {
    return std::make_unique<PnmDecoder>(input);
}

}  // namespace pixelbench
