#include "kernels/codec/jpeg/refusal.hpp"

namespace pixelbench::kernels::jpeg {

std::string_view reason_of(Refusal refusal) {
    switch (refusal) {
        case Refusal::none: return "none";
        case Refusal::not_jpeg: return "not JPEG";
        case Refusal::progressive: return "progressive";
        case Refusal::arithmetic_coding: return "arithmetic coding";
        case Refusal::lossless_or_hierarchical: return "lossless or hierarchical";
        case Refusal::twelve_bit: return "12-bit";
        case Refusal::cmyk: return "CMYK";
        case Refusal::other_colour_space: return "other colour space";
        case Refusal::other_sampling: return "other sampling";
        case Refusal::several_scans: return "several scans";
        case Refusal::too_large: return "too large";
        case Refusal::out_of_range: return "out of range";
        case Refusal::damaged: return "damaged";
        case Refusal::did_not_converge: return "did not converge";
        case Refusal::wrong_packet: return "wrong packet";
    }
    return "unknown";
}

}  // namespace pixelbench::kernels::jpeg
