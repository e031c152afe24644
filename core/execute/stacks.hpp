#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/execute/batch.hpp"
#include "core/files/pages.hpp"

namespace pixelbench {

/// The files that several items of a batch share: an input of many pages, and the stacks that these go to. Each is open
/// only while its items are under way. Items are known by their index. Any thread may use it.
class Stacks {
public:
    explicit Stacks(const Batch& batch);

    /// The item has a page. Throws Error.
    ImageFile read(std::size_t index, const ImageAllocator& allocate);

    /// Never waits: a page that comes early is kept until its turn. Returns the notes that are new for this stack.
    /// Throws Error, which may be that of a page that was kept.
    std::vector<std::string> add(std::size_t index, const std::string& output, Image image, ImageMetadata metadata,
                                 const SaveOptions& options);

    /// Until fewer pages and bytes than these are kept. The thread must have no item under way.
    void wait_for_room(std::size_t pages, std::size_t bytes, const std::stop_token& stop);

    /// Whether the item's stack has failed, so that it is not worth doing.
    [[nodiscard]] bool is_in_vain(std::size_t index);

    enum class Ending { done, failed, left };
    /// Returns false for a failure that follows another in the same stack.
    bool end(std::size_t index, Ending ending);

    /// A page is done only if its stack was finished.
    void correct(BatchSummary& summary) const;

private:
    struct Page {
        Image image;
        ImageMetadata metadata;
    };

    struct Stack {
        std::unique_ptr<StackWriter> writer;
        /// By index.
        std::map<std::size_t, Page> early;
        std::size_t written = 0;
        bool is_being_written = false;
        std::set<std::string> told;
    };

    /// The items of one input.
    struct Group {
        std::size_t first = 0;
        std::size_t count = 0;
        std::size_t ended = 0;
        std::size_t done = 0;
        bool has_failed = false;
        std::mutex opening;
        std::unique_ptr<PageReader> reader;
        /// By output node.
        std::map<std::string, Stack> stacks;
    };

    /// Null for an item that shares nothing.
    Group* group_of(std::size_t index);
    Page take(Stack& stack, std::size_t index);

    const Batch& batch_;
    /// By their last index. Only their members change.
    std::map<std::size_t, Group> groups_;
    std::mutex mutex_;
    std::condition_variable_any room_;
    std::size_t kept_pages_ = 0;
    std::size_t kept_bytes_ = 0;
};

}  // namespace pixelbench
