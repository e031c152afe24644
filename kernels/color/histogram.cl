// Counts each colour channel's visible samples in BINS bins. `ranges` is read only for floats.
KERNEL(THREADS) clear_counts(GLOBAL uint* counts) { counts[GROUP_X * THREADS + THREAD] = 0; }

// 256 bins are counted in local memory, in several interleaved copies, so that few threads meet at a bin or a bank.
#define COPIES (COLORS == 1 ? 16 : COLORS == 4 ? 4 : 8)

KERNEL(THREADS) count_samples(SWEEP_PARAMETERS, GLOBAL uint* counts, GLOBAL const float* ranges) {
    float range[2 * CHANNELS];
    UNROLL for (int i = 0; i < 2 * CHANNELS; ++i) range[i] = SAMPLE_BYTES == 4 && i < 2 * COLORS ? ranges[i] : 0.0f;
#if BINS == 256
    LOCAL_ARRAY uint copies[COLORS * BINS * COPIES];
    for (int i = THREAD; i < COLORS * BINS * COPIES; i += THREADS) copies[i] = 0;
    BARRIER();
#define COUNTER(bin) (copies + (bin) * COPIES + THREAD % COPIES)
#else
#define COUNTER(bin) (counts + (bin))
#endif
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (!IS_SEEN(i) || (SAMPLE_BYTES == 4 && samples[i] != samples[i])) continue;
        const int bin = SAMPLE_BYTES == 4 ? float_bin(samples[i], range[i % CHANNELS * 2], range[i % CHANNELS * 2 + 1]) : bin_of(samples[i], SAMPLE_BYTES);
        atomic_add(COUNTER(i % CHANNELS * BINS + bin), 1u);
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
