#include "core/execute/stacks.hpp"

namespace pixelbench {

Stacks::Stacks(const Batch& batch) : batch_(batch) {
    const std::vector<BatchItem>& items = batch.items;
    for (std::size_t first = 0, end = 1; first < items.size(); first = end++) {
        if (!items[first].page && items[first].stacked.empty()) continue;
        while (end < items.size() && items[end].input == items[first].input) ++end;
        Group& group = groups_[end - 1];
        group.first = first;
        group.count = end - first;
    }
}

Stacks::Group* Stacks::group_of(std::size_t index) {
    const auto found = groups_.lower_bound(index);
    return found == groups_.end() || found->second.first > index ? nullptr : &found->second;
}

ImageFile Stacks::read(std::size_t index, const ImageAllocator& allocate) {
    const BatchItem& item = batch_.items[index];
    Group& group = *group_of(index);
    {
        const std::scoped_lock lock(group.opening);
        if (!group.reader) group.reader = std::make_unique<PageReader>(item.input);
    }
    return group.reader->read(*item.page, allocate);
}

Stacks::Page Stacks::take(Stack& stack, std::size_t index) {
    Page page = std::move(stack.early.extract(index).mapped());
    --kept_pages_;
    kept_bytes_ -= page.image.format().bytes();
    room_.notify_all();
    return page;
}

std::vector<std::string> Stacks::add(std::size_t index, const std::string& output, Image image, ImageMetadata metadata,
                                     const SaveOptions& options) {
    Group& group = *group_of(index);
    std::unique_lock lock(mutex_);
    if (group.has_failed) return {};
    Stack& stack = group.stacks[output];
    ++kept_pages_;
    kept_bytes_ += image.format().bytes();
    stack.early[index] = {std::move(image), std::move(metadata)};
    // After an Error this stays set, so that no other thread goes on.
    if (std::exchange(stack.is_being_written, true)) return {};

    std::vector<std::string> notes;
    for (; stack.early.contains(group.first + stack.written); ++stack.written) {
        const Page page = take(stack, group.first + stack.written);
        lock.unlock();
        if (!stack.writer) {
            stack.writer = std::make_unique<StackWriter>(batch_.items[index].outputs.at(output),
                                                         static_cast<int>(group.count), options);
        }
        for (std::string& note : stack.writer->add(page.image, page.metadata)) {
            if (stack.told.insert(note).second) notes.push_back(std::move(note));
        }
        lock.lock();
    }
    stack.is_being_written = false;
    return notes;
}

void Stacks::wait_for_room(std::size_t pages, std::size_t bytes, const std::stop_token& stop) {
    if (groups_.empty()) return;
    std::unique_lock lock(mutex_);
    room_.wait(lock, stop, [&] { return kept_pages_ == 0 || (kept_pages_ < pages && kept_bytes_ < bytes); });
}

bool Stacks::is_in_vain(std::size_t index) {
    const Group* group = group_of(index);
    if (group == nullptr) return false;
    const std::scoped_lock lock(mutex_);
    return group->has_failed;
}

bool Stacks::end(std::size_t index, Ending ending) {
    Group* group = group_of(index);
    if (group == nullptr) return true;
    const std::scoped_lock lock(mutex_);
    const bool is_news = !group->has_failed;
    if (ending == Ending::done) ++group->done;
    if (ending == Ending::failed && !batch_.items[index].stacked.empty()) {
        group->has_failed = true;
        for (auto& [output, stack] : group->stacks) {
            while (!stack.early.empty()) take(stack, stack.early.begin()->first);
        }
    }
    if (++group->ended == group->count) {
        group->reader.reset();
        group->stacks.clear();
    }
    return is_news;
}

void Stacks::correct(BatchSummary& summary) const {
    for (const auto& [last, group] : groups_) {
        if (batch_.items[last].stacked.empty() || group.done == group.count) continue;
        summary.done -= group.done;
        if (group.has_failed) summary.dropped += group.count - 1;
    }
}

}  // namespace pixelbench
