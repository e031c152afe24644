// Sorting networks in registers. Each line of SIZE samples is sorted once. Two output rows share SIZE - 1 lines, which
// are merged once; each then finds its median between those and its own last line. The compiler drops the exchanges
// that no median depends on, and shares the merges that neighbouring pairs of rows repeat.
// SORT_LINE and MERGE_LINES are lists of exchanges on v, from network.hpp.
#define EXCHANGE(i, j) { const float low = fmin(v[i], v[j]); v[j] = fmax(v[i], v[j]); v[i] = low; }

INLINE void NAME(sort_line)(float* v) { SORT_LINE }

INLINE float NAME(pick)(const float* merged, const float* line) {
    float median = merged[SIZE * SIZE / 2];
    UNROLL for (int i = 0; i < SIZE; ++i) median = fmin(median, fmax(merged[SIZE * SIZE / 2 - 1 - i], line[i]));
    return median;
}

// From SIZE + 1 sorted lines, or from SIZE if there is only one row.
INLINE void NAME(two_medians)(const float* lines, float* out) {
    float v[(SIZE - 1) * SIZE];
    UNROLL for (int i = 0; i < (SIZE - 1) * SIZE; ++i) v[i] = lines[SIZE + i];
    MERGE_LINES
    out[0] = NAME(pick)(v, lines);
    if (ROWS > 1) out[4 * CHANNELS] = NAME(pick)(v, lines + SIZE * SIZE);
}

// All rows of one sample. The loops stay small, one to a function, or the compiler would give up unrolling them.
INLINE void NAME(column)(const float* lines, float* out) {
    float sorted[(ROWS + SIZE - 1) * SIZE];
    UNROLL for (int i = 0; i < (ROWS + SIZE - 1) * SIZE; ++i) sorted[i] = lines[i / SIZE * LINE_SAMPLES + i % SIZE * CHANNELS];
    UNROLL for (int line = 0; line < ROWS + SIZE - 1; ++line) NAME(sort_line)(sorted + line * SIZE);
    UNROLL for (int row = 0; row < ROWS; row += 2) NAME(two_medians)(sorted + row * SIZE, out + row * 4 * CHANNELS);
}

WINDOW {
    float lines[(ROWS + SIZE - 1) * LINE_SAMPLES];
    UNROLL for (int line = 0; line < ROWS + SIZE - 1; ++line) LOAD_LINE(lines + line * LINE_SAMPLES, line - RADIUS_Y);
    // With several channels the largest network overflows the registers anyway, and takes long to compile unrolled.
#if SIZE < 7 || CHANNELS == 1
    UNROLL
#else
    _Pragma("unroll 1")
#endif
    for (int i = 0; i < 4 * CHANNELS; ++i) NAME(column)(lines + i, out + i);
}
