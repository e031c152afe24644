#include "kernels/codec/jpeg/header.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "kernels/codec/jpeg/markers.hpp"

namespace pixelbench::kernels::jpeg {
namespace {

using namespace std::string_view_literals;

/// Gives zeros past its end, and remembers that.
class Cursor {
public:
    explicit Cursor(std::span<const std::byte> bytes) : rest_(bytes) {}

    int byte() {
        const std::span<const std::byte> one = take(1);
        return one.empty() ? 0 : std::to_integer<int>(one.front());
    }
    int two_bytes() {
        const int high = byte();
        return high * 256 + byte();
    }
    std::span<const std::byte> take(std::size_t count) {
        overrun_ = overrun_ || count > rest_.size();
        const std::span<const std::byte> taken = rest_.first(std::min(count, rest_.size()));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    /// Takes `name` if it comes next, with at least `more` bytes behind it.
    bool takes(std::string_view name, std::size_t more) {
        if (left() < name.size() + more || std::memcmp(rest_.data(), name.data(), name.size()) != 0) return false;
        take(name.size());
        return true;
    }

    [[nodiscard]] std::size_t left() const { return rest_.size(); }
    [[nodiscard]] bool overrun() const { return overrun_; }
    [[nodiscard]] bool used_up_exactly() const { return rest_.empty() && !overrun_; }

private:
    std::span<const std::byte> rest_;
    bool overrun_ = false;
};

constexpr Refusal damaged_unless(bool sound) {
    return sound ? Refusal::none : Refusal::damaged;
}

class Parser {
public:
    explicit Parser(Header& header) : header_(header) {}

    Refusal read_file(std::span<const std::byte> bytes) {
        Cursor file(bytes);
        if (file.byte() != marker::prefix || file.byte() != marker::start_of_image) return Refusal::not_jpeg;
        for (int kind = 0; kind != marker::start_of_scan;) {
            if (file.byte() != marker::prefix) return Refusal::damaged;
            do {
                kind = file.byte();
            } while (kind == marker::prefix);
            const int length = file.two_bytes();
            if (length < 2) return Refusal::damaged;
            Cursor body(file.take(length - 2));
            if (file.overrun()) return Refusal::damaged;
            if (const Refusal refusal = read_segment(kind, body); refusal != Refusal::none) return refusal;
        }
        header_.stream_bytes = file.left();
        header_.stream_offset = bytes.size() - file.left();
        if (header_.restart_interval == 0) header_.restart_interval = header_.layout.mcus();
        if (header_.stream_bytes > longest_stream_bytes) return Refusal::too_large;
        // A block takes two bits at least and a segment three bytes, so a short file cannot claim much memory.
        const std::size_t fewest_bytes = std::max(header_.layout.blocks() / 4, 3 * header_.segments());
        if (header_.stream_bytes < fewest_bytes) return Refusal::damaged;
        return check_colour_space();
    }

private:
    static constexpr int slots = 4;

    struct Component {
        int name = 0;
        int across = 0;
        int down = 0;
        int steps_slot = 0;
    };

    Refusal read_segment(int kind, Cursor& body) {
        switch (kind) {
            case marker::baseline_frame:
            case marker::extended_frame: return read_frame(body);
            case marker::progressive_frame: return Refusal::progressive;
            case marker::huffman_tables: return read_huffman_tables(body);
            case marker::quantisation_tables: return read_steps(body);
            case marker::start_of_scan: return read_scan(body);
            case marker::comment: return Refusal::none;
            case marker::restart_interval:
                header_.restart_interval = body.two_bytes();
                return damaged_unless(body.used_up_exactly());
            case marker::jfif:
                if (!body.takes("JFIF\0"sv, 9)) return Refusal::none;
                is_jfif_ = true;
                return damaged_unless(body.byte() == 1);
            case marker::adobe:
                if (body.takes("Adobe", 7)) adobe_transform_ = std::to_integer<int>(body.take(7).back());
                return Refusal::none;
            default: break;
        }
        if (kind >= marker::first_arithmetic && kind <= marker::last_arithmetic) return Refusal::arithmetic_coding;
        if (kind > marker::progressive_frame && kind < marker::first_arithmetic) {
            return Refusal::lossless_or_hierarchical;
        }
        return damaged_unless(kind >= marker::first_application && kind <= marker::last_application);
    }

