#include "core/files/input.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "core/error.hpp"
#include "core/files/bytes.hpp"

namespace pixelbench {
namespace {

using vips::VSource;

VSource source_of_file(const std::filesystem::path& path) {
    check_errno(access(path.c_str(), R_OK) == 0);
    if (std::filesystem::is_directory(path)) throw Error("it is a folder");
    return VSource::new_from_file(path.c_str());
}

VSource source_of_bytes(std::string_view bytes) {
    if (bytes.empty()) throw Error("the file is empty");
    return VSource::new_from_memory(bytes.data(), bytes.size());
}

/// Until `bytes` are that many, or the source ends.
void read_on(const VSource& source, std::string& bytes, std::size_t most) {
    std::array<char, 1 << 16> block;
    while (bytes.size() < most) {
        const gint64 count =
            vips_source_read(source.get_source(), block.data(), std::min(block.size(), most - bytes.size()));
        if (count < 0) throw vips::VError();
        if (count == 0) return;
        bytes.append(block.data(), count);
    }
}

}  // namespace

Input::Input(const std::filesystem::path& path) : source_(source_of_file(path)) {
    sniff();
    std::error_code no_ordinary_file;
    file_size_ = std::filesystem::file_size(path, no_ordinary_file);
    if (!no_ordinary_file) path_ = path;
}

Input::Input(std::string_view bytes) : source_(source_of_bytes(bytes)), whole_(bytes) {
    sniff();
}

void Input::sniff() {
    read_on(source_, start_, 32);
    if (start_.empty()) throw Error("the file is empty");
}

std::size_t Input::size() const {
    return path_.empty() ? whole().size() : file_size_;
}

std::size_t Input::read(std::size_t position, void* to, std::size_t count) const {
    auto* bytes = static_cast<char*>(to);
    if (path_.empty()) return part_of(whole(), position).copy(bytes, count);
    const int file = VIPS_CONNECTION(source_.get_source())->descriptor;
    std::size_t done = 0;
    while (done < count && position < file_size_) {
        const ssize_t more = pread(file, bytes + done, count - done, static_cast<off_t>(position + done));
        check_errno(more >= 0);
        if (more == 0) break;
        done += more;
    }
    return done;
}

std::string Input::part(std::size_t position, std::size_t count) const {
    std::string bytes(std::min(count, size() - std::min(position, size())), '\0');
    bytes.resize(read(position, bytes.data(), bytes.size()));
    return bytes;
}

std::string_view Input::whole() const {
    const std::scoped_lock lock(mapping_);
    if (whole_.empty() && path_.empty()) {
        // libvips could map a pipe too, but would open it a second time.
        constexpr std::size_t most_bytes = std::size_t{1} << 30U;
        read_on(source_, piped_ = start_, most_bytes + 1);
        if (piped_.size() > most_bytes) throw Error("a pipe may bring 1 GiB at most; save it as a file first");
        whole_ = piped_;
    } else if (whole_.empty()) {
        std::size_t length = 0;
        const void* data = vips_source_map(source_.get_source(), &length);
        if (data == nullptr) throw vips::VError();
        whole_ = {static_cast<const char*>(data), length};
    }
    return whole_;
}

VSource Input::source() const {
    return path_.empty() ? source_of_bytes(whole()) : VSource::new_from_file(path_.c_str());
}

}  // namespace pixelbench
