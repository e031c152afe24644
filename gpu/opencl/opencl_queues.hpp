#pragma once

#include <deque>
#include <vector>

#include "core/device/queues.hpp"
#include "core/stopwatch.hpp"
#include "gpu/opencl/kernel_turns.hpp"

namespace pixelbench::gpu {

/// A span runs from the start of its first command to the end of its last, by the commands' own profiling. Without a
/// timer each span is waited for, and timed by the host.
class OpenclQueues : public Queues {
public:
    /// `turns` is null where kernels may run at once.
    OpenclQueues(cl::Context context, cl::Device device, bool has_timer, std::shared_ptr<KernelTurns> turns)
        : context_(std::move(context)), device_(std::move(device)), has_timer_(has_timer), turns_(std::move(turns)) {}

    cl::CommandQueue& queue(int number);
    /// Where the next command must put its event; null outside a span.
    cl_event* next_event();
    /// Every kernel is put into its queue through this.
    void launch(int number, const auto& enqueue) { turns_ ? turns_->take(queue(number), enqueue) : enqueue(); }

    void upload(int number, const Copy& copy) override;
    void download(int number, const Copy& copy) override;
    void share(const Memory& memory) override;
    void reclaim(const Memory& memory, bool for_writing) override;
    void start_clock() override;
    int enqueue_timed(int number, const Work& work) override;
    Interval interval(int span) override;
    void wait_for(int number, int span) override;
    void finish() override;

private:
    template <class Linear, class Rectangular>
    cl_int enqueue_copy(int number, const Copy& copy, Linear linear, Rectangular rectangular);
    [[nodiscard]] cl_ulong timestamp(std::size_t event, cl_profiling_info which) const;

    cl::Context context_;
    cl::Device device_;
    bool has_timer_;
    std::shared_ptr<KernelTurns> turns_;
    std::deque<cl::CommandQueue> queues_;
    std::vector<bool> busy_;
    std::deque<cl::Event> events_;
    /// The first and the last event of each.
    std::vector<std::pair<std::size_t, std::size_t>> spans_;
    bool in_span_ = false;
    Stopwatch host_clock_;
    std::vector<Interval> host_intervals_;
};

}  // namespace pixelbench::gpu
