// What the make_table kernels share. A work-group makes the table of one channel.
// A thread looks after this many neighbouring bins.
#define OWN_BINS (BINS / THREADS)

// The level that a bin stands for.
INLINE float level_of(uint bin) { return SAMPLE_BYTES == 4 ? (float)bin / 65535.0f : (float)bin; }

// The sum of `own` over the threads before this one, and over all. `shares` has a place for each thread.
INLINE uint64 sum_before(uint64 own, LOCAL uint64* shares, uint64* total) {
    BARRIER();
    shares[THREAD] = own;
    BARRIER();
    uint64 before = 0, all = 0;
    for (int thread = 0; thread < THREADS; ++thread) {
        if (thread == THREAD) before = all;
        all += shares[thread];
    }
    *total = all;
    return before;
}
