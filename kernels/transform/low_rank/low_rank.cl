// Gram-Schmidt, twice for each vector, by one work-group a channel; the twin of orthonormalize in low_rank.cpp. A thread
// looks after every THREADS-th element of all vectors, so only the dot products pass between threads.
#define AT_ONCE 8

// Leaves in `dots` the products of `vector` with up to AT_ONCE vectors from `others` on.
INLINE void find_dots(GLOBAL const float* vector, GLOBAL const float* others, int count, int length, LOCAL float* shares,
                      LOCAL float* dots) {
    float sums[AT_ONCE];
    UNROLL for (int k = 0; k < AT_ONCE; ++k) sums[k] = 0.0f;
    for (int i = THREAD; i < length; i += THREADS) {
        UNROLL for (int k = 0; k < AT_ONCE; ++k) sums[k] = fma(vector[i], others[(int64)min(k, count - 1) * length + i], sums[k]);
    }
    UNROLL for (int k = 0; k < AT_ONCE; ++k) shares[THREAD * AT_ONCE + k] = sums[k];
    BARRIER();
    if (THREAD < AT_ONCE) {
        float total = 0.0f;
        for (int thread = 0; thread < THREADS; ++thread) total += shares[thread * AT_ONCE + THREAD];
        dots[THREAD] = total;
    }
    BARRIER();
}

// The same `rank` vectors as the rows of one matrix and as the columns of another; `from_columns` says which is given.
KERNEL(THREADS) orthonormalize(GLOBAL float* all_rows, GLOBAL float* all_columns, int rank, int length, int from_columns) {
    LOCAL_ARRAY float shares[THREADS * AT_ONCE];
    LOCAL_ARRAY float dots[AT_ONCE];
    GLOBAL float* rows = all_rows + (int64)GROUP_X * rank * length;
    GLOBAL float* columns = all_columns + (int64)GROUP_X * rank * length;
    for (int j = 0; j < rank; ++j) {
        GLOBAL float* vector = rows + (int64)j * length;
        for (int i = THREAD; from_columns && i < length; i += THREADS) vector[i] = columns[(int64)i * rank + j];
        // Each of the two rounds has a step for every AT_ONCE earlier vectors, and one for the vector's own norm.
        const int steps = (j + AT_ONCE - 1) / AT_ONCE + 1;
        float before = 0.0f, after = 0.0f;
        for (int step = 0; step < 2 * steps; ++step) {
            const int first = min(step % steps * AT_ONCE, j), count = min(j - first, AT_ONCE);
            find_dots(vector, rows + (int64)first * length, max(count, 1), length, shares, dots);
            if (count == 0) before = after, after = dots[0];
            for (int i = THREAD; i < length; i += THREADS) {
                float rest = vector[i];
                for (int k = 0; k < count; ++k) rest = fma(-dots[k], rows[(int64)(first + k) * length + i], rest);
                vector[i] = rest;
            }
        }
        const float scale = after > fmax(0.25f * before, 1e-30f) ? 1.0f / sqrt(after) : 0.0f;
        for (int i = THREAD; i < length; i += THREADS) columns[(int64)i * rank + j] = vector[i] *= scale;
    }
}
