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

std::error_code put(const fs::path& path, const char* mode, std::string_view bytes) {
    File file(std::fopen(path.c_str(), mode));
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return last_error();
    // A full disk may show only when the last buffer is written.
    return std::fclose(file.release()) == 0 ? std::error_code() : last_error();
}

/// Makes a new file that has no name until it is whole, so that a kill leaves nothing behind. Returns false, and makes
/// nothing, if that fails, as it does where the file system has no such files.
bool put_whole(const fs::path& path, std::string_view bytes) {
    const int nameless = open((path.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    const File file(nameless < 0 ? nullptr : fdopen(nameless, "wb"));
    if (!file) return false;
    std::setvbuf(file.get(), nullptr, _IONBF, 0);
    const std::string handle = fmt::format("/proc/self/fd/{}", nameless);
    return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

std::error_code replace(const fs::path& path, const fs::file_status& old, std::string_view bytes) {
    std::error_code error;
    // Through a link, it is the file linked to that changes.
    const fs::path target = fs::exists(old) ? fs::canonical(path, error) : path;
    if (error) return error;
    // A rename would get past the old file's write protection.
    if (fs::exists(old) && access(target.c_str(), W_OK) != 0) return last_error();

    if (!fs::exists(old) && put_whole(target, bytes)) return {};
    thread_local std::mt19937 random(std::random_device{}());
    const fs::path partial = target.parent_path() / fmt::format(".pixelbench-{}-{:x}", getpid(), random());
    if (!put_whole(partial, bytes)) error = put(partial, "wbxe", bytes);
    std::error_code ignored;
    if (!error && fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
    if (!error) fs::rename(partial, target, error);
    if (error) fs::remove(partial, ignored);
    return error;
}

}  // namespace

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
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    // A pipe or a device must be written to, not replaced.
    const std::error_code error = fs::is_other(old) ? put(path, "wbe", bytes) : replace(path, old, bytes);
    if (error) throw Error(fmt::format("cannot write '{}': {}", path.string(), error.message()));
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
