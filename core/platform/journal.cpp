#include "core/platform/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace pixelbench {
namespace {

struct Head {
    std::uint64_t length = 0;
    std::uint64_t checksum = 0;
};

std::uint64_t checksum_of(std::string_view record) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(record.data()), record.size());
}

}  // namespace

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0666)) {
    check_errno(descriptor_ >= 0);
    // Some network file systems have no locks.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    close(descriptor_);
    throw Error("another run is writing it");
}

Journal::~Journal() {
    close(descriptor_);
}

void Journal::replay(const std::function<void(std::size_t, std::string_view)>& visit) {
    for (std::string record; !(record = read(end_)).empty(); end_ += sizeof(Head) + record.size()) visit(end_, record);
}

std::size_t Journal::add(std::string_view record) {
    if (!std::exchange(has_added_, true)) check_errno(ftruncate(descriptor_, static_cast<off_t>(end_)) == 0);
    const Head head{record.size(), checksum_of(record)};
    const std::string bytes = std::string(reinterpret_cast<const char*>(&head), sizeof(head)).append(record);
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count =
            pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(end_ + done));
        check_errno(count > 0);
        done += count;
    }
    return std::exchange(end_, end_ + bytes.size());
}

std::string Journal::read(std::size_t position) const {
    const auto start = static_cast<off_t>(position);
    Head head;
    const bool is_there = pread(descriptor_, &head, sizeof(head), start) == sizeof(head) &&
                          std::cmp_less_equal(head.length, lseek(descriptor_, 0, SEEK_END) - start);
    std::string record(is_there ? head.length : 0, '\0');
    check_errno(pread(descriptor_, record.data(), record.size(), start + off_t{sizeof(head)}) >= 0);
    return checksum_of(record) == head.checksum ? record : std::string();
}

void Journal::remove() {
    unlink(path_.c_str());
}

}  // namespace pixelbench
