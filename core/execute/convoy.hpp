#pragma once

#include "core/execute/recipe.hpp"

namespace pixelbench {

/// Small items of any sizes that go through one device together: one upload, one launch for each kernel that they
/// need, and one download.
class Convoy {
public:
    /// `memory_limit` is as in a Configuration.
    explicit Convoy(std::size_t memory_limit);

    /// Returns false, and adds nothing, for an item that is too large or is for another device than the rest.
    bool add(std::shared_ptr<const Recipe> recipe, Image packet);
    /// Until then there is room for any item that is not too large.
    [[nodiscard]] bool is_full() const;
    /// These need an item.
    [[nodiscard]] Device& device() const { return *members_.front().recipe->device; }
    [[nodiscard]] std::size_t device_bytes() const;

    struct Arrival {
        /// In the order of adding. They share memory, and may be kept.
        std::vector<Outcome> outcomes;
        /// Compiling and allocating.
        double setup_ms = 0;
        std::vector<Stint> stints;
    };
    /// Compiles if need be. Throws Error.
    Arrival run();

private:
    struct Member {
        std::shared_ptr<const Recipe> recipe;
        Image packet;
        /// Where its share of each area begins.
        std::array<std::size_t, Recipe::areas> start{};
        std::size_t next_call = 0;
    };
    struct Queued {
        StepKind kind = StepKind::compute;
        Work work;
    };

    /// Writes the tables into `host` from the position `tables` on.
    std::vector<Queued> prepare_launches(const Buffer& memory, std::byte* host, std::size_t tables);

    std::size_t memory_limit_;
    std::size_t most_bytes_;
    std::size_t bytes_ = 0;
    std::vector<Member> members_;
};

}  // namespace pixelbench
