#include "gpu/program/assemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "gpu/program/pixels.cl.hpp"
#include "gpu/program/tiles.cl.hpp"

namespace pixelbench::gpu {
namespace {

std::string define_lines(const Defines& defines) {
    std::string text;
    for (const auto& [name, definition] : defines) text += fmt::format("#define {} {}\n", name, definition);
    return text;
}

/// Writes the kernel of one pass. In it, value N's samples are `vN` and its packed words `wN`.
class Assembler {
public:
    Assembler(const Pass& pass, const Tiling& tiling)
        : pass_(pass), tiling_(tiling), rims_(rims(pass)), periodic_(is_periodic(pass)) {}

    std::string source() {
        text_ = program_tiles_source;
        for (int value = pass_.input_count(); value < pass_.value_count(); ++value) write_body(value);
        write_signature();
        if (tiling_.local_bytes > 0) {
            line("LOCAL_ARRAY uint4 storage[{}];", tiling_.local_bytes / 16);
            line("LOCAL uchar* const tiles = (LOCAL uchar*)storage;");
        }
        line("const int left = GROUP_X * {}, top = first_row + GROUP_Y * {};", 4 * tiling_.output().quads,
             tiling_.output().rows);
        for (const TilePhase& phase : tiling_.phases) write_phase(phase);
        line("}}");
        return text_;
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> pattern, Values&&... values) {
        fmt::format_to(std::back_inserter(text_), pattern, std::forward<Values>(values)...);
        text_ += '\n';
    }

    [[nodiscard]] int words(int value) const { return pass_.format(value).pixel_bytes(); }
    [[nodiscard]] int channels(int value) const { return pass_.format(value).channels; }
    [[nodiscard]] int bytes(int value) const { return sample_bytes(pass_.format(value).type); }
    [[nodiscard]] const TilePhase& tile_of(int value) const { return tiling_.phases[tiling_.phase_of[value]]; }

    [[nodiscard]] bool evaluates(const TilePhase& phase, int value) const {
        return value >= pass_.input_count() && !tiling_.reads_tile(phase, value);
    }

    /// Where the thread's quad lies in the tile of `value`, `row` rows below its first.
    [[nodiscard]] std::string tile_address(const TilePhase& phase, int value, std::string_view row) const {
        const TilePhase& tile = tile_of(value);
        return fmt::format("tiles + {} + tile_offset(quad + {}, row + {} + {}, {}, {})", tile.offset,
                           tile.margin_quads - phase.margin_quads, tile.margin_rows - phase.margin_rows, row,
                           words(value), tile.quads);
    }

    [[nodiscard]] std::string numbers(int value) const {
        return fmt::format("values{}, {}", value,
                           pass_.stage(value).table.empty() ? "0" : fmt::format("table{}", value));
    }

    void write_body(int value) {
        const Stage& stage = pass_.stage(value);
        const int input = stage.inputs.front();
        Defines defines{
            {"NAME(name)", fmt::format("stage{}_##name", value)},
            {"CHANNELS", std::to_string(channels(input))},
            {"COLORS", std::to_string(pass_.format(input).color_channels())},
            {"SAMPLE_BYTES", std::to_string(bytes(input))},
            {"FULL_SCALE", fmt::format("{:.1f}f", full_scale(pass_.format(input).type))},
            {"OUT_CHANNELS", std::to_string(channels(value))},
        };
        if (stage.shape == Shape::window) {
            const auto phase = std::ranges::find_if(tiling_.phases, [&](const TilePhase& candidate) {
                return evaluates(candidate, value) && std::ranges::binary_search(candidate.members, value);
            });
            defines.insert(defines.end(), {{"RADIUS_X", std::to_string(stage.radius_x)},
                                           {"RADIUS_Y", std::to_string(stage.radius_y)},
                                           {"ROWS", std::to_string(phase->rows_per_thread)},
                                           {"TILE_QUADS", std::to_string(tile_of(input).quads)}});
        }
        defines.insert(defines.end(), stage.defines.begin(), stage.defines.end());
        line("{}{}", define_lines(defines), stage.source);
        for (const auto& define : defines) line("#undef {}", define.first.substr(0, define.first.find('(')));
    }

