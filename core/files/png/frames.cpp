// APNG, which libpng does not know. Each frame is made a PNG file of its own, and laid on those before it.
#include <cmath>
#include <cstring>
#include <utility>

#include "core/files/bytes.hpp"
#include "core/files/input.hpp"
#include "core/files/libvips.hpp"
#include "core/files/png/chunks.hpp"

namespace pixelbench {
namespace {

struct Frame {
    /// The content of its fcTL chunk. Empty for an image that stands in for the animation, and is no part of it.
    std::string control;
    std::vector<Chunk> data;
};

void lay_over(const Image& frame, int x, int y, const Image& canvas, int left, int top) {
    const int last = frame.format().channels - 1;
    const double white = full_scale(frame.format().type);
    const double over = frame.at(x, y, last) / white;
    if (over == 0) return;
    const double under = canvas.at(left + x, top + y, last) / white * (1 - over);
    for (int channel = 0; channel < last; ++channel) {
        const double sum = frame.at(x, y, channel) * over + canvas.at(left + x, top + y, channel) * under;
        canvas.set(left + x, top + y, channel, std::round(sum / (over + under)));
    }
    canvas.set(left + x, top + y, last, std::round((over + under) * white));
}

class Frames : public SerialDecoder {
public:
    Frames(const Input& input, std::string header, std::string palette, std::vector<Frame> frames)
        : input_(input), header_(std::move(header)), palette_(std::move(palette)), frames_(std::move(frames)) {}

    [[nodiscard]] int pages() const override { return static_cast<int>(frames_.size()); }

private:
    enum Disposal { stays, is_cleared, is_undone };

    [[nodiscard]] Image decode(const Frame& frame, const std::string& size) const {
        std::string file =
            std::string(png_signature) + make_chunk("IHDR", size + header_.substr(size.size())) + palette_;
        for (const auto& [type, position, length] : frame.data) {
            const std::string content = input_.part(position, length);
            file += make_chunk("IDAT", part_of(content, type == "fdAT" ? 4 : 0));
        }
        file += make_chunk("IEND", "");
        const vips::VImage image = vips::VImage::pngload_source(Input(std::string_view(file)).source(), load_options());
        check_claimed_size(image.width(), image.height(), file.size(), 8 * 1032);
        return pixels_of(image, {});
    }

    ImageFile next(int page) override {
        const std::string& control = frames_[page].control;
        const Image frame = decode(frames_[page], page == 0 ? "" : std::string(part_of(control, 4, 8)));
        const Format& format = frame.format();
        if (page == 0) {
            canvas_ = Image(format);
            std::memset(canvas_.data(), 0, format.bytes());
        }
        const std::size_t left = big_endian_at(control, 12, 4);
        const std::size_t top = big_endian_at(control, 16, 4);
        if (std::cmp_greater(left + format.width, canvas_.format().width) ||
            std::cmp_greater(top + format.height, canvas_.format().height)) {
            throw damaged_file("PNG", "a frame lies outside the image");
        }
        const Image shown = canvas_.clone();
        const bool blends = big_endian_at(control, 25, 1) == 1 && format.has_alpha();
        const auto place_in = [&](const Image& image, int y) {
            return image.row(top + y) + left * format.pixel_bytes();
        };
        for (int y = 0; y < format.height; ++y) {
            if (!blends) std::memcpy(place_in(shown, y), frame.row(y), format.row_bytes());
            for (int x = 0; blends && x < format.width; ++x) lay_over(frame, x, y, shown, left, top);
        }
        const std::uint64_t disposal = control.empty() ? std::uint64_t{is_undone} : big_endian_at(control, 24, 1);
        if (disposal != is_undone) canvas_ = disposal == stays ? shown : shown.clone();
        for (int y = 0; disposal != stays && disposal != is_undone && y < format.height; ++y)
            std::memset(place_in(canvas_, y), 0, format.row_bytes());
        return {shown};
    }

    const Input& input_;
    std::string header_;
    std::string palette_;
    std::vector<Frame> frames_;
    Image canvas_;
};

}  // namespace

std::unique_ptr<Decoder> apng_frames(const Input& input, const std::vector<Chunk>& chunks) {
    std::string header;
    std::string palette;
    std::vector<Frame> frames;
    std::size_t declared = 0;
    for (const Chunk& chunk : chunks) {
        const auto content = [&] { return input.part(chunk.position, chunk.size); };
        if (chunk.type == "IHDR") header = content();
        if (chunk.type == "acTL") declared = big_endian_at(content(), 0, 4);
        if (chunk.type == "PLTE" || chunk.type == "tRNS") palette += make_chunk(chunk.type, content());
        if (chunk.type == "fcTL") frames.push_back({content()});
        if (chunk.type != "IDAT" && chunk.type != "fdAT") continue;
        if (frames.empty()) frames.emplace_back();
        frames.back().data.push_back(chunk);
    }
    if (declared == 0 || header.size() != 13) return nullptr;
    // A frame that is missing fails when it is read.
    if (frames.size() < declared) frames.emplace_back();
    return std::make_unique<Frames>(input, std::move(header), std::move(palette), std::move(frames));
}

}  // namespace pixelbench
