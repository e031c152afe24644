#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vips/vips8>

namespace pixelbench {

/// The bytes that a decoder reads: of a file, a pipe or memory. Any thread may use it. It throws Error or VError.
class Input {
public:
    explicit Input(const std::filesystem::path& path);
    /// The bytes must outlive it.
    explicit Input(std::string_view bytes);

    /// Empty unless it is an ordinary file.
    [[nodiscard]] const std::string& path() const { return path_; }
    /// Enough to tell the format by, without reading a pipe to its end.
    [[nodiscard]] const std::string& start() const { return start_; }
    [[nodiscard]] std::size_t size() const;

    /// Returns how many there were.
    std::size_t read(std::size_t position, void* to, std::size_t count) const;
    /// Shorter at the file's end.
    [[nodiscard]] std::string part(std::size_t position, std::size_t count) const;
    /// A file is mapped, so whatever is looked at counts as memory in use from then on.
    [[nodiscard]] std::string_view whole() const;
    /// A new one, for libvips' loaders.
    [[nodiscard]] vips::VSource source() const;

private:
    void sniff();

    std::string path_;
    vips::VSource source_;
    std::string start_;
    std::size_t file_size_ = 0;
    mutable std::mutex mapping_;
    mutable std::string piped_;
    mutable std::string_view whole_;
};

}  // namespace pixelbench
