#include "core/device/device.hpp"

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace pixelbench {

void Device::open() {
    if (open_) return;
    const Stopwatch watch;
    start();
    init_ms_ += watch.elapsed_ms();
    open_ = true;
}

std::shared_ptr<Memory> Device::acquire(MemoryKind kind, std::size_t bytes) {
    if (auto kept = pool_.take(kind, bytes)) return kept;
    const std::size_t idle_limit = std::min<std::size_t>(info().memory_bytes / 8, 2'000'000'000);
    try {
        return pool_.adopt(allocate(kind, bytes), idle_limit);
    } catch (const Error&) {
        pool_.clear();
        return pool_.adopt(allocate(kind, bytes), idle_limit);
    }
}

std::shared_ptr<Memory> Device::constant(const std::vector<float>& numbers) {
    const std::size_t bytes = numbers.size() * sizeof(float);
    if (queues() == nullptr) {
        auto memory = acquire(MemoryKind::pageable, bytes);
        std::memcpy(memory->host, numbers.data(), bytes);
        return memory;
    }
    auto memory = acquire(MemoryKind::device, bytes);
    const Memory source{bytes, reinterpret_cast<std::byte*>(const_cast<float*>(numbers.data()))};
    queues()->upload(0, {&source, 0, memory.get(), 0, bytes, true});
    return memory;
}

}  // namespace pixelbench
