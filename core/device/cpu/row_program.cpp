#include "core/device/cpu/row_program.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "core/device/cpu/band_program.hpp"
#include "core/device/cpu/layout.hpp"

namespace pixelbench {
namespace {

/// Rings within this size stay in the second-level cache of any processor, with room for the image's own rows.
constexpr std::size_t workspace_goal = 192 << 10;
constexpr int narrowest_tile = 256;
constexpr int widest_tile = 8192;

void copy_row(const RowCall& call) {
    std::memcpy(call.output, call.rows[0], static_cast<std::size_t>(call.count) * call.input.pixel_bytes());
}

/// Rewrites a pass so that each stage finds its inputs in its own layout, and each window finds them in a ring.
class Rewriter {
public:
    explicit Rewriter(const Pass& original) : layouts(original.inputs.size(), RowLayout::packed) {
        pass.inputs = original.inputs;
        std::vector<int> renamed;
        renamed.reserve(original.value_count());
        for (int value = 0; value < original.input_count(); ++value) renamed.push_back(value);
        for (const Stage& stage : original.stages) {
            const std::span<const int> images = original.images_of(stage);
            std::vector<int> inputs;
            inputs.reserve(images.size());
            for (const int input : images) inputs.push_back(renamed[input]);
            if (stage.row || stage.body.row != nullptr) {
                inputs = {add(with_row(stage, inputs), inputs)};
                side_inputs[inputs.front()].assign(stage.inputs.begin() + std::ssize(images), stage.inputs.end());
            } else {
                for (const Stage& part : stage.cpu_parts) inputs = {add(part, inputs)};
            }
            renamed.push_back(inputs.front());
        }
        in_layout(renamed.back(), RowLayout::packed, false);
    }

    Pass pass;
    std::vector<RowLayout> layouts;
    std::map<int, std::vector<int>> side_inputs;

private:
    /// With the row function and the layout that suit where its inputs lie.
    [[nodiscard]] Stage with_row(Stage stage, const std::vector<int>& inputs) const {
        // Packing planes only for a point stage's hot case would cost more than that saves.
        const bool stays_on_planes = stage.shape == Shape::point && layouts[inputs.front()] == RowLayout::planes;
        if (stage.body.row == nullptr || (stage.row && !stays_on_planes)) return stage;
        const Format& input = pass.format(inputs.front());
        bool packs = std::ranges::all_of(inputs, [&](int other) { return pass.format(other) == stage.output; });
        if (stage.body.form == Body::Form::point) {
            packs = inputs.size() == 1 && input.channels == 3 && input.type == PixelType::u8 &&
                    stage.output.type == input.type && stage.output.channels % 2 == 1;
        }
        stage.row = stage.body.row;
        stage.layout = packs && !stays_on_planes && stage.shape == Shape::point ? RowLayout::packed : RowLayout::planes;
        return stage;
    }

    int add(Stage stage, std::vector<int> inputs) {
        for (int& input : inputs) input = in_layout(input, stage.layout, stage.shape == Shape::window);
        stage.inputs = std::move(inputs);
        layouts.push_back(stage.layout);
        pass.stages.push_back(std::move(stage));
        return pass.value_count() - 1;
    }

    int in_layout(int value, RowLayout layout, bool needs_ring) {
        if (layouts[value] == layout && (!needs_ring || value >= pass.input_count())) return value;
        const auto [entry, is_new] = converted_.try_emplace({value, layout}, pass.value_count());
        if (is_new) {
            Stage stage{.output = pass.format(value), .inputs = {value}, .row = unpack_row};
            if (layout == RowLayout::packed) stage.row = layouts[value] == layout ? copy_row : pack_row;
            layouts.push_back(layout);
            pass.stages.push_back(std::move(stage));
        }
        return entry->second;
    }

