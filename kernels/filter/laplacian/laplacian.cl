// VARIANT is half the size. The compiler drops the kernel's zeros.
VARIANTS(3)
NEIGHBOURHOOD(VARIANT == 2 ? 2 : 1, CHANNELS) {
    const float weights[3][25] = {{0, 1, 0, 1, -4, 1, 0, 1, 0},
                                  {2, 0, 2, 0, -8, 0, 2, 0, 2},
                                  {2, 4, 4, 4, 2, 4, 0, -8, 0, 4, 4, -8, -24, -8, 4, 4, 0, -8, 0, 4, 2, 4, 4, 4, 2}};
    REAL lines[ROWS + 2 * RADIUS_Y][LINE_SAMPLES];
    UNROLL for (int step = 0; step < ROWS + 2 * RADIUS_Y; ++step) {
        LOAD_LINE(lines[step], step - RADIUS_Y);
        const int row = step - 2 * RADIUS_Y, size = 2 * RADIUS_X + 1;
        UNROLL for (int i = 0; i < QUAD * CHANNELS; ++i) {
            if (row < 0) continue;
            REAL sum = 0.0f;
            UNROLL for (int tap = 0; tap < size * size; ++tap) {
                const float weight = weights[VARIANT][tap];
                if (weight != 0.0f) sum = fma(lines[row + tap / size][i + tap % size * CHANNELS], weight, sum);
            }
            if (i % CHANNELS == COLORS) sum = lines[row + RADIUS_Y][i + RADIUS_X * CHANNELS];
            out[row * QUAD * CHANNELS + i] = SAMPLE_BYTES == 4 ? sum : fabs(sum);
        }
    }
}
