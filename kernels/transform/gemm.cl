// c = a times b for a batch of row-major matrices. Work-groups are numbered along c's rows, then down, then by matrix.
#define GEMM_ARGUMENTS                                                                                 \
    int m, int n, int k, GLOBAL const float *RESTRICT a, int64 a_offset, int64 a_row, int64 a_batch,   \
        GLOBAL const float *RESTRICT b, int64 b_offset, int64 b_row, int64 b_batch, GLOBAL float *c,   \
        int64 c_offset, int64 c_row, int64 c_batch

#define LOCATE_TILE                                                            \
    const int across = (n + TILE - 1) / TILE, down = (m + TILE - 1) / TILE;    \
    const int left = GROUP_X % across * TILE, top = GROUP_X / across % down * TILE; \
    const int index = GROUP_X / across / down;                                 \
    a += a_offset + index * a_batch, b += b_offset + index * b_batch, c += c_offset + index * c_batch

#if CELLS == 1
// One thread for each cell of c, which reads its row and its column straight from global memory.
KERNEL(THREADS) gemm(GEMM_ARGUMENTS) {
    LOCATE_TILE;
    const int x = left + THREAD % SIDE, y = top + THREAD / SIDE;
    if (x >= n || y >= m) return;
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum = fma(a[y * a_row + i], b[i * b_row + x], sum);
    c[y * c_row + x] = sum;
}
#else
// SIDE by SIDE threads compute a tile of c, each thread CELLS by CELLS cells in registers. Slices of a
// (transposed) and b pass through local memory, and the next slice is fetched while this one is multiplied.
#define DEPTH (CELLS == 8 ? 8 : 128 / CELLS * SIDE / 16)
// A thread's cells lie in runs of this many.
#define RUN (CELLS < 4 ? CELLS : 4)
#define SHARE (TILE * DEPTH / THREADS)
#define PADDED (TILE + 4)
// Between the cells of a that one thread fetches. Either way a warp's stores to local memory fall into different banks.
#define A_STEP (CELLS == 8 ? 1 : DEPTH / SHARE)

INLINE void read_cells(LOCAL const float4* slice, int place, float* cells) {
    UNROLL for (int block = 0; block < CELLS / RUN; ++block) {
        uint words[RUN];
        read_local((LOCAL const uchar*)slice + 4 * RUN * (place + block * SIDE), 1, words, RUN);
        UNROLL for (int i = 0; i < RUN; ++i) cells[RUN * block + i] = as_float(words[i]);
    }
}

KERNEL_TWO_RESIDENT(THREADS) gemm(GEMM_ARGUMENTS) {
    LOCAL_ARRAY float4 a_slice[DEPTH * PADDED / 4], b_slice[DEPTH * PADDED / 4];
    LOCATE_TILE;
    const int column = THREAD % SIDE, row = THREAD / SIDE;
    // A thread fetches SHARE cells from one row of a, and SHARE from one row of b. Cells
    // beyond m and n go to results that are never stored, so any cell will do for them.
    const int a_y = THREAD * SHARE / DEPTH, a_x = A_STEP == 1 ? THREAD * SHARE % DEPTH : THREAD % A_STEP;
    const int b_y = THREAD / (TILE / SHARE), b_x = THREAD % (TILE / SHARE);
    a += min(top + a_y, m - 1) * a_row + a_x;
    b += b_y * b_row + left + b_x;
    float sums[CELLS][CELLS], a_next[SHARE], b_next[SHARE];
    UNROLL for (int i = 0; i < CELLS * CELLS; ++i) sums[i / CELLS][i % CELLS] = 0.0f;

    for (int start = 0; start < k + DEPTH; start += DEPTH, a += DEPTH, b += DEPTH * b_row) {
        UNROLL for (int i = 0; i < SHARE; ++i) {
            a_next[i] = start + a_x + i * A_STEP < k ? a[i * A_STEP] : 0.0f;
            b_next[i] = start + b_y < k && left + b_x + i * (TILE / SHARE) < n ? b[i * (TILE / SHARE)] : 0.0f;
        }
        if (start > 0) {
            UNROLL for (int depth = 0; depth < DEPTH; ++depth) {
                float a_cells[CELLS], b_cells[CELLS];
                read_cells(a_slice + depth * PADDED / 4, row, a_cells);
                read_cells(b_slice + depth * PADDED / 4, column, b_cells);
                UNROLL for (int i = 0; i < CELLS * CELLS; ++i) {
                    sums[i / CELLS][i % CELLS] = fma(a_cells[i / CELLS], b_cells[i % CELLS], sums[i / CELLS][i % CELLS]);
                }
            }
        }
        BARRIER();
        UNROLL for (int i = 0; i < SHARE; ++i) {
            ((LOCAL float*)a_slice)[(a_x + i * A_STEP) * PADDED + a_y] = a_next[i];
            ((LOCAL float*)b_slice)[b_y * PADDED + b_x + i * (TILE / SHARE)] = b_next[i];
        }
        BARRIER();
    }
    UNROLL for (int i = 0; i < CELLS * CELLS; ++i) {
        const int y = top + RUN * row + i / CELLS % RUN + i / CELLS / RUN * (TILE / 2);
        const int x = left + RUN * column + i % RUN + i % CELLS / RUN * (TILE / 2);
        if (y < m && x < n) c[y * c_row + x] = sums[i / CELLS][i % CELLS];
    }
}
#endif
