#include "core/execute/convoy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {
namespace {

constexpr std::size_t most_members = 32;
constexpr std::size_t most_convoy_bytes = 64 << 20;
/// For aligning the areas, and for kernels that read a little past a buffer's end.
constexpr std::size_t slack_bytes = 1024;
constexpr std::size_t word = sizeof(std::uint32_t);

Outcome outcome_of(const Recipe& recipe, const std::shared_ptr<Memory>& memory, std::size_t start) {
    std::byte* returned = memory->host + start;
    const auto number_at = [&](std::size_t position) { return *reinterpret_cast<std::uint32_t*>(returned + position); };
    Outcome outcome{.placement = recipe.placement, .warnings = recipe.warnings};
    outcome.refusal = number_at(recipe.decoder_report);
    for (const Recipe::Output& output : recipe.outputs) {
        std::byte* first = returned + output.position;
        if (output.report) {
            outcome.streams[output.node] = {
                output.image, {reinterpret_cast<char*>(first), number_at(*output.report)}, memory};
        } else {
            outcome.images[output.node] = Image(output.image, {memory, first}, output.image.pitch());
        }
    }
    return outcome;
}

}  // namespace

Convoy::Convoy(std::size_t memory_limit)
    : memory_limit_(memory_limit),
      most_bytes_(memory_limit > 0 ? std::min(std::bit_floor(memory_limit), most_convoy_bytes) : most_convoy_bytes) {}

bool Convoy::add(std::shared_ptr<const Recipe> recipe, Image packet) {
    const std::size_t bytes = recipe->all_bytes();
    if (bytes + slack_bytes > most_bytes_ / 4 || (!members_.empty() && recipe->device != &device())) return false;
    bytes_ += bytes;
    members_.push_back({std::move(recipe), std::move(packet)});
    return true;
}

bool Convoy::is_full() const {
    return members_.size() == most_members || bytes_ > most_bytes_ / 4 * 3;
}

std::size_t Convoy::device_bytes() const {
    // Few sizes, so that the next convoy finds this one's memory in the pool.
    return std::bit_ceil(bytes_ + slack_bytes);
}

// The member with the most launches to go leads, so that those which lack a kernel wait for the others.
std::vector<Convoy::Queued> Convoy::prepare_launches(const Buffer& memory, std::byte* host, std::size_t tables) {
    const auto calls_left = [](const Member& member) { return member.recipe->calls.size() - member.next_call; };
    std::vector<Queued> launches;
    for (auto* row = reinterpret_cast<std::uint32_t*>(host + tables);;) {
        const Member& leader = *std::ranges::max_element(members_, {}, calls_left);
        if (calls_left(leader) == 0) return launches;
        const Recipe::Call& lead = leader.recipe->calls[leader.next_call];
        Launch launch = *lead.kernel;
        const auto table = static_cast<int>(row - reinterpret_cast<std::uint32_t*>(host));
        int groups = 0;
        int items = 0;
        for (Member& member : members_) {
            if (calls_left(member) == 0 || member.recipe->calls[member.next_call].kernel != lead.kernel) continue;
            const Recipe::Call& call = member.recipe->calls[member.next_call++];
            std::ranges::copy(call.row, row);
            for (const auto& [index, area] : call.positions) row[index] += member.start[area];
            row[1] = std::exchange(groups, groups + row[0] * row[1]);
            row += call.row.size();
            ++items;
        }
        launch.groups = {groups, 1, 1};
        launch.arguments = {&memory, table, items};
        launches.push_back({lead.kind, device().prepare(launch)});
    }
}

Convoy::Arrival Convoy::run() {
    const Stopwatch setting_up;
    std::size_t end = 0;
    const auto lay_out = [&](Recipe::Area area) {
        for (Member& member : members_) member.start[area] = std::exchange(end, end + member.recipe->bytes[area]);
        return end;
    };
    const std::size_t tables = lay_out(Recipe::sent);
    for (const Member& member : members_) {
        for (const Recipe::Call& call : member.recipe->calls) end += call.row.size() * word;
    }
    const std::size_t sent_end = end = round_up<std::size_t>(end, 256);
    const std::size_t returned_end = lay_out(Recipe::returned);
    lay_out(Recipe::kept);

    const Buffer memory{device().acquire(MemoryKind::device, device_bytes(), memory_limit_)};
    const std::shared_ptr<Memory> host = device().acquire(MemoryKind::pinned, std::bit_ceil(returned_end));
    const std::vector<Queued> launches = prepare_launches(memory, host->host, tables);
    const std::shared_ptr<Queues> queues = device().take_queues();
    Arrival arrival{.setup_ms = setting_up.elapsed_ms()};

    for (const Member& member : members_) {
        std::byte* sent = host->host + member.start[Recipe::sent];
        const std::size_t packet_bytes = member.packet.format().bytes();
        std::memcpy(sent, member.packet.data(), packet_bytes);
        std::ranges::copy(member.recipe->constants, reinterpret_cast<float*>(sent + packet_bytes));
    }
    std::vector<std::pair<Activity, int>> spans;
    const auto enqueue = [&](Activity activity, const Work& work) {
        spans.emplace_back(activity, queues->enqueue_timed(0, work));
    };
    const double begun_ms = steady_ms();
    try {
        queues->start_clock();
        enqueue(Activity::upload, [&](Queue) { queues->upload(0, {host.get(), 0, memory.memory.get(), 0, sent_end}); });
        for (auto first = launches.begin(); first != launches.end();) {
            const auto last =
                std::find_if(first, launches.end(), [&](const Queued& each) { return each.kind != first->kind; });
            enqueue(activity_of(first->kind), [&](Queue queue) {
                for (const Queued& each : std::span(first, last)) each.work(queue);
            });
            first = last;
        }
        enqueue(Activity::download, [&](Queue) {
            queues->download(0, {host.get(), sent_end, memory.memory.get(), sent_end, returned_end - sent_end});
        });
    } catch (const Error&) {
        // Queued commands must not outlive their memory.
        queues->finish();
        throw;
    }
    queues->finish();

    for (const auto& [activity, span] : spans) {
        const Interval interval = queues->interval(span);
        arrival.stints.push_back({activity, false, begun_ms + interval.start_ms, begun_ms + interval.end_ms});
    }
    for (const Member& member : members_)
        arrival.outcomes.push_back(outcome_of(*member.recipe, host, member.start[Recipe::returned]));
    return arrival;
}

}  // namespace pixelbench
