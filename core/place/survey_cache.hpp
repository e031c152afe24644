#pragma once

#include <optional>
#include <string>

#include "core/graph/check.hpp"
#include "core/place/survey.hpp"

namespace pixelbench {

/// All that a survey's times at these `formats` depend on, but the devices' drivers, which only waking them would tell.
/// Images of about one size share a key, and so do parameters that change no work, such as a threshold's level.
std::string survey_key(Engine& engine, const Workload& workload, const Formats& formats,
                       const Configuration& configuration, const std::vector<Transfer>& modes);

/// Absent if there is none, or it is damaged.
std::optional<Survey> load_survey(const std::string& key);
/// A cache that cannot be written costs time and nothing else, so this only warns.
void store_survey(const std::string& key, const Survey& survey);

}  // namespace pixelbench
