#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pixelbench {

/// The bytes of a file. Throws Error, naming the file, if it cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The bytes of an ordinary file that starts with `start`. None for any other, and where it cannot be read.
/// They lie in `buffer`, which only grows, so that one buffer serves many files.
std::optional<std::string_view> read_file_starting(const std::string& path, std::string_view start,
                                                   std::string& buffer);

/// Bytes that an encoder writes in any order, and may read again.
class Storage {
public:
    virtual ~Storage() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;
    /// Returns how many there were.
    virtual std::size_t read(std::size_t position, void* to, std::size_t count) const = 0;
    virtual void write(std::size_t position, std::string_view bytes) = 0;
};

/// An ordinary file that gets its name only once it is whole. Until then an old file stays as it is, and a kill leaves
/// nothing behind where the file system has files without names. It throws Error with the cause alone.
class NewFile : public Storage {
public:
    explicit NewFile(const std::filesystem::path& path);
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;
    ~NewFile() override;

    [[nodiscard]] std::size_t size() const override { return size_; }
    std::size_t read(std::size_t position, void* to, std::size_t count) const override;
    void write(std::size_t position, std::string_view bytes) override;
    void finish();

private:
    friend void write_file(const std::filesystem::path& path, std::string_view bytes);
    NewFile(const std::filesystem::path& path, const std::filesystem::file_status& old);

    std::filesystem::file_status old_;
    std::filesystem::path target_;
    /// Its hidden name, while it has one.
    std::filesystem::path partial_;
    int descriptor_ = -1;
    std::size_t size_ = 0;
};

/// Writes beside `path` and renames, so that a kill or a full disk leaves the old file or the new, never half of one.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Where compiled kernels and measured costs are kept: $XDG_CACHE_HOME/pixelbench, or ~/.cache/pixelbench.
std::filesystem::path cache_directory();

}  // namespace pixelbench
