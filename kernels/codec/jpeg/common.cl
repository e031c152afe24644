// What the JPEG decoder and encoder share.

// Where each coefficient, row by row, stands in the stream.
#define ZIGZAG_POSITIONS                                                                                 \
    {0,  1,  5,  6,  14, 15, 27, 28, 2,  4,  7,  13, 16, 26, 29, 42, 3,  8,  12, 17, 25, 30,             \
     41, 43, 9,  11, 18, 24, 31, 40, 44, 53, 10, 19, 23, 32, 39, 45, 52, 54, 20, 22, 33, 38,             \
     46, 51, 55, 60, 21, 34, 37, 47, 50, 56, 59, 61, 35, 36, 48, 49, 57, 58, 62, 63}

// Local memory holds a block of shorts for each thread, so placed that every thread keeps to its own bank.
#define BLOCK_SLOT(thread, index) (((index) >> 1) * (2 * THREADS) + 2 * (thread) + ((index) & 1))

// The 32 bits that start `skipped` bits into `high`; `skipped` is below 32.
INLINE uint bits_from(uint high, uint low, uint skipped) {
#ifdef NVIDIA_PTX
    uint result;
    asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(skipped));
    return result;
#else
    return (uint)(((uint64)high << 32 | low) << skipped >> 32);
#endif
}

INLINE int byte_of(uint word, const int index) { return (int)(word >> 8 * index & 255u); }

INLINE uint clamp_to_byte(int value) { return (uint)min(max(value, 0), 255); }

// The rotations of libjpeg's accurate integer DCT, with factors of 13 fractional bits. Each is a symmetric matrix, so
// it serves both directions.
INLINE void rotate_even(int first, int second, int* rotated) {
    const int both = (first + second) * 4433;
    rotated[0] = both + first * 6270;
    rotated[1] = both - second * 15137;
}

INLINE void rotate_odd(int first, int second, int third, int fourth, int* rotated) {
    const int all = (first + second + third + fourth) * 9633;
    const int outer = (first + fourth) * -7373;
    const int inner = (second + third) * -20995;
    const int upper = all - (first + third) * 3196;
    const int lower = all - (second + fourth) * 16069;
    rotated[0] = first * 12299 + outer + upper;
    rotated[1] = second * 25172 + inner + lower;
    rotated[2] = third * 16819 + inner + upper;
    rotated[3] = fourth * 2446 + outer + lower;
}

// The sum of `value` over the threads of lower `rank`, which numbers the group's threads in any order. All of them
// must call it. `sums` has SUM_WORDS words, and can be used again at once.
#define SUM_RUN 16
#define SUM_WORDS (THREADS + THREADS / SUM_RUN + 1)

INLINE uint sum_before(uint value, int rank, LOCAL uint* sums, uint* total) {
    sums[rank] = value;
    BARRIER();
    uint before = 0;
    for (int i = rank - rank % SUM_RUN; i < rank; ++i) before += sums[i];
    if (rank % SUM_RUN == SUM_RUN - 1 || rank == THREADS - 1) sums[THREADS + rank / SUM_RUN] = before + value;
    BARRIER();
    *total = 0;
    for (int run = 0; run * SUM_RUN < THREADS; ++run) {
        const uint sum = sums[THREADS + run];
        *total += sum;
        if (run < rank / SUM_RUN) before += sum;
    }
    return before;
}