    Refusal read_frame(Cursor& body) {
        if (!components_.empty()) return Refusal::damaged;
        Layout& layout = header_.layout;
        const int precision = body.byte();
        layout.height = body.two_bytes();
        layout.width = body.two_bytes();
        components_.resize(body.byte());
        for (Component& component : components_) {
            component.name = body.byte();
            const int factors = body.byte();
            component.across = factors / 16;
            component.down = factors % 16;
            component.steps_slot = body.byte();
            if (std::min(component.across, component.down) < 1 || std::max(component.across, component.down) > 4) {
                return Refusal::damaged;
            }
        }
        if (!body.used_up_exactly() || components_.empty() || layout.format().pixels() == 0) return Refusal::damaged;
        if (precision != 8) return precision == 12 ? Refusal::twelve_bit : Refusal::damaged;
        if (std::max(layout.width, layout.height) > longest_side) return Refusal::too_large;
        // A lone component's blocks follow each other row by row, whatever its factors say.
        if (components_.size() == 1) return Refusal::none;
        if (components_.size() != 3) return components_.size() == 4 ? Refusal::cmyk : Refusal::other_colour_space;

        const auto has = [&](int index, int across, int down) {
            return components_[index].across == across && components_[index].down == down;
        };
        for (const Sampling sampling : {Sampling::ycc444, Sampling::ycc422, Sampling::ycc420}) {
            layout.sampling = sampling;
            if (has(0, layout.luma_across(), layout.luma_down()) && has(1, 1, 1) && has(2, 1, 1)) return Refusal::none;
        }
        return Refusal::other_sampling;
    }

    Refusal read_huffman_tables(Cursor& body) {
        while (body.left() > 0) {
            const int name = body.byte();
            HuffmanTable table;
            std::size_t total = 0;
            for (std::uint8_t& count : table.counts) {
                count = body.byte();
                total += count;
            }
            if (name / 16 > 1 || name % 16 >= slots || total > table.symbols.size()) return Refusal::damaged;
            for (std::size_t i = 0; i < total; ++i) table.symbols[i] = body.byte();
            (name < 16 ? dc_ : ac_)[name % 16] = table;
        }
        return damaged_unless(!body.overrun());
    }

    Refusal read_steps(Cursor& body) {
        while (body.left() > 0) {
            const int name = body.byte();
            if (name / 16 > 1 || name % 16 >= slots) return Refusal::damaged;
            for (std::uint16_t& step : steps_[name % 16].emplace()) step = name < 16 ? body.byte() : body.two_bytes();
        }
        return damaged_unless(!body.overrun());
    }

    Refusal read_scan(Cursor& body) {
        const std::size_t count = body.byte();
        if (count == 0 || count > components_.size()) return Refusal::damaged;
        if (count < components_.size()) return Refusal::several_scans;
        for (std::size_t i = 0; i < count; ++i) {
            const int name = body.byte();
            const int chosen = body.byte();
            const int dc = chosen / 16;
            const int ac = chosen % 16;
            const int steps = components_[i].steps_slot;
            if (name != components_[i].name || std::ranges::count(components_, name, &Component::name) > 1 ||
                std::max({dc, ac, steps}) >= slots || !steps_[steps] || !dc_[dc] || !ac_[ac] ||
                !dc_[dc]->is_prefix_code() || !ac_[ac]->is_prefix_code() || std::ranges::max(dc_[dc]->symbols) > 15) {
                return Refusal::damaged;
            }
            header_.tables[i] = {*steps_[steps], *dc_[dc], *ac_[ac]};
        }
        // Coefficients 0 to 63, with all their bits.
        return damaged_unless(body.takes("\x00\x3f\x00"sv, 0) && body.used_up_exactly());
    }

    /// libjpeg asks JFIF first, then Adobe's marker, then the components' names.
    [[nodiscard]] Refusal check_colour_space() const {
        if (components_.size() == 1 || is_jfif_) return Refusal::none;
        const bool named_rgb = components_[0].name == 'R' && components_[1].name == 'G' && components_[2].name == 'B';
        const bool is_ycc = adobe_transform_ ? *adobe_transform_ == 1 : !named_rgb;
        return is_ycc ? Refusal::none : Refusal::other_colour_space;
    }

    Header& header_;
    std::vector<Component> components_;
    std::array<std::optional<std::array<std::uint16_t, 64>>, slots> steps_;
    // Frames of Motion JPEG leave their tables out, and libjpeg-turbo then takes the standard ones.
    std::array<std::optional<HuffmanTable>, slots> dc_{standard_dc_table(false), standard_dc_table(true)};
    std::array<std::optional<HuffmanTable>, slots> ac_{standard_ac_table(false), standard_ac_table(true)};
    bool is_jfif_ = false;
    std::optional<int> adobe_transform_;
};

}  // namespace

Header read_header(std::span<const std::byte> file) {
    Header header;
    header.refusal = Parser(header).read_file(file);
    return header;
}

}  // namespace pixelbench::kernels::jpeg
