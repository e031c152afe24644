#include "core/files/tiff/libtiff.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "core/files/decoder.hpp"
#include "core/files/input.hpp"

namespace pixelbench {

Tiff::Tiff(const Input& input, std::uint64_t directory) : input_(&input) {
    // Without a mapping and without the first directory; a long strip of plain pixels is taken in pieces.
    open("rmhC");
    check(TIFFSetSubDirectory(get(), directory) == 1);
}

Tiff::Tiff(Storage& storage, bool big) : storage_(&storage) {
    open(big ? "wl8" : "wl");
}

template <class Work>
tmsize_t Tiff::guarded(const Work& work) noexcept {
    try {
        const std::size_t count = work();
        position_ += count;
        return static_cast<tmsize_t>(count);
    } catch (...) {
        failure_ = std::current_exception();
        return -1;
    }
}

std::uint64_t Tiff::size() const {
    return input_ != nullptr ? input_->size() : storage_->size();
}

void Tiff::open(const char* mode) {
    const auto read = [](thandle_t handle, void* to, tmsize_t count) {
        Tiff& self = *static_cast<Tiff*>(handle);
        return self.guarded([&] {
            return self.input_ != nullptr ? self.input_->read(self.position_ + self.shift_, to, count)
                                          : self.storage_->read(self.position_, to, count);
        });
    };
    const auto write = [](thandle_t handle, void* from, tmsize_t count) {
        Tiff& self = *static_cast<Tiff*>(handle);
        return self.guarded([&] {
            self.storage_->write(self.position_, {static_cast<const char*>(from), static_cast<std::size_t>(count)});
            return count;
        });
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        Tiff& self = *static_cast<Tiff*>(handle);
        if (whence == SEEK_END) return self.position_ = self.size() + offset;
        return self.position_ = (whence == SEEK_CUR ? self.position_ : 0) + offset;
    };
    const auto length = [](thandle_t handle) -> toff_t { return static_cast<Tiff*>(handle)->size(); };
    const auto keep_open = [](thandle_t) { return 0; };
    const auto on_error = [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        static_cast<Tiff*>(handle)->hear(format, arguments, true);
        return 1;
    };
    const auto on_warning = [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        static_cast<Tiff*>(handle)->hear(format, arguments, false);
        return 1;
    };
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    handle_.reset(
        TIFFClientOpenExt("TIFF", mode, this, read, write, seek, keep_open, length, nullptr, nullptr, options.get()));
    check(handle_ != nullptr);
}

void Tiff::hear(const char* format, va_list arguments, bool is_error) {
    std::array<char, 300> buffer{};
    std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
    const std::string_view message = buffer.data();
    if (is_error) error_ = message;
    // A maker's own tags are no fault.
    if (message.starts_with("Unknown field with tag")) return;
    if (message.find("ExtraSamples doesn't match") != std::string_view::npos) {
        lacks_extra_samples_ = true;
    } else {
        add_warning(warnings_, message);
    }
}

void Tiff::check(bool has_worked) {
    if (failure_) std::rethrow_exception(failure_);
    if (has_worked) return;
    if (input_ != nullptr) throw damaged_file("TIFF", error_.empty() ? "libtiff gives no cause" : error_);
    throw Error(fmt::format("TIFF encoding failed ({})", error_));
}

std::string Tiff::blob(std::uint32_t tag) const {
    std::uint32_t size = 0;
    const char* bytes = nullptr;
    return TIFFGetField(get(), tag, &size, &bytes) == 1 ? std::string(bytes, size) : "";
}

}  // namespace pixelbench
