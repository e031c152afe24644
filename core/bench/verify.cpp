#include "core/bench/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/device/device.hpp"
#include "core/execute/plan.hpp"

namespace pixelbench {
namespace {

double declared_tolerance(const Operation& operation, PixelType type) {
    if (type == PixelType::f32) return operation.float_tolerance;
    return operation.exact ? 0 : operation.level_tolerance;
}

/// The type's full scale, or the largest finite magnitude of a float image that goes beyond it.
double value_range(const Image& image) {
    const Format& format = image.format();
    float range = full_scale(format.type);
    for (int y = 0; format.type == PixelType::f32 && y < format.height; ++y) {
        for (const float sample : std::span(reinterpret_cast<const float*>(image.row(y)), format.row_bytes() / 4)) {
            if (std::isfinite(sample)) range = std::max(range, std::abs(sample));
        }
    }
    return range;
}

/// Each once, the CPU first.
std::vector<std::string> devices_to_verify(DeviceList& list, const std::vector<std::string>& names) {
    std::vector<std::string> ids{host_device};
    const auto add = [&](const Device& device) {
        if (std::ranges::count(ids, device.info().id) == 0) ids.push_back(device.info().id);
    };
    for (const std::string& name : names) {
        if (name != auto_device) add(list.at(name));
    }
    const bool every = names.empty() || std::ranges::count(names, auto_device) > 0;
    if (every) {
        for (const Device* device : list.all()) add(*device);
    }
    if (ids.size() > 1) return ids;
    if (!every) throw UsageError("the CPU is the reference; name a device to compare with it");
    throw Error("there is no device to compare with the CPU; " + why_only_cpu(list));
}

class Verifier {
public:
    Verifier(Engine& engine, const std::vector<std::string>& devices, const Progress& progress)
        : engine_(engine), devices_(devices_to_verify(engine.devices, devices)), progress_(progress) {}

    /// Returns the reference's image.
    Image compare(const SoundNode& sound, const Images& inputs, double fraction) {
        const std::string& id = sound.node->id;
        Pipeline alone{{*sound.node}};
        alone.nodes.front().device.clear();
        for (const auto& input : inputs) alone.nodes.push_back({input.first, std::string(input_operation)});
        const auto run_on = [&](const std::string& device) {
            progress_.report(fraction, fmt::format("{} on {}", id, device));
            const Outcome outcome =
                run_pipeline(engine_, alone, inputs, {device, Schedule::resident}, {id}, {progress_.stop});
            std::ranges::copy(outcome.warnings, std::back_inserter(verification.warnings));
            return outcome.images.at(id);
        };

        const auto able = std::span(devices_).subspan(runs_on_cpu(sound.stages) ? 0 : 1);
        Image expected = run_on(able.front());
        if (able.size() == 1) {
            verification.warnings.push_back(
                fmt::format("node '{}' is not verified: it ran on {}, and no other device can run it", id, able[0]));
        }
        const double tolerance = declared_tolerance(engine_.catalogue.at(sound.node->op), sound.format.type);
        for (const std::string& device : able.subspan(1)) {
            Agreement& agreement = verification.agreements.emplace_back(
                Agreement{id, device, able.front(), sound.format, {}, 0, allowance(tolerance, expected)});
            try {
                agreement.difference = difference(expected, run_on(device));
                agreement.psnr = 20 * std::log10(value_range(expected) / std::sqrt(agreement.difference.mean_square));
            } catch (const Cancelled&) {
                throw;
            } catch (const Error& error) {
                agreement.failure = error.what();
            }
        }
        return expected;
    }

    Verification verification;

private:
    Engine& engine_;
    std::vector<std::string> devices_;
    const Progress& progress_;
};

}  // namespace

int Verification::failures() const {
    return static_cast<int>(std::ranges::count(agreements, false, &Agreement::holds));
}

Verification verify(Engine& engine, const Pipeline& pipeline, const Images& sources,
                    const std::vector<std::string>& devices, const Progress& progress) {
    const Analysis analysis = analyse(pipeline, engine.catalogue, formats_of(sources));
    if (!analysis.errors.empty()) throw NodeError(analysis.errors.begin()->first, analysis.errors.begin()->second);
    Verifier verifier(engine, devices, progress);
    const std::size_t count = analysis.nodes.size();
    std::vector<int> readers(count);
    for (const SoundNode& sound : analysis.nodes) {
        for (const int input : sound.inputs) ++readers[input];
    }
    std::vector<Image> images(count);
    for (std::size_t index = 0; index < count; ++index) {
        const SoundNode& sound = analysis.nodes[index];
        if (sound.stages.empty()) {
            images[index] = sound.inputs.empty() ? sources.at(sound.node->id) : images[sound.inputs.front()];
        } else {
            Images inputs;
            for (const int input : sound.inputs) inputs[analysis.nodes[input].node->id] = images[input];
            images[index] = verifier.compare(sound, inputs, static_cast<double>(index) / count);
        }
        for (const int input : sound.inputs) {
            if (--readers[input] == 0) images[input] = {};
        }
    }
    return std::move(verifier.verification);
}

std::map<std::string, double> accumulated_tolerances(const Analysis& analysis, const Catalogue& catalogue) {
    std::map<std::string, double> tolerances;
    for (const SoundNode& sound : analysis.nodes) {
        const PixelType type = sound.format.type;
        double inherited = 0;
        for (const int input : sound.inputs) {
            const SoundNode& feeder = analysis.nodes[input];
            inherited =
                std::max(inherited, tolerances.at(feeder.node->id) * full_scale(type) / full_scale(feeder.format.type));
        }
        // The least difference can tip the rounding.
        if (type != PixelType::f32) inherited = std::ceil(inherited);
        tolerances[sound.node->id] =
            inherited + (sound.stages.empty() ? 0 : declared_tolerance(catalogue.at(sound.node->op), type));
    }
    return tolerances;
}

double allowance(double tolerance, const Image& image) {
    return image.format().type == PixelType::f32 ? tolerance * value_range(image) : tolerance;
}

}  // namespace pixelbench
