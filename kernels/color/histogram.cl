// Counts each colour channel's samples in BINS bins, and looks them up in a table of bin numbers that an operation's
// make_table has derived from the counts.

INLINE int bin_of(float sample) {
    if (SAMPLE_BYTES == 4) return (int)(saturate_level(sample, 1.0f) * 65535.0f + 0.5f);
    return (int)(as_uint(sample + MAGIC) & (BINS - 1));
}

KERNEL(THREADS) clear_counts(GLOBAL uint* counts) { counts[GROUP_X * THREADS + THREAD] = 0; }

// 256 bins are counted in local memory, in several interleaved copies, so that few threads meet at a bin or a bank.
#define COPIES (COLORS == 1 ? 16 : 8)

KERNEL(THREADS) count_samples(GLOBAL const uchar* RESTRICT from, int from_pitch, int width, int height, int groups,
                              GLOBAL uint* counts) {
#if BINS == 256
    LOCAL_ARRAY uint copies[COLORS * BINS * COPIES];
    for (int i = THREAD; i < COLORS * BINS * COPIES; i += THREADS) copies[i] = 0;
    BARRIER();
#define COUNTER(bin) (copies + (bin) * COPIES + THREAD % COPIES)
#else
#define COUNTER(bin) (counts + (bin))
#endif
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (i % CHANNELS == COLORS || x + i / CHANNELS >= width) continue;
        if (SAMPLE_BYTES < 4 || samples[i] == samples[i]) atomic_add(COUNTER(i % CHANNELS * BINS + bin_of(samples[i])), 1u);
    })
#if BINS == 256
    BARRIER();
    for (int bin = THREAD; bin < COLORS * BINS; bin += THREADS) {
        uint count = 0;
        for (int copy = 0; copy < COPIES; ++copy) count += copies[bin * COPIES + (copy + THREAD) % COPIES];
        if (count > 0) atomic_add(counts + bin, count);
    }
#endif
}

KERNEL(THREADS) apply_table(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                            int width, int height, int groups, GLOBAL const ushort* RESTRICT table) {
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (i % CHANNELS == COLORS) continue;
        const float level = as_float(as_uint(MAGIC) | table[i % CHANNELS * BINS + bin_of(samples[i])]) - MAGIC;
        samples[i] = SAMPLE_BYTES == 4 ? level / 65535.0f : level;
    } store_quad(to, to_pitch, x, y, samples);)
}
