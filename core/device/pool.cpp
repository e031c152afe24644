#include "core/device/pool.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace pixelbench {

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

std::shared_ptr<Memory> Pool::take(MemoryKind kind, std::size_t bytes) {
    const std::scoped_lock lock(shelf_->mutex);
    const auto found = std::ranges::find_if(shelf_->idle, [&](const std::shared_ptr<Memory>& entry) {
        return entry->kind == kind && entry->bytes >= bytes && entry->bytes <= bytes + bytes / 4;
    });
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

void Pool::clear() {
    const std::scoped_lock lock(shelf_->mutex);
    shelf_->idle.clear();
    shelf_->idle_bytes = 0;
}

std::shared_ptr<Memory> Pool::lend(std::shared_ptr<Memory> memory) {
    // Memory that is shared with a device carries state (who has it, where its pages lie), so it is not reused.
    if (is_shared(memory->kind)) return memory;
    Memory* lent = memory.get();
    return {lent, [memory = std::move(memory), home = std::weak_ptr(shelf_)](Memory*) mutable {
                if (const auto shelf = home.lock()) shelf->put(std::move(memory));
            }};
}

}  // namespace pixelbench
