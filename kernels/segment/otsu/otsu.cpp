#include "core/graph/operation.hpp"
#include "kernels/color/histogram.hpp"
#include "kernels/segment/otsu/otsu.cl.hpp"

namespace pixelbench::kernels {
namespace {

/// Some samples: how many, and the sum of their bins.
struct Class {
    std::uint64_t count = 0;
    std::uint64_t sum = 0;

    void add(std::uint64_t bin, std::uint64_t samples) {
        count += samples;
        sum += samples * bin;
    }
};

/// The variance between the classes in 64-bit fixed point. A float cannot tell neighbouring levels apart near the
/// maximum, and not every GPU has doubles.
std::uint64_t separation(const Class& below, const Class& all, int fraction_bits) {
    if (below.count == all.count) return 0;
    const std::uint64_t above = all.count - below.count;
    const std::uint64_t gap =
        ((all.sum - below.sum) << fraction_bits) / above - (below.sum << fraction_bits) / below.count;
    const std::uint64_t square = gap * gap;
    const std::uint64_t weight = below.count * above * (~std::uint64_t{0} / all.count / all.count);
    return (square >> 32) * (weight >> 32) + ((square >> 32) * (weight & 0xffffffff) >> 32) +
           ((square & 0xffffffff) * (weight >> 32) >> 32);
}

void otsu_table(std::span<const std::uint32_t> counts, std::span<int> table) {
    const int bins = static_cast<int>(counts.size());
    Class all;
    for (int bin = 0; bin < bins; ++bin) all.add(bin, counts[bin]);
    Class below;
    std::uint64_t best = 0;
    int level = 0;
    for (int bin = 0; bin < bins; ++bin) {
        if (counts[bin] == 0) continue;
        below.add(bin, counts[bin]);
        const std::uint64_t score = separation(below, all, bins == 256 ? 24 : 16);
        if (score <= best) continue;
        best = score;
        level = bin;
    }
    for (int bin = 0; bin < bins; ++bin) table[bin] = bin > level ? bins - 1 : 0;
}

}  // namespace

Operation otsu_operation() {
    return {.name = "otsu",
            .family = "Segmentation",
            .help =
                "Thresholds each colour channel at the level that best separates dark from light. Transparent pixels "
                "do not count, and f32 has 65536 bins that span its finite samples.",
            .level_tolerance = 0,
            .lower = [](const Arguments&, const std::vector<Format>& inputs) -> std::vector<Stage> {
                return histogram_stages(inputs[0], {segment_otsu_source, otsu_table});
            }};
}

}  // namespace pixelbench::kernels
