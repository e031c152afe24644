#pragma once

#include <array>
#include <mutex>
#include <unordered_map>

#include "core/device/device.hpp"
#include "core/execute/plan.hpp"

namespace pixelbench {

/// A plan spelled out for a Convoy: launches whose buffers are positions in an item's share of three areas.
struct Recipe {
    enum Area { sent, returned, kept, areas };

    struct Call {
        /// As Device::for_many gives it. Equal kernels are the same object.
        const Launch* kernel = nullptr;
        StepKind kind = StepKind::compute;
        /// Its row of the kernel's table, with its groups down in place of the first; and the words that are positions.
        std::vector<std::uint32_t> row;
        std::vector<std::pair<std::size_t, Area>> positions;
    };

    /// Positions are in the area `returned`.
    struct Output {
        std::string node;
        Format image;
        std::size_t position = 0;
        /// Of its length, if it is encoded.
        std::optional<std::size_t> report;
    };

    Device* device = nullptr;
    /// The area `sent` begins with the packet, and the constants follow.
    std::array<std::size_t, areas> bytes{};
    std::vector<float> constants;
    std::vector<Call> calls;
    std::size_t decoder_report = 0;
    std::vector<Output> outputs;
    std::map<std::string, std::string> placement;
    std::vector<std::string> warnings;

    /// With its rows of the tables.
    [[nodiscard]] std::size_t all_bytes() const;
};

/// Writes recipes and keeps them, for any thread.
class Recipes {
public:
    /// `plan` is called if the key is new. Its one source is a packet. Null if the plan needs several devices, or
    /// anything but launches that can serve many items.
    std::shared_ptr<const Recipe> find(const std::string& key, DeviceList& devices, const std::function<Plan()>& plan);

private:
    class Writer;

    const Launch* kernel_for(const Device& device, const Launch& launch);

    std::mutex mutex_;
    std::unordered_map<std::string, std::shared_ptr<const Recipe>> recipes_;
    std::size_t recipe_bytes_ = 0;
    std::unordered_map<std::string, std::optional<Launch>> kernels_;
};

}  // namespace pixelbench