    // pass_arguments follows this order.
    void write_signature() {
        line("KERNEL({}) pass(int width, int height, int first_row, int end_row,", tiling_.threads);
        line("GLOBAL uchar* RESTRICT output, int pitch, int origin");
        std::string arrays;
        for (int value = 0; value < pass_.value_count(); ++value) {
            if (rims_[value].windowed) line(", int border{}", value);
            if (value < pass_.input_count()) {
                line(", GLOBAL const uchar* RESTRICT input{0}, int pitch{0}, int origin{0}, int last_row{0}", value);
                continue;
            }
            arrays += fmt::format("const float values{}[] = {{", value);
            for (std::size_t i = 0; i < pass_.stage(value).values.size(); ++i) {
                line(", float value{}_{}", value, i);
                arrays += fmt::format("value{}_{}, ", value, i);
            }
            arrays += "0};\n";
            if (!pass_.stage(value).table.empty()) line(", GLOBAL const float* RESTRICT table{}", value);
        }
        line(") {{\n{}", arrays);
    }

    void write_phase(const TilePhase& phase) {
        const bool is_output = &phase == &tiling_.output();
        const int rows = phase.rows_per_thread;
        line("for (int item = THREAD; item < {}; item += {}) {{", phase.quads * divide_up(phase.rows, rows),
             tiling_.threads);
        line("const int quad = (uint)item % {0}, row = (uint)item / {0} * {1};", phase.quads, rows);
        line("const int x = left + 4 * (quad - {}), y = top + row - {};", phase.margin_quads, phase.margin_rows);
        if (is_output) line("if (x >= width || y >= end_row) continue;");
        if (!is_output && !periodic_) line("if (x < 0 || x >= width || y >= height) continue;");

        // All loads from global memory come first, so that they are in flight together.
        for (const int value : phase.members) {
            if (value >= pass_.input_count() || tiling_.reads_tile(phase, value)) continue;
            line("uint w{}[{}][{}];\nUNROLL for (int r = 0; r < {}; ++r)", value, rows, words(value), rows);
            if (periodic_)
                line("read_periodic(input{0}, pitch{0}, width, height, x, y + r, w{0}[r], {1});", value, words(value));
            if (!periodic_)
                line("read_image(input{0}, pitch{0}, origin{0}, last_row{0}, x, y + r, w{0}[r], {1});", value,
                     words(value));
        }
        for (const int value : phase.members) {
            if (!evaluates(phase, value) || pass_.stage(value).shape != Shape::window) continue;
            line("float window{}[{}];", value, 4 * rows * channels(value));
            line("stage{0}_body({1}, window{0}, {2});", value,
                 tile_address(phase, pass_.stage(value).inputs.front(), "0"), numbers(value));
        }

        line("UNROLL for (int r = 0; r < {}; ++r) {{", rows);
        std::string result = fmt::format("w{}[r]", phase.value);
        if (phase.value >= pass_.input_count()) {
            for (const int value : phase.members) write_row(phase, value);
            result = "result";
            line("uint result[{}];", words(phase.value));
            line("pack_quad(v{}, result, {}, {});", phase.value, channels(phase.value), bytes(phase.value));
        }
        if (is_output) {
            line("if (y + r < end_row{})", phase.rows % rows == 0 ? "" : fmt::format(" && row + r < {}", phase.rows));
            line("write_global(output + x * {0} + row_offset(y + r - origin, pitch), 1, {1}, {0});", words(phase.value),
                 result);
        } else {
            line("write_local({}, {}, {}, {});", tile_address(phase, phase.value, "r"), phase.quads, result,
                 words(phase.value));
        }
        line("}}\n}}");
        if (!is_output) write_border(phase);
    }

