// Counts each colour channel's samples in BINS bins.
KERNEL(THREADS) clear_counts(GLOBAL uint* counts) { counts[GROUP_X * THREADS + THREAD] = 0; }

// 256 bins are counted in local memory, in several interleaved copies, so that few threads meet at a bin or a bank.
#define COPIES (COLORS == 1 ? 16 : COLORS == 4 ? 4 : 8)

KERNEL(THREADS) count_samples(SWEEP_PARAMETERS, GLOBAL uint* counts) {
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
        if (SAMPLE_BYTES < 4 || samples[i] == samples[i]) atomic_add(COUNTER(i % CHANNELS * BINS + bin_of(samples[i], SAMPLE_BYTES)), 1u);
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
