// Each line gives a difference and a smoothed value for each sample, which three output rows share.
// RESULT is an expression in gx and gy.
WINDOW {
    float difference[ROWS + 2][4 * CHANNELS], smooth[ROWS + 2][4 * CHANNELS];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        float line[LINE_SAMPLES];
        LOAD_LINE(line, step - 1);
        UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
            const float left = line[i], centre = line[i + CHANNELS], right = line[i + 2 * CHANNELS];
            difference[step][i] = right - left;
            smooth[step][i] = i % CHANNELS == COLORS ? centre : fma(2.0f, centre, left + right);
            if (step < 2) continue;
            const float gx = fma(2.0f, difference[step - 1][i], difference[step - 2][i] + difference[step][i]);
            const float gy = smooth[step][i] - smooth[step - 2][i];
            out[(step - 2) * 4 * CHANNELS + i] = i % CHANNELS == COLORS ? smooth[step - 1][i] : RESULT;
        }
    }
}