    std::map<std::pair<int, RowLayout>, int> converted_;
};

void lay_out_rings(RowProgram& program, int tile_width) {
    program.tile_width = tile_width;
    const int row_pixels = tile_width + 2 * program.margin;
    // An odd number of cache lines, so that rows and planes do not compete for the same cache sets.
    program.plane_stride = row_pixels / 16 % 2 == 0 ? row_pixels + 16 : row_pixels;
    const bool needs_zeros =
        std::ranges::any_of(program.rim, [](const Rim& rim) { return rim.border == Border::constant; });
    program.workspace_bytes = needs_zeros ? program.plane_stride * 4 * sizeof(float) : 64;
    for (int value = 0; value < program.pass.value_count(); ++value) {
        Ring& ring = program.rings[value];
        const Format& format = program.pass.format(value);
        const bool planes = ring.layout == RowLayout::planes;
        ring.step = planes ? static_cast<int>(sizeof(float)) : format.pixel_bytes();
        ring.row_bytes = round_up<std::size_t>(program.plane_stride * ring.step * (planes ? format.channels : 1), 64);
        ring.offset = program.workspace_bytes;
        program.workspace_bytes += ring.row_bytes * ring.rows;
    }
}

}  // namespace

RowProgram make_row_program(const Pass& pass) {
    Rewriter rewriter(pass);
    RowProgram program{.pass = std::move(rewriter.pass)};
    program.side_inputs.resize(program.pass.value_count());
    for (const auto& [value, inputs] : rewriter.side_inputs) program.side_inputs[value] = inputs;
    program.halo = halos(program.pass);
    program.rim = rims(program.pass);
    program.periodic = is_periodic(program.pass);
    for (const RowLayout layout : rewriter.layouts) program.rings.push_back({layout});

    program.lead.resize(program.halo.size());
    for (int value = program.pass.value_count() - 1; value >= program.pass.input_count(); --value) {
        const Stage& stage = program.pass.stage(value);
        for (const int input : stage.inputs) {
            program.lead[input] =
                std::max(program.lead[input], program.lead[value] + stage.radius_y + stage.rows_at_once - 1);
        }
    }
    // A ring spans from the value's newest row back to its readers' top rows.
    for (int value = program.pass.input_count(); value < program.pass.value_count(); ++value) {
        const Stage& stage = program.pass.stage(value);
        for (const int input : stage.inputs) {
            const bool is_input = input < program.pass.input_count();
            if (is_input && !program.periodic) continue;
            const int rows = program.lead[input] - program.lead[value] + stage.radius_y +
                             (is_input ? 1 : program.pass.stage(input).rows_at_once);
            program.rings[input].rows = std::max(program.rings[input].rows, rows);
        }
    }
    // Row functions round a piece up by less than 64 pixels, and pieces start on a multiple of 16.
    program.margin = round_up(std::ranges::max(program.halo, {}, &Halo::x).x + 16, 64) + 64;

    int limit = widest_tile;
    const int width = pass.output().width;
    do {
        lay_out_rings(program, round_up(divide_up(width, divide_up(width, limit)), 64));
        limit /= 2;
    } while (program.workspace_bytes > workspace_goal && limit >= std::max(narrowest_tile, 4 * program.margin));
    return program;
}

double estimate_cycles(const Pass& pass) {
    constexpr double cycles_per_byte = 2.5;
    constexpr double tile_width = 512;
    const std::vector<Halo> halo = halos(pass);
    const double tile_height = pass.has(Shape::remap) ? band_rows(pass) : 256;
    double cycles = 0;
    for (int value = 0; value < pass.value_count(); ++value) {
        const Format& format = pass.format(value);
        if (!format.is_image()) continue;
        const double own = 2 * format.channels + (value < pass.input_count() ? 0 : pass.stage(value).arithmetic / 2);
        double each = own * (1 + 2 * round_up(halo[value].x, 16) / tile_width) * (1 + 2 * halo[value].y / tile_height);
        const bool is_output = value + 1 == pass.value_count();
        if (value < pass.input_count() || is_output) each += cycles_per_byte * format.pixel_bytes();
        if (is_output) each += 2 * format.channels;
        cycles += each * static_cast<double>(format.pixels());
    }
    return cycles;
}

}  // namespace pixelbench