    /// One row of one value.
    void write_row(const TilePhase& phase, int value) {
        const int samples = 4 * channels(value);
        if (!evaluates(phase, value)) {
            std::string packed = fmt::format("w{}[r]", value);
            if (tiling_.reads_tile(phase, value)) {
                packed = fmt::format("w{}", value);
                line("uint {}[{}];", packed, words(value));
                line("read_local({}, {}, {}, {});", tile_address(phase, value, "r"), tile_of(value).quads, packed,
                     words(value));
            }
            line("float v{0}[{1}];\nunpack_quad({2}, v{0}, {3}, {4});", value, samples, packed, channels(value),
                 bytes(value));
            return;
        }
        const Stage& stage = pass_.stage(value);
        if (stage.shape == Shape::window) {
            line("float* v{0} = window{0} + r * {1};", value, samples);
        } else {
            line("float v{0}[{1}];\nUNROLL for (int pixel = 0; pixel < 4; ++pixel) stage{0}_body(", value, samples);
            for (std::size_t port = 0; port < 3; ++port) {
                const int input = stage.inputs[std::min(port, stage.inputs.size() - 1)];
                line("v{} + pixel * {},", input, channels(input));
            }
            line("v{} + pixel * {}, {});", value, channels(value), numbers(value));
        }
        if (stage.output.type == PixelType::f32 || stage.finish == Finish::nothing) return;
        std::string level = fmt::format("v{}[i]", value);
        if (stage.finish != Finish::round)
            level = fmt::format("saturate_level({}, {:.1f}f)", level, full_scale(stage.output.type));
        // Packing rounds down by itself.
        if (stage.finish != Finish::saturate)
            level = fmt::format("{}({} + 0.5f)", value == phase.value ? "" : "floor_level", level);
        line("UNROLL for (int i = 0; i < {}; ++i) v{}[i] = {};", samples, value, level);
    }

    void write_border(const TilePhase& phase) {
        line("BARRIER();");
        const Rim& rim = rims_[phase.value];
        if (periodic_ || !rim.windowed) return;
        line("extend_tile(tiles + {}, left - {}, top - {}, width, height, border{}, {}, {}, {}, {}, {}, {});",
             phase.offset, 4 * phase.margin_quads, phase.margin_rows, phase.value, words(phase.value), phase.quads,
             phase.rows, rim.radius.x, rim.radius.y, tiling_.threads);
        line("BARRIER();");
    }

    const Pass& pass_;
    const Tiling& tiling_;
    std::vector<Rim> rims_;
    bool periodic_;
    std::string text_;
};

}  // namespace

std::string assemble_pass(const Pass& pass, const Tiling& tiling) {
    return Assembler(pass, tiling).source();
}

std::vector<KernelArgument> pass_arguments(const Pass& pass, const std::vector<View>& inputs, const View& output,
                                           RowRange rows, const std::vector<const Buffer*>& tables) {
    const auto pitch = [](const View& view) { return static_cast<int>(view.format.pitch()); };
    std::vector<KernelArgument> arguments{output.format.width, output.format.height, rows.begin,       rows.end,
                                          output.buffer,       pitch(output),        output.rows.begin};
    const std::vector<Rim> rim = rims(pass);
    auto table = tables.begin();
    for (int value = 0; value < pass.value_count(); ++value) {
        if (rim[value].windowed) arguments.emplace_back(static_cast<int>(rim[value].border));
        if (value < pass.input_count()) {
            const View& input = inputs[value];
            arguments.insert(arguments.end(), {input.buffer, pitch(input), input.rows.begin, input.rows.end - 1});
            continue;
        }
        const Stage& stage = pass.stage(value);
        arguments.insert(arguments.end(), stage.values.begin(), stage.values.end());
        if (!stage.table.empty()) arguments.emplace_back(*table++);
    }
    return arguments;
}

std::string program_text(std::string_view prelude, const Launch& launch) {
    return fmt::format("{}{}#define THREADS {}\n{}{}", prelude, program_pixels_source, launch.threads,
                       define_lines(launch.defines), launch.source);
}

}  // namespace pixelbench::gpu
