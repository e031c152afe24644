#pragma once

#include "core/device/cpu/cpu_device.hpp"
#include "core/device/device_list.hpp"
#include "core/error.hpp"
#include "gpu/gpu_device.hpp"
#include "tests/support/idle_queues.hpp"

namespace pixelbench {

/// Computes nothing. Like a CUDA context after a fault, it fails at one call and at every call from then on.
class DyingDevice : public gpu::GpuDevice, Blas {
public:
    using GpuDevice::prepare;

    explicit DyingDevice(int calls) : calls_left_(calls) {
        info_ = {"cuda:0", "dying", "", true, 1U << 30U, 1U << 30U, {all_transfers.begin(), all_transfers.end()}};
    }

    std::shared_ptr<Memory> create(MemoryKind kind, std::size_t bytes) override {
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
        return [this](Queue) { enqueue(); };
    }
    Work prepare(const Gemm&) override { return prepare(Launch()); }
    Blas& blas() override { return *this; }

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
    std::unique_ptr<Queues> create_queues() override {
        call();
        return std::make_unique<IdleQueues>([this](IdleQueues::Call kind) {
            if (kind == IdleQueues::Call::finishes) busy = false;
            kind == IdleQueues::Call::enqueues ? enqueue() : call();
        });
    }

    int calls_left_;
};

/// The CPU, and `device` as cuda:0.
inline DeviceList devices_with(const std::shared_ptr<Device>& device) {
    return DeviceList({{"cuda", [device] { return std::vector{device}; }}});
}

}  // namespace pixelbench
