#include <algorithm>
#include <numeric>

#include "core/graph/operation.hpp"
#include "kernels/color/equalize/equalize.cl.hpp"
#include "kernels/color/histogram.hpp"

namespace pixelbench::kernels {
namespace {

/// The darkest level present becomes black, and the others follow their share of the remaining samples.
void equalizing_table(std::span<const std::uint32_t> counts, std::span<int> table) {
    const auto first = std::ranges::find_if(counts, [](std::uint32_t count) { return count > 0; });
    const std::uint64_t darkest = first == counts.end() ? 0 : *first;
    const std::uint64_t rest = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) - darkest;
    std::uint64_t sum = 0;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        sum += counts[bin];
        const std::uint64_t above = std::max(sum, darkest) - darkest;
        table[bin] = static_cast<int>(rest == 0 ? bin : (2 * above * (counts.size() - 1) + rest) / (2 * rest));
    }
}

}  // namespace

Operation equalize_operation() {
    return {.name = "equalize",
            .family = "Colour",
            .help =
                "Flattens each colour channel's histogram, as OpenCV's equalizeHist. Transparent pixels do not count, "
                "and f32 has 65536 bins that span its finite samples.",
            .lower = [](const Arguments&, const std::vector<Format>& inputs) -> std::vector<Stage> {
                return histogram_stages(inputs[0], {color_equalize_source, equalizing_table});
            }};
}

}  // namespace pixelbench::kernels
