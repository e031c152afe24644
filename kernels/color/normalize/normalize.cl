// `range` holds the least and the greatest finite colour sample, as integers that are ordered as the floats are.
INLINE int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }

#define NO_SAMPLE 3.402823466e38f

KERNEL(THREADS) clear_range(GLOBAL int* range) {
    if (THREAD < 2) range[THREAD] = ordered((int)as_uint(THREAD == 0 ? NO_SAMPLE : -NO_SAMPLE));
}

KERNEL(THREADS) find_range(GLOBAL const uchar* RESTRICT from, int from_pitch, int width, int height, int groups,
                           GLOBAL int* range) {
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
    if (THREAD == 0) {
        atomic_min(range, found[0]);
        atomic_max(range + 1, found[1]);
    }
}

// Halves, since the distance between two finite floats may not be finite.
KERNEL(THREADS) stretch(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                        int width, int height, int groups, GLOBAL const int* RESTRICT range, float low, float high) {
    const float least = 0.5f * as_float((uint)ordered(range[0])), span = 0.5f * as_float((uint)ordered(range[1])) - least;
    const float gain = span > 1e-30f ? (high - low) / span : 0.0f;
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (i % CHANNELS == COLORS) continue;
        samples[i] = fma(fma(samples[i], 0.5f, -least), gain, low);
        if (SAMPLE_BYTES < 4) samples[i] = saturate_level(samples[i], FULL_SCALE) + 0.5f;
    } store_quad(to, to_pitch, x, y, samples);)
}
