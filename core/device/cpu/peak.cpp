#include "core/device/cpu/peak.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/device/cpu/peak.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "core/device/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixelbench::HWY_NAMESPACE {
namespace {

double burst() {
    // Independent chains, enough to cover the latency of two units.
    constexpr int chains = 12;
    constexpr int rounds = 100'000;
    volatile float opaque = 0.5F;
    const Floats factor = splat(opaque);
    Floats sums[chains];
#pragma GCC unroll chains
    for (Floats& sum : sums) sum = splat(opaque);
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll chains
        for (Floats& sum : sums) sum = hn::MulAdd(sum, factor, factor);
    }
#pragma GCC unroll chains
    for (const Floats& sum : sums) opaque = hn::GetLane(sum);
    return 2.0 * chains * rounds * lanes;
}

void stream(std::byte* to, const std::byte* from, std::size_t bytes) {
    constexpr std::size_t vector = lanes * sizeof(float);
    std::size_t done = 0;
    for (; done + vector <= bytes; done += vector)
        hn::Stream(load(reinterpret_cast<const float*>(from + done)), floats, reinterpret_cast<float*>(to + done));
    hwy::FlushStream();
    std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace
}  // namespace pixelbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixelbench {

HWY_EXPORT(burst);
HWY_EXPORT(stream);

double multiply_add_burst() {
    return HWY_DYNAMIC_DISPATCH(burst)();
}

void copy_past_caches(std::byte* to, const std::byte* from, std::size_t bytes) {
    HWY_DYNAMIC_DISPATCH(stream)(to, from, bytes);
}

}  // namespace pixelbench
#endif
