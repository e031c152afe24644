#include "core/device/pool.hpp"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

namespace pixelbench {

namespace {

/// Above this, rounding up could decide whether a job fits its device.
constexpr std::size_t most_rounded = 64 << 20;

}  // namespace

struct Pool::Shelf {
    void put(std::shared_ptr<Memory> entry) {
        const std::scoped_lock lock(mutex);
        idle_bytes += entry->bytes;
        idle.push_front(std::move(entry));
        while (idle_bytes > idle_limit) {
            idle_bytes -= idle.back()->bytes;
            idle.pop_back();
        }
    }

    std::mutex mutex;
    /// The most recently returned first.
    std::list<std::shared_ptr<Memory>> idle;
    std::size_t idle_bytes = 0;
    std::size_t idle_limit = 0;
};

Pool::Pool() : shelf_(std::make_shared<Shelf>()) {}

std::size_t Pool::bucket_for(std::size_t bytes) {
    return bytes > most_rounded ? bytes : round_up(bytes, std::max<std::size_t>(std::bit_floor(bytes) / 8, 4096));
}

std::size_t Pool::largest_for(std::size_t bytes) {
    return bytes > most_rounded ? bytes + bytes / 4 : 2 * bucket_for(bytes);
}

std::shared_ptr<Memory> Pool::take(MemoryKind kind, std::size_t bytes, std::size_t most) {
    const std::scoped_lock lock(shelf_->mutex);
    auto found = shelf_->idle.end();
    for (auto entry = shelf_->idle.begin(); entry != shelf_->idle.end(); ++entry) {
        if ((*entry)->kind != kind || (*entry)->bytes < bytes || (*entry)->bytes > most) continue;
        found = entry;
        most = (*entry)->bytes - 1;
    }
    if (found == shelf_->idle.end()) return nullptr;
    std::shared_ptr<Memory> memory = std::move(*found);
    shelf_->idle.erase(found);
    shelf_->idle_bytes -= memory->bytes;
    return lend(std::move(memory));
}

std::shared_ptr<Memory> Pool::adopt(std::shared_ptr<Memory> memory, std::size_t idle_limit) {
    const std::scoped_lock lock(shelf_->mutex);
    shelf_->idle_limit = idle_limit;
    return lend(std::move(memory));
}

void Pool::clear(std::optional<MemoryKind> only) {
    const std::scoped_lock lock(shelf_->mutex);
    shelf_->idle.remove_if([&](const std::shared_ptr<Memory>& entry) {
        if (only && entry->kind != *only) return false;
        shelf_->idle_bytes -= entry->bytes;
        return true;
    });
}

std::shared_ptr<Memory> Pool::lend(std::shared_ptr<Memory> memory) {
    if (is_shared(memory->kind)) return memory;
    Memory* lent = memory.get();
    return {lent, [memory = std::move(memory), home = std::weak_ptr(shelf_)](Memory*) mutable {
                if (const auto shelf = home.lock()) shelf->put(std::move(memory));
            }};
}

}  // namespace pixelbench
