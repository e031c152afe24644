#pragma once

#include "core/device/queues.hpp"

namespace pixelbench {

/// Queues that move nothing. They report each call, and whether it leaves the device busy.
class IdleQueues : public Queues {
public:
    enum class Call { plain, enqueues, finishes };

    explicit IdleQueues(std::function<void(Call)> report = [](Call) {}) : report_(std::move(report)) {}

    void upload(int, const Copy& copy) override { report_(copy.blocking ? Call::plain : Call::enqueues); }
    void download(int queue, const Copy& copy) override { upload(queue, copy); }
    void share(const Memory&) override { report_(Call::plain); }
    void reclaim(const Memory&, bool) override { report_(Call::plain); }
    void start_clock() override { report_(Call::plain); }
    int enqueue_timed(int queue, const Work& work) override {
        work({this, queue});
        return 0;
    }
    Interval interval(int) override {
        report_(Call::plain);
        return {};
    }
    void wait_for(int, int) override { report_(Call::plain); }
    void finish() override { report_(Call::finishes); }

private:
    std::function<void(Call)> report_;
};

}  // namespace pixelbench
