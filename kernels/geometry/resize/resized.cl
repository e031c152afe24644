// The sums of resize.cl, for a thread alone. The table holds that kernel's `columns` and then its `rows`.
// integers: the input's height, the output's width and height, and the taps along x and y.
REMAP {
    const int width = integers[1], height = integers[2], taps_x = integers[3], taps_y = integers[4];
    GLOBAL const float* row = table + width * (taps_x + 1) + y;
    const int first_y = (int)row[0];
    UNROLL for (int pixel = 0; pixel < count; ++pixel) {
        GLOBAL const float* column = table + (plain ? x + pixel : min(x + pixel, width - 1));
        const int first_x = (int)column[0];
        float sums[CHANNELS];
        UNROLL for (int i = 0; i < CHANNELS; ++i) sums[i] = 0.0f;
        for (int run = 0; run < TAPS_X; run += RUN) {
            float down[RUN * CHANNELS];
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) down[i] = 0.0f;
            EACH_TAP for (int tap = 0; tap < TAPS_Y; ++tap) {
                float samples[4 * CHANNELS];
                READ(first_x + run, min(first_y + tap, integers[0] - 1), RUN, false, samples);
                const float weight = row[(tap + 1) * height];
                UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) {
                    const bool weighted = WEIGHTED && i % CHANNELS < COLORS;
                    const float sample = weighted ? samples[i] * samples[i - i % CHANNELS + CHANNELS - 1] : samples[i];
                    down[i] = add_tap(down[i], sample, weight, SAMPLE_BYTES);
                }
            }
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i) {
                sums[i % CHANNELS] = add_tap(sums[i % CHANNELS], down[i], column[(run + i / CHANNELS + 1) * width], SAMPLE_BYTES);
            }
        }
        const float alpha = sums[CHANNELS - 1];
        UNROLL for (int i = 0; i < CHANNELS; ++i) {
            out[pixel * CHANNELS + i] = !WEIGHTED || i == COLORS ? sums[i] : alpha > 1e-30f ? sums[i] / alpha : 0.0f;
        }
    }
}
