#include <fmt/core.h>

#include "core/graph/stages.hpp"
#include "kernels/combine/logic/logic.cl.hpp"
#include "kernels/objects/inputs.hpp"
#include "kernels/sdk/parameters.hpp"
#include "kernels/sdk/sizes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/combine/logic/logic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sdk/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// For images without alpha: the body's sum again, modulo 2.
void logic_of_bytes(const RowCall& call) {
    const hn::CappedTag<std::uint8_t, 64> tag;
    const auto weight = [&](int term) { return hn::Set(tag, std::abs(call.values[term]) == 1 ? 255 : 0); };
    const auto of_one = weight(0);
    const auto of_a = weight(1);
    const auto of_b = weight(2);
    const auto of_both = weight(3);
    const auto* first = reinterpret_cast<const std::uint8_t*>(call.rows[0]);
    const auto* second = reinterpret_cast<const std::uint8_t*>(call.rows[call.stage->inputs.size() - 1]);
    auto* to = reinterpret_cast<std::uint8_t*>(call.output);
    const int count = call.count * call.input.pixel_bytes();
    for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
        fetch_ahead(first + i);
        fetch_ahead(second + i);
        fetch_ahead(to + i);
        const auto a = hn::LoadU(tag, first + i);
        const auto b = hn::LoadU(tag, second + i);
        hn::StoreU(of_one ^ (a & of_a) ^ (b & of_b) ^ (a & b & of_both), tag, to + i);
    }
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(logic_of_bytes);

namespace {

const std::map<std::string, std::vector<float>, std::less<>> weights{
    {"and", {0, 0, 0, 1}},   {"or", {0, 1, 1, -1}},   {"xor", {0, 1, 1, -2}},   {"and_not", {0, 1, 0, -1}},
    {"nand", {1, 0, 0, -1}}, {"nor", {1, -1, -1, 1}}, {"xnor", {1, -1, -1, 2}}, {"not", {1, -1, 0, 0}}};

std::vector<Stage> lower_logic(const Arguments& arguments, const std::vector<Format>& inputs) {
    const std::string& mode = arguments.text("mode");
    if (mode != "not" && inputs.size() < 2)
        throw UsageError(fmt::format("mode={} needs the input 'B'; in a chain, add B=@in2", mode));
    const std::vector<Format> read(inputs.begin(), inputs.begin() + (mode == "not" ? 1 : 2));
    require_one_size(read);
    const Format& a = read.front();
    const bool bitwise = a == read.back() && (a.type == PixelType::u8 || a.type == PixelType::u16);
    Stages stages(inputs);
    std::vector<Stages::Handle> operands;
    for (int port = 0; port < std::ssize(read); ++port) {
        operands.push_back(Stages::port(port));
        if (!bitwise) operands.back() = stages.add_chain(mask_stages(read[port]), operands.back());
    }
    Stage stage{.output = bitwise ? a : mask_format(a),
                .finish = Finish::nothing,
                .values = weights.at(mode),
                .body = combine_logic_body};
    stage.arithmetic = stage.output.color_channels();
    stage.values.push_back(bitwise ? 1 : 255);
    if (bitwise && !a.has_alpha()) {
        stage.use_packed(ROW_FUNCTION(logic_of_bytes));
        stage.cpu_arithmetic = a.pixel_bytes() / 4.0;
    }
    stages.add(std::move(stage), operands);
    return stages.finish();
}

}  // namespace

Operation logic_operation() {
    return {.name = "logic",
            .family = "Two images",
            .help =
                "Combines two integer images of one format bit by bit, as OpenCV's bitwise_and does, and keeps A's "
                "alpha. Floats, labels and differing formats count as masks, set where not 0, and give an 8-bit mask.",
            .ports = {labels_port("A"), labels_port("B")},
            .optional_ports = 1,
            .parameters = {choice_parameter("mode", "and_not takes B away from A. Only not does without B.",
                                            {"and", "or", "xor", "and_not", "nand", "nor", "xnor", "not"})},
            .level_tolerance = 0,
            .lower = lower_logic};
}

}  // namespace pixelbench::kernels
#endif
