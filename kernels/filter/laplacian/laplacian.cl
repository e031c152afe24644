// WEIGHTS lists the kernel row by row; the compiler drops its zeros.
WINDOW {
    const float weights[] = {WEIGHTS};
    float lines[ROWS + 2 * RADIUS_Y][LINE_SAMPLES];
    UNROLL for (int step = 0; step < ROWS + 2 * RADIUS_Y; ++step) {
        LOAD_LINE(lines[step], step - RADIUS_Y);
        const int row = step - 2 * RADIUS_Y, size = 2 * RADIUS_X + 1;
        UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
            if (row < 0) continue;
            float sum = 0.0f;
            UNROLL for (int tap = 0; tap < size * size; ++tap) {
                if (weights[tap] != 0.0f) sum = fma(lines[row + tap / size][i + tap % size * CHANNELS], weights[tap], sum);
            }
            if (i % CHANNELS == COLORS) sum = lines[row + RADIUS_Y][i + RADIUS_X * CHANNELS];
            out[row * 4 * CHANNELS + i] = SAMPLE_BYTES == 4 ? sum : fabs(sum);
        }
    }
}
