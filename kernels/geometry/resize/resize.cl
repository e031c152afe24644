// Sums down the columns, then along the row; see resampled.cl. `columns` and `rows` hold each output position's first
// input position, and then each tap's weights. TAPS_X and TAPS_Y are numbers or the arguments. If the tile's input is
// at most SPAN pixels wide, the threads share its columns' sums; if SPAN is 0, each sums its own, RUN at a time.

INLINE void sum_down(GLOBAL const uchar* RESTRICT from, int from_pitch, int from_height, int x,
                     GLOBAL const float* RESTRICT row, int height, int taps_y, float* down) {
    const int first_y = (int)row[0];
    UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) down[i] = 0.0f;
    EACH_TAP for (int tap = 0; tap < TAPS_Y; ++tap) {
        uint words[RUN * 4];
        float samples[RUN * CHANNELS];
        read_pixels(from + (int64)min(first_y + tap, from_height - 1) * from_pitch, x, words, RUN);
        weighted_samples(words, samples, RUN);
        UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) down[i] = add_tap(down[i], samples[i], row[(tap + 1) * height], SAMPLE_BYTES);
    }
}

KERNEL(THREADS) resize(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                       int from_height, int width, int height, GLOBAL const float* RESTRICT columns, int taps_x,
                       GLOBAL const float* RESTRICT rows, int taps_y) {
    LOCAL_ARRAY uint4 tile[TILE_UNITS * TILE_HEIGHT];
    const int across = (width + TILE_WIDTH - 1) / TILE_WIDTH;
    const int left = GROUP_X % across * TILE_WIDTH, top = GROUP_X / across * TILE_HEIGHT;
    const int x = min(left + THREAD % TILE_WIDTH, width - 1), first_x = (int)columns[x];
    float down[RUN * CHANNELS];
#if SPAN > 0
    LOCAL_ARRAY uint4 planes[TILE_HEIGHT * CHANNELS * SPAN / 4];
    const int first_quad = (int)columns[left] / 4;
    const int quads = ((int)columns[min(left + TILE_WIDTH, width) - 1] + TAPS_X + 3) / 4 - first_quad;
    for (int item = THREAD; item < quads * TILE_HEIGHT; item += THREADS) {
        const int row = item / quads, quad = item - row * quads;
        sum_down(from, from_pitch, from_height, 4 * (first_quad + quad), rows + min(top + row, height - 1), height, taps_y, down);
        UNROLL for (int channel = 0; channel < CHANNELS; ++channel) {
            uint words[4];
            UNROLL for (int i = 0; i < 4; ++i) words[i] = as_uint(down[i * CHANNELS + channel]);
            write_local((LOCAL uchar*)(planes + (row * CHANNELS + channel) * (SPAN / 4) + quad), 1, words, 4);
        }
    }
    BARRIER();
#endif
    EACH_ROW for (int step = 0; step < TILE_HEIGHT / ROW_STEP; ++step) {
        const int row = step * ROW_STEP + THREAD / TILE_WIDTH;
        float sums[CHANNELS];
        UNROLL for (int i = 0; i < CHANNELS; ++i) sums[i] = 0.0f;
        for (int run = 0; run < TAPS_X; run += RUN) {
#if SPAN > 0
            LOCAL const float* own = (LOCAL const float*)planes + row * CHANNELS * SPAN + first_x - 4 * first_quad + run;
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) down[i] = own[i % CHANNELS * SPAN + i / CHANNELS];
#else
            sum_down(from, from_pitch, from_height, first_x + run, rows + min(top + row, height - 1), height, taps_y, down);
#endif
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) {
                sums[i % CHANNELS] = add_tap(sums[i % CHANNELS], down[i], columns[(run + i / CHANNELS + 1) * width + x], SAMPLE_BYTES);
            }
        }
        put_pixel(tile, step * THREADS + THREAD, sums);
    }
    write_tile(tile, to, to_pitch, left, top, to_pitch, height);
}
