#include <limits>

#include "kernels/sdk/parameters.hpp"
#include "kernels/time/across_pages.hpp"
#include "kernels/time/project/project.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/time/project/project.cpp"
#include <hwy/foreach_target.h>

#include "kernels/time/levels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// The history is the last result.
template <class Sample>
void keep_extremes(const PagePiece& piece) {
    const hn::CappedTag<Sample, 64 / sizeof(Sample)> tag;
    const bool greatest = piece.setting == 1;
    const auto* in = piece.in<Sample>();
    auto* out = piece.out<Sample>();
    auto* kept = piece.kept<Sample>(0);
    const Sample* before = piece.earlier > 0 ? kept : in;
    for (std::size_t i = 0, count = piece.count; i < count; i += hn::Lanes(tag)) {
        const auto now = hn::LoadU(tag, in + i);
        auto best = hn::LoadU(tag, before + i);
        if constexpr (hwy::IsFloat<Sample>()) {
            best = hn::IfThenElse(hn::Or(hn::IsNaN(best), greatest ? now > best : now < best), now, best);
        } else {
            best = greatest ? hn::Max(now, best) : hn::Min(now, best);
        }
        hn::StoreU(best, tag, kept + i);
        hn::StoreU(best, tag, out + i);
    }
}

/// The history is the rounded mean and a rest: sum + pages / 2 = mean * pages + rest. That is exact in 32 bits for
/// 2^30 pages, where the sum itself would outgrow them.
template <class Sample>
void average_levels(const PagePiece& piece) {
    const auto pages = static_cast<int>(piece.earlier + 1);
    const Levels has_history = hn::Set(integers, piece.earlier > 0 ? -1 : 0);
    const Levels half_grows = hn::Set(integers, pages % 2 == 0 ? 1 : 0);
    const auto* in = piece.in<Sample>();
    auto* out = piece.out<Sample>();
    auto* means = piece.kept<Sample>(0);
    auto* rests = piece.kept<std::int32_t>(1);
    for (std::size_t i = 0, count = piece.count; i < count; i += lanes) {
        const Levels mean = hn::And(has_history, load_levels(means + i));
        const Levels excess = hn::And(has_history, load_levels(rests + i)) + load_levels(in + i) - mean + half_grows;
        const Levels change = divide_down(excess, pages);
        store_levels(excess - change * hn::Set(integers, pages), rests + i);
        store_levels(mean + change, means + i);
        store_levels(mean + change, out + i);
    }
}

/// The history is the sum as two floats, of which the low one holds what the high one has no room for.
void average_floats(const PagePiece& piece) {
    const bool has_history = piece.earlier > 0;
    const Floats pages = splat(static_cast<float>(piece.earlier + 1));
    const auto* in = piece.in<float>();
    auto* out = piece.out<float>();
    auto* highs = piece.kept<float>(0);
    auto* lows = piece.kept<float>(1);
    for (std::size_t i = 0, count = piece.count; i < count; i += lanes) {
        const Floats high = has_history ? load(highs + i) : splat(0);
        const Floats low = has_history ? load(lows + i) : splat(0);
        const Floats sample = load(in + i);
        const Floats sum = high + sample;
        const Floats added = sum - high;
        const Floats lost = ((high - (sum - added)) + (sample - added)) + low;
        const auto is_finite = hn::Abs(sum) <= splat(std::numeric_limits<float>::max());
        const Floats total = hn::IfThenElse(is_finite, sum + lost, sum);
        hn::StoreU(total, floats, highs + i);
        hn::StoreU(hn::IfThenElseZero(is_finite, lost - (total - sum)), floats, lows + i);
        hn::StoreU(total / pages, floats, out + i);
    }
}

void extremes_piece(const PagePiece& piece) {
    with_sample_type(piece.format.type, [&]<class Sample>(Sample) { keep_extremes<Sample>(piece); });
}

void mean_piece(const PagePiece& piece) {
    if (piece.format.type == PixelType::u8) return average_levels<std::uint8_t>(piece);
    if (piece.format.type == PixelType::u16) return average_levels<std::uint16_t>(piece);
    average_floats(piece);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(extremes_piece);
HWY_EXPORT(mean_piece);

namespace {

std::vector<Stage> lower_project(const Arguments& arguments, const std::vector<Format>& inputs) {
    const Format& format = inputs[0];
    if (arguments.text("method") != "mean") {
        return stages_across_pages(
            format, {.setting = arguments.text("method") == "max" ? 1 : 0,
                     .source = time_project_source,
                     .defines = {{"MEAN", "0"}},
                     .on_host = [](const PagePiece& piece) { HWY_DYNAMIC_DISPATCH(extremes_piece)(piece); }});
    }
    const int kept_pages = 1 + 4 / sample_bytes(format.type);
    return stages_across_pages(format,
                               {.kept_pages = kept_pages,
                                .moved_pages = 2 * kept_pages,
                                .arithmetic = format.type == PixelType::f32 ? 11.0 : 7.0,
                                .source = time_project_source,
                                .defines = {{"MEAN", "1"}},
                                .on_host = [](const PagePiece& piece) { HWY_DYNAMIC_DISPATCH(mean_piece)(piece); }});
}

}  // namespace

Operation project_operation() {
    return {.name = "project",
            .family = across_frames_family,
            .help =
                "One image of all frames or pages: each sample's mean, least or greatest value, alpha's too. What "
                "follows it runs once.",
            .parameters = {choice_parameter("method", "min and max pass over NaN.", {"mean", "min", "max"})},
            .level_tolerance = 0.5,
            .lower = lower_project,
            .earlier_pages = [](const Arguments&) { return all_pages; }};
}

}  // namespace pixelbench::kernels
#endif
