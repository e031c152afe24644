#pragma once

#include "core/device/cpu/cpu_device.hpp"
#include "core/device/device_list.hpp"
#include "core/error.hpp"
#include "gpu/gpu_device.hpp"

namespace pixelbench {

/// Computes nothing. Like a CUDA context after a fault, it fails at one call and at every call from then on.
class DyingDevice : public gpu::GpuDevice, Queues {
public:
    using GpuDevice::prepare;

    explicit DyingDevice(int calls) : calls_left_(calls) {
        info_ = {"cuda:0", "dying", "", true, 1U << 30U, 1U << 30U, {all_transfers.begin(), all_transfers.end()}};
    }

    std::shared_ptr<Memory> allocate(MemoryKind kind, std::size_t bytes) override {
        call();
        const std::shared_ptr<Memory> memory = allocate_pageable(bytes);
        memory->kind = kind;
        ++buffers;
        return {memory.get(), [this, memory](Memory*) {
                    --buffers;
                    released_while_busy = released_while_busy || busy;
                }};
    }
    std::size_t free_bytes() override {
        call();
        return info_.memory_bytes;
    }
    Work prepare(const Launch&) override {
        call();
        return [this](int) { enqueue(); };
    }
    Work prepare(const Gemm&) override { return prepare(Launch()); }
    Queues* queues() override { return this; }
    std::vector<std::string> disturbances() override { return {}; }

    int buffers = 0;
    bool busy = false;
    bool released_while_busy = false;

private:
    void call() {
        if (--calls_left_ < 0) throw Error("the context is lost");
    }
    void enqueue() {
        call();
        busy = true;
    }
    void start() override { call(); }
    void upload(int, const Copy& copy) override { copy.blocking ? call() : enqueue(); }
    void download(int queue, const Copy& copy) override { upload(queue, copy); }
    void share(const Memory&) override { call(); }
    void reclaim(const Memory&, bool) override { call(); }
    void start_clock() override { call(); }
    int enqueue_timed(int queue, const Work& work) override {
        work(queue);
        return 0;
    }
    Interval interval(int) override {
        call();
        return {};
    }
    void wait_for(int, int) override { call(); }
    void finish() override {
        busy = false;
        call();
    }

    int calls_left_;
};

/// The CPU, and `device` as cuda:0.
inline DeviceList devices_with(const std::shared_ptr<Device>& device) {
    return DeviceList({{"cuda", [device] { return std::vector{device}; }}});
}

}  // namespace pixelbench
