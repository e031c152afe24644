// Sorting networks in registers. Each line of SIZE samples is sorted once. Two output rows share SIZE - 1 lines, which
// are merged once; each then finds its median between those and its own last line. The compiler drops the exchanges
// that no median depends on, and shares the merges that neighbouring pairs of rows repeat.
#ifndef MEDIAN_MERGE
#define MEDIAN_MERGE
// Batcher's merge of the sorted runs v[0..first) and v[first..first + second), as if each were padded to 2^level.
INLINE void merge_runs(float* v, const int first, const int second, const int level) {
    UNROLL for (int shift = level; shift >= 0; --shift) {
        UNROLL for (int i = 0; i < first + second - (1 << shift); ++i) {
            const int block = (i + (1 << level) - first) >> shift;
            if (shift == level ? block != 0 : block % 2 == 0) continue;
            const float low = fmin(v[i], v[i + (1 << shift)]);
            v[i + (1 << shift)] = fmax(v[i], v[i + (1 << shift)]);
            v[i] = low;
        }
    }
}
#endif

INLINE void NAME(sort_line)(float* v) {
    UNROLL for (int i = 0; i + 1 < SIZE; i += 2) merge_runs(v + i, 1, 1, 0);
    merge_runs(v, 2, SIZE == 3 ? 1 : 2, 1);
    if (SIZE == 7) merge_runs(v + 4, 2, 1, 1);
    if (SIZE > 3) merge_runs(v, 4, SIZE - 4, 2);
}

INLINE void NAME(merge_lines)(float* v) {
    UNROLL for (int i = 0; i < SIZE - 1; i += 2) merge_runs(v + i * SIZE, SIZE, SIZE, SIZE == 3 ? 2 : 3);
    if (SIZE > 3) merge_runs(v, 2 * SIZE, 2 * SIZE, 4);
    if (SIZE == 7) merge_runs(v, 4 * SIZE, 2 * SIZE, 5);
}

INLINE float NAME(pick)(const float* merged, const float* line) {
    float median = merged[SIZE * SIZE / 2];
    UNROLL for (int i = 0; i < SIZE; ++i) median = fmin(median, fmax(merged[SIZE * SIZE / 2 - 1 - i], line[i]));
    return median;
}

WINDOW {
    float sorted[4 * CHANNELS][(ROWS + SIZE - 1) * SIZE];
    UNROLL for (int step = 0; step < ROWS + SIZE - 1; ++step) {
        float line[LINE_SAMPLES];
        LOAD_LINE(line, step - RADIUS_Y);
        UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
            float* own = sorted[i] + step * SIZE;
            UNROLL for (int tap = 0; tap < SIZE; ++tap) own[tap] = line[i + tap * CHANNELS];
            NAME(sort_line)(own);
            // A pair of rows is complete with its last line; a single row, one line sooner.
            const int row = ROWS == 1 ? step - SIZE + 1 : step - SIZE;
            if (row < 0 || row % 2 != 0) continue;
            float merged[(SIZE - 1) * SIZE];
            UNROLL for (int k = 0; k < (SIZE - 1) * SIZE; ++k) merged[k] = sorted[i][(row + 1) * SIZE + k];
            NAME(merge_lines)(merged);
            out[row * 4 * CHANNELS + i] = NAME(pick)(merged, sorted[i] + row * SIZE);
            if (ROWS > 1) out[(row + 1) * 4 * CHANNELS + i] = NAME(pick)(merged, own);
        }
    }
}
