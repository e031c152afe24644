#include "core/platform/storage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace pixelbench {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

void put_into_pipe(const fs::path& path, std::string_view bytes) {
    File file(std::fopen(path.c_str(), "wbe"));
    check_errno(file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
    check_errno(std::fclose(file.release()) == 0);
}

fs::path hidden_name_beside(const fs::path& path) {
    thread_local std::mt19937 random(std::random_device{}());
    return path.parent_path() / fmt::format(".pixelbench-{}-{:x}", getpid(), random());
}

fs::file_status status_of(const fs::path& path) {
    std::error_code absent;
    return fs::status(path, absent);
}

}  // namespace

NewFile::NewFile(const fs::path& path) : NewFile(path, status_of(path)) {}

NewFile::NewFile(const fs::path& path, const fs::file_status& old) : old_(old), target_(path) {
    if (fs::is_other(old)) throw Error("it is no ordinary file");
    if (fs::exists(old)) {
        std::error_code error;
        // Through a link, it is the file linked to that changes.
        target_ = fs::canonical(path, error);
        if (error) throw Error(error.message());
        // A rename would get past the old file's write protection.
        check_errno(access(target_.c_str(), W_OK) == 0);
    }
    static const bool can_name_descriptors = access("/proc/self/fd", X_OK) == 0;
    if (can_name_descriptors)
        descriptor_ = open((target_.parent_path() / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
    partial_ = hidden_name_beside(target_);
    descriptor_ = open(partial_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    check_errno(descriptor_ >= 0);
}

NewFile::~NewFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!partial_.empty()) unlink(partial_.c_str());
}

std::size_t NewFile::read(std::size_t position, void* to, std::size_t count) const {
    const ssize_t done = pread(descriptor_, to, count, static_cast<off_t>(position));
    check_errno(done >= 0);
    return done;
}

void NewFile::write(std::size_t position, std::string_view bytes) {
    size_ = std::max(size_, position + bytes.size());
    while (!bytes.empty()) {
        const ssize_t done = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
        check_errno(done > 0);
        bytes.remove_prefix(done);
        position += done;
    }
}

void NewFile::finish() {
    if (partial_.empty()) {
        const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
        const auto name_it = [&](const fs::path& name) {
            return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        if (!fs::exists(old_) && name_it(target_)) return;
        if (partial_ = hidden_name_beside(target_); !name_it(partial_)) {
            // Some file systems have files without names, and no links.
            std::error_code error;
            fs::copy_file(handle, partial_, error);
            if (error) throw Error(error.message());
        }
    }
    // A full disk may show only now.
    check_errno(close(std::exchange(descriptor_, -1)) == 0);
    std::error_code ignored;
    if (fs::exists(old_)) fs::permissions(partial_, old_.permissions(), ignored);
    check_errno(rename(partial_.c_str(), target_.c_str()) == 0);
    partial_.clear();
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    const auto failure = [&](const std::string& cause) {
        return Error(fmt::format("cannot read '{}': {}", path.string(), cause));
    };
    const auto too_large = [&] { return failure(fmt::format("it is larger than the limit of {} bytes", max_bytes)); };

    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) throw failure(last_error().message());
    std::string bytes;
    std::error_code no_size;
    if (const std::uintmax_t size = fs::file_size(path, no_size); !no_size) {
        if (size > max_bytes) throw too_large();
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> block;
    while (std::feof(file.get()) == 0) {
        const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
        if (std::ferror(file.get()) != 0) throw failure(last_error().message());
        if (count > max_bytes - bytes.size()) throw too_large();
        bytes.append(block.data(), count);
    }
    return bytes;
}

std::optional<std::string_view> read_file_starting(const std::string& path, std::string_view start,
                                                   std::string& buffer) {
    struct stat status{};
    // Opening a pipe would already be noticed at its other end.
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) return std::nullopt;
    std::setvbuf(file.get(), nullptr, _IONBF, 0);
    std::size_t length = 0;
    const auto read_until = [&](std::size_t end) {
        if (buffer.size() < end) buffer.resize(end);
        length += std::fread(buffer.data() + length, 1, end - length, file.get());
        return std::ferror(file.get()) == 0;
    };
    // Most small files take one call this way.
    if (!read_until(std::min<std::size_t>(status.st_size, 128 << 10))) return std::nullopt;
    if (!std::string_view(buffer.data(), length).starts_with(start) || !read_until(status.st_size)) return std::nullopt;
    return std::string_view(buffer.data(), length);
}

void write_file(const fs::path& path, std::string_view bytes) {
    try {
        const fs::file_status old = status_of(path);
        // A pipe or a device must be written to, not replaced.
        if (fs::is_other(old)) return put_into_pipe(path, bytes);
        NewFile file(path, old);
        file.write(0, bytes);
        file.finish();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
    }
}

fs::path cache_directory() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value == nullptr ? "" : value);
    };
    if (const fs::path cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "pixelbench";
    return variable("HOME") / ".cache" / "pixelbench";
}

}  // namespace pixelbench
