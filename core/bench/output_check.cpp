#include "core/bench/output_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/bench/verify.hpp"

namespace pixelbench {

void OutputCheck::check(Trial& trial, const std::string& name) {
    const bool is_foreign = trial.device() == opencv_device;
    if (expected_.empty()) {
        tolerances_ =
            accumulated_tolerances(analyse(pipeline_, engine_.catalogue, formats_of(sources_)), engine_.catalogue);
        expected_from_ = is_foreign ? host_device : name;
        expected_ = is_foreign ? run_pipeline(engine_, pipeline_, sources_, {}).images : trial.job().fetch_results();
        if (!is_foreign) return;
    }
    for (const auto& [id, image] : trial.job().results()) {
        const Difference found = difference(expected_.at(id), image);
        if (is_foreign) {
            // A Result holds no infinity.
            trial.note({id, std::min(found.largest, 1e18),
                        static_cast<double>(found.differing_pixels) / image.format().pixels()});
        } else if (found.largest > allowance(tolerances_.at(id), expected_.at(id))) {
            trial.warn(fmt::format("output '{}' differs from that of {} in {} pixels, by up to {:.4g}", id,
                                   expected_from_, found.differing_pixels, found.largest));
        }
    }
}

}  // namespace pixelbench
