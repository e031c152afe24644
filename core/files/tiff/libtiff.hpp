#pragma once

#include <tiffio.h>

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "core/platform/storage.hpp"

namespace pixelbench {

class Input;

/// libtiff's handle on our bytes, with messages of its own. For one thread at a time.
class Tiff {
public:
    /// At the directory that lies at this position. Both throw Error.
    Tiff(const Input& input, std::uint64_t directory);
    Tiff(Storage& storage, bool big);
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;
    ~Tiff() = default;

    [[nodiscard]] TIFF* get() const { return handle_.get(); }

    /// Throws Error with libtiff's cause, unless it has worked.
    void check(bool has_worked);

    /// `Value` must be the type that libtiff has for the tag.
    template <class Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value absent = {}) const {
        TIFFGetField(get(), tag, &absent);
        return absent;
    }

    /// Empty if there is none.
    [[nodiscard]] std::string blob(std::uint32_t tag) const;

    template <class... Values>
    void set(std::uint32_t tag, Values... values) {
        check(TIFFSetField(get(), tag, values...) == 1);
    }

    /// From now on all is read from so many bytes further on.
    void shift_by(std::uint64_t bytes) { shift_ = bytes; }

    /// What libtiff has warned of, and the errors that it has got over.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// Whether the file leaves out what its further channels are, so that libtiff has called them unspecified.
    [[nodiscard]] bool lacks_extra_samples() const { return lacks_extra_samples_; }

private:
    void open(const char* mode);
    [[nodiscard]] std::uint64_t size() const;
    /// No exception may pass through libtiff, which is C.
    template <class Work>
    tmsize_t guarded(const Work& work) noexcept;
    void hear(const char* format, va_list arguments, bool is_error);

    const Input* input_ = nullptr;
    Storage* storage_ = nullptr;
    std::uint64_t position_ = 0;
    std::uint64_t shift_ = 0;
    std::exception_ptr failure_;
    std::string error_;
    std::vector<std::string> warnings_;
    bool lacks_extra_samples_ = false;
    /// Last, since closing it uses the others.
    std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace pixelbench
