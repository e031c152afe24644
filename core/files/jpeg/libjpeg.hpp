#pragma once

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <optional>
#include <span>
#include <string>

// After <cstdio>, which it needs and does not include.
#include <jpeglib.h>

namespace pixelbench {

/// libjpeg reports a failure by a call that must not return, and is C, through which no exception may pass.
class JpegErrors : public jpeg_error_mgr {
public:
    using Message = std::array<char, JMSG_LENGTH_MAX>;

    JpegErrors() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = [](j_common_ptr codec) {
            std::longjmp(static_cast<JpegErrors*>(codec->err)->exit_, 1);
        };  // NOLINT(*-setjmp-longjmp)
        emit_message = [](j_common_ptr codec, int level) {
            if (level >= 0) return;
            auto& self = *static_cast<JpegErrors*>(codec->err);
            if (self.num_warnings < std::ssize(self.warnings_))
                self.format_message(codec, self.warnings_[self.num_warnings].data());
            // Damage is passed over, but a file made of it could keep the decoder busy for hours.
            constexpr int most_warnings = 100;
            if (++self.num_warnings >= most_warnings) self.error_exit(codec);
        };
    }

    /// The first few.
    [[nodiscard]] std::span<const Message> warnings() const {
        return std::span(warnings_).first(std::min<std::size_t>(num_warnings, warnings_.size()));
    }

    /// Returns libjpeg's message if it fails within `calls`, which must hold nothing that has a destructor.
    template <class Codec, class Calls>
    [[gnu::noinline]] std::optional<std::string> failure_of(Codec& codec, const Calls& calls) {
        if (setjmp(exit_) == 0) {  // NOLINT(*-setjmp-longjmp)
            call_apart(calls);
            return std::nullopt;
        }
        Message message{};
        format_message(reinterpret_cast<j_common_ptr>(&codec), message.data());
        return message.data();
    }

private:
    /// Keeps their variables out of the frame that is jumped back to.
    template <class Calls>
    [[gnu::noinline]] static void call_apart(const Calls& calls) {
        calls();
    }

    std::jmp_buf exit_{};
    std::array<Message, 3> warnings_{};
};

}  // namespace pixelbench
