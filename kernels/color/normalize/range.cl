// `range` gets the least and the greatest finite colour sample.
// This makes integers that are ordered as the floats are, and floats of them again.
INLINE int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }

#define NO_SAMPLE 3.402823466e38f

KERNEL(THREADS) clear_range(GLOBAL float* range) {
    if (THREAD < 2) range[THREAD] = THREAD == 0 ? NO_SAMPLE : -NO_SAMPLE;
}

KERNEL(THREADS) find_range(SWEEP_PARAMETERS, GLOBAL int* range) {
    LOCAL_ARRAY int found[2];
    if (THREAD < 2) found[THREAD] = THREAD == 0 ? 0x7fffffff : -0x7fffffff;
    BARRIER();
    float least = NO_SAMPLE, greatest = -NO_SAMPLE;
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (i % CHANNELS == COLORS || x + i / CHANNELS >= width) continue;
        if (SAMPLE_BYTES == 4 && !(fabs(samples[i]) <= NO_SAMPLE)) continue;
        least = fmin(least, samples[i]);
        greatest = fmax(greatest, samples[i]);
    })
    atomic_min(found, ordered((int)as_uint(least)));
    atomic_max(found + 1, ordered((int)as_uint(greatest)));
    BARRIER();
    if (THREAD >= 2) return;
    // As integers, positive floats keep their order; as unsigned ones, negative floats reverse theirs.
    const int bits = ordered(found[THREAD]);
    if (THREAD == 0 && bits >= 0) atomic_min(range, bits);
    if (THREAD == 0 && bits < 0) atomic_max((GLOBAL uint*)range, (uint)bits);
    if (THREAD == 1 && bits >= 0) atomic_max(range + 1, bits);
    if (THREAD == 1 && bits < 0) atomic_min((GLOBAL uint*)range + 1, (uint)bits);
}
