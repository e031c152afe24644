#include "core/files/video/ffmpeg/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace pixelbench::video {
namespace {

thread_local Complaint* innermost_complaint = nullptr;

void judge(const AVCodecContext& codec, int level, std::string_view pattern) {
    // Decoders log errors for many files that are whole, such as for odd metadata. These mean that pixels are made up.
    constexpr std::array<std::string_view, 4> signs{"concealing", "error while decoding MB", "Error parsing NAL unit",
                                                    "Could not find ref"};
    auto* verdict = static_cast<Verdict*>(codec.opaque);
    if (verdict == nullptr || codec.global_quality != own_decoder_mark) return;
    if (level <= AV_LOG_ERROR) verdict->has_error = true;
    if (std::ranges::any_of(signs, [&](std::string_view sign) { return pattern.starts_with(sign); }))
        verdict->is_damaged = true;
}

void take_message(void* source, int level, const char* pattern, va_list arguments) {
    if (level > AV_LOG_INFO) return;
    const AVClass* kind = source == nullptr ? nullptr : *static_cast<const AVClass**>(source);
    if (kind == avcodec_get_class()) return judge(*static_cast<AVCodecContext*>(source), level, pattern);
    // A playlist only warns of a part that it passes over.
    const bool is_error = level <= AV_LOG_ERROR || std::string_view(pattern).starts_with("Failed to open segment");
    if (innermost_complaint == nullptr || kind == nullptr || !is_error || !innermost_complaint->text.empty()) return;
    std::array<char, 512> text{};
    std::vsnprintf(text.data(), text.size(), pattern, arguments);
    innermost_complaint->text = text.data();
    innermost_complaint->text.erase(innermost_complaint->text.find_last_not_of("\n .!") + 1);
}

}  // namespace

std::string error_text(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(status, text.data(), text.size());
    return text.data();
}

void check(int status, std::string_view doing) {
    if (status >= 0) return;
    const bool is_told = innermost_complaint != nullptr && !innermost_complaint->text.empty();
    throw Error(
        fmt::format("FFmpeg failed while {}: {}", doing, is_told ? innermost_complaint->text : error_text(status)));
}

Complaint::Complaint() : outer_(std::exchange(innermost_complaint, this)) {}

Complaint::~Complaint() {
    innermost_complaint = outer_;
}

void capture_log() {
    av_log_set_callback(take_message);
}

// As FFmpeg does, it takes a video that names none for BT.601.
YuvCoding::Matrix matrix_of(AVColorSpace space) {
    if (space == AVCOL_SPC_BT709) return YuvCoding::Matrix::bt709;
    const bool is_wide = space == AVCOL_SPC_BT2020_NCL || space == AVCOL_SPC_BT2020_CL;
    return is_wide ? YuvCoding::Matrix::bt2020 : YuvCoding::Matrix::bt601;
}

void set_colors(SwsContext& scaler, YuvCoding::Matrix matrix, bool from_full_range, bool to_full_range) {
    constexpr std::array spaces{SWS_CS_ITU601, SWS_CS_ITU709, SWS_CS_BT2020};
    const int* weights = sws_getCoefficients(spaces.at(static_cast<std::size_t>(matrix)));
    constexpr int one = 1 << 16;
    sws_setColorspaceDetails(&scaler, weights, from_full_range ? 1 : 0, weights, to_full_range ? 1 : 0, 0, one, one);
}

AVPixelFormat pixel_format_of(const Format& format) {
    const bool is_deep = format.type == PixelType::u16;
    if (format.channels == 1) return is_deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    if (format.channels == 3) return is_deep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    return is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
}

}  // namespace pixelbench::video
