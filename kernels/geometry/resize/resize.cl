// Sums down the columns, then along the row, RUN columns at a time; see resampled.cl. `columns` and `rows` hold each
// output position's first input position, and then each tap's weights. TAPS_X and TAPS_Y are numbers or the arguments.
KERNEL(THREADS) resize(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                       int from_height, int width, int height, GLOBAL const float* RESTRICT columns, int taps_x,
                       GLOBAL const float* RESTRICT rows, int taps_y) {
    LOCAL_ARRAY uint4 tile[TILE_UNITS * TILE_HEIGHT];
    const int across = (width + TILE_WIDTH - 1) / TILE_WIDTH;
    const int left = GROUP_X % across * TILE_WIDTH, top = GROUP_X / across * TILE_HEIGHT;
    const int x = min(left + THREAD % TILE_WIDTH, width - 1), first_x = (int)columns[x];
    EACH_ROW for (int step = 0; step < TILE_HEIGHT / ROW_STEP; ++step) {
        const int y = min(top + step * ROW_STEP + THREAD / TILE_WIDTH, height - 1), first_y = (int)rows[y];
        float sums[CHANNELS];
        UNROLL for (int i = 0; i < CHANNELS; ++i) sums[i] = 0.0f;
        for (int run = 0; run < TAPS_X; run += RUN) {
            float down[RUN * CHANNELS];
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) down[i] = 0.0f;
            EACH_TAP for (int tap = 0; tap < TAPS_Y; ++tap) {
                const float weight = rows[(tap + 1) * height + y];
                uint words[RUN * 4];
                float samples[RUN * CHANNELS];
                read_pixels(from + (int64)min(first_y + tap, from_height - 1) * from_pitch, first_x + run, words, RUN);
                weighted_samples(words, samples, RUN);
                // A tap without weight may lie on a NaN, or in the row's padding.
                UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) {
                    if (SAMPLE_BYTES < 4 || weight != 0.0f) down[i] = fma(samples[i], weight, down[i]);
                }
            }
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) {
                const float weight = columns[(run + i / CHANNELS + 1) * width + x];
                if (SAMPLE_BYTES < 4 || weight != 0.0f) sums[i % CHANNELS] = fma(down[i], weight, sums[i % CHANNELS]);
            }
        }
        put_pixel(tile, step * THREADS + THREAD, sums);
    }
    write_tile(tile, to, to_pitch, left, top, height);
}
