#include "core/execute/lanes.hpp"

#include <algorithm>

namespace pixelbench {
namespace {

/// What a fast core takes to decode and encode. A spare lane is first tried when the others are slower than this.
constexpr double hopeful_ms_per_pixel = 5e-6;

}  // namespace

Lanes::Lanes(const std::vector<Configuration>& shared, const std::optional<Configuration>& spare) {
    for (const Configuration& configuration : shared) shared_.emplace_back().configuration = configuration;
    if (!spare) return;
    spare_.emplace().configuration = *spare;
    spare_->is_spare = true;
}

Lanes::Turn Lanes::enter(bool spare_only) {
    const std::scoped_lock lock(mutex_);
    // A faster device gets rid of its items sooner, and so gets more.
    Lane* lane = &*std::ranges::min_element(shared_, {},
                                            [](const Lane& each) { return std::pair(each.in_flight_, each.begun_); });
    if (spare_) {
        // An idle device always gets an item, which keeps its figure fresh.
        const double own = spare_->ms_per_pixel_ > 0 ? spare_->ms_per_pixel_ : hopeful_ms_per_pixel;
        if (spare_only || (lane->in_flight_ > 0 && own < lane->ms_per_pixel_ * (lane->in_flight_ + 1))) lane = &*spare_;
    }
    ++lane->begun_;
    return {lane, ++lane->in_flight_};
}

void Lanes::leave(const Turn& turn, double ms, std::int64_t pixels) {
    const std::scoped_lock lock(mutex_);
    Lane& lane = *turn.lane;
    const int company = lane.is_spare ? 1 : std::max(turn.company, lane.in_flight_);
    --lane.in_flight_;
    if (pixels == 0) return;
    // From 0, so that one slow item early on does not turn the rest away.
    constexpr double weight = 0.125;
    const double latest = ms / static_cast<double>(pixels) / company;
    lane.ms_per_pixel_ += (latest - lane.ms_per_pixel_) * (lane.is_spare && lane.ms_per_pixel_ == 0 ? 1 : weight);
}

}  // namespace pixelbench
