#include <algorithm>

#include "kernels/sdk/parameters.hpp"
#include "kernels/time/across_pages.hpp"
#include "kernels/time/running_mean/running_mean.cl.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/time/running_mean/running_mean.cpp"
#include <hwy/foreach_target.h>

#include "kernels/time/levels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::kernels::HWY_NAMESPACE {

/// `Sum` is twice as wide as `Sample`, which is enough for 256 pages.
template <class Sample, class Sum>
void slide_sums(const PagePiece& piece) {
    const auto frames = static_cast<std::uint32_t>(piece.setting);
    const auto pages = static_cast<int>(std::min(piece.earlier, frames - 1) + 1);
    const Levels has_sums = hn::Set(integers, piece.earlier > 0 ? -1 : 0);
    const Levels is_full = hn::Set(integers, piece.earlier >= frames ? -1 : 0);
    const auto* in = piece.in<Sample>();
    auto* out = piece.out<Sample>();
    auto* oldest = piece.kept<Sample>(piece.earlier % frames);
    auto* sums = piece.kept<Sum>(frames);
    for (std::size_t i = 0, count = piece.count; i < count; i += lanes) {
        const Levels now = load_levels(in + i);
        const Levels sum = hn::And(has_sums, load_levels(sums + i)) + now - hn::And(is_full, load_levels(oldest + i));
        store_levels(now, oldest + i);
        store_levels(sum, sums + i);
        store_levels(divide_down(sum + hn::Set(integers, pages / 2), pages), out + i);
    }
}

/// From the oldest page to the newest, as the kernel does. A running sum would drift, and never lose a NaN.
void add_ring(const PagePiece& piece) {
    // The sums of a block stay in the first cache.
    constexpr std::size_t block = 4096;
    const auto frames = static_cast<std::uint32_t>(piece.setting);
    const std::uint32_t newest = piece.earlier % frames;
    const Floats pages = splat(static_cast<float>(std::min(piece.earlier, frames - 1) + 1));
    const auto* in = piece.in<float>();
    auto* out = piece.out<float>();
    auto* kept = piece.kept<float>(newest);
    for (std::uint32_t page = 1; piece.earlier == 0 && page < frames; ++page)
        std::fill_n(piece.kept<float>(page), piece.count, 0.0F);
    for (std::size_t begin = 0; begin < piece.count; begin += block) {
        const std::size_t end = std::min(begin + block, piece.count);
        std::fill(out + begin, out + end, 0.0F);
        for (std::uint32_t step = 1; step < frames; ++step) {
            const auto* older = piece.kept<float>((newest + step) % frames);
            for (std::size_t i = begin; i < end; i += lanes)
                hn::StoreU(load(out + i) + load(older + i), floats, out + i);
        }
        for (std::size_t i = begin; i < end; i += lanes) {
            const Floats now = load(in + i);
            hn::StoreU(now, floats, kept + i);
            hn::StoreU((load(out + i) + now) / pages, floats, out + i);
        }
    }
}

void running_mean_piece(const PagePiece& piece) {
    if (piece.format.type == PixelType::u8) return slide_sums<std::uint8_t, std::uint16_t>(piece);
    if (piece.format.type == PixelType::u16) return slide_sums<std::uint16_t, std::int32_t>(piece);
    add_ring(piece);
}

}  // namespace pixelbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench::kernels {

HWY_EXPORT(running_mean_piece);

namespace {

std::vector<Stage> lower_running_mean(const Arguments& arguments, const std::vector<Format>& inputs) {
    const int frames = arguments.integer("frames");
    const bool is_float = inputs[0].type == PixelType::f32;
    return stages_across_pages(
        inputs[0], {.kept_pages = is_float ? frames : frames + 2,
                    .moved_pages = is_float ? frames : 6,
                    .arithmetic = is_float ? frames : 4.0,
                    .setting = frames,
                    .source = time_running_mean_source,
                    .on_host = [](const PagePiece& piece) { HWY_DYNAMIC_DISPATCH(running_mean_piece)(piece); }});
}

}  // namespace

Operation running_mean_operation() {
    return {.name = "running_mean",
            .family = across_frames_family,
            .help =
                "The mean of a frame or page and those before it, of fewer at the start. Alpha is averaged like any "
                "channel.",
            .parameters = {{.name = "frames",
                            .kind = Kind::integer,
                            .help = "How many, this one included. All of them are kept in the device's memory.",
                            .default_value = 5.0,
                            .minimum = 1,
                            .maximum = 256}},
            .level_tolerance = 0.5,
            .lower = lower_running_mean,
            .earlier_pages = [](const Arguments& arguments) { return arguments.integer("frames") - 1; }};
}

}  // namespace pixelbench::kernels
#endif
