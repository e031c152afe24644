// `range` gets RANGES pairs of the least and the greatest finite, visible sample: one for all colours, or one for each.
// This makes integers that are ordered as the floats are, and floats of them again.
INLINE int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }

#define NO_SAMPLE 3.402823466e38f

KERNEL(THREADS) clear_range(GLOBAL float* range) {
    if (THREAD < 2 * RANGES) range[THREAD] = THREAD % 2 == 0 ? NO_SAMPLE : -NO_SAMPLE;
}

KERNEL(THREADS) find_range(SWEEP_PARAMETERS, GLOBAL int* range) {
    LOCAL_ARRAY int found[2 * RANGES];
    const bool for_least = THREAD % 2 == 0;
    if (THREAD < 2 * RANGES) found[THREAD] = for_least ? 0x7fffffff : -0x7fffffff;
    BARRIER();
    float least[RANGES], greatest[RANGES];
    UNROLL for (int i = 0; i < RANGES; ++i) least[i] = NO_SAMPLE, greatest[i] = -NO_SAMPLE;
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (!IS_SEEN(i) || (SAMPLE_BYTES == 4 && !(fabs(samples[i]) <= NO_SAMPLE))) continue;
        const int own = i % CHANNELS % RANGES;
        least[own] = fmin(least[own], samples[i]);
        greatest[own] = fmax(greatest[own], samples[i]);
    })
    UNROLL for (int i = 0; i < RANGES; ++i) {
        atomic_min(found + 2 * i, ordered((int)as_uint(least[i])));
        atomic_max(found + 2 * i + 1, ordered((int)as_uint(greatest[i])));
    }
    BARRIER();
    if (THREAD >= 2 * RANGES) return;
    // As integers, positive floats keep their order; as unsigned ones, negative floats reverse theirs.
    const int bits = ordered(found[THREAD]);
    if (for_least && bits >= 0) atomic_min(range + THREAD, bits);
    if (for_least && bits < 0) atomic_max((GLOBAL uint*)range + THREAD, (uint)bits);
    if (!for_least && bits >= 0) atomic_max(range + THREAD, bits);
    if (!for_least && bits < 0) atomic_min((GLOBAL uint*)range + THREAD, (uint)bits);
}
