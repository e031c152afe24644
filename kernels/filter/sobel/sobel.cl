// Each line gives a difference and a smoothed value for each sample, which three output rows share.
// VARIANT: 0 and 1 are the norms l1 and l2, 2 is x, 3 is y.
INLINE REAL NAME(result)(REAL gx, REAL gy) {
    if (VARIANT < 2) return VARIANT == 0 ? fabs(gx) + fabs(gy) : sqrt(fma(gx, gx, gy * gy));
    return SAMPLE_BYTES == 4 ? (VARIANT == 2 ? gx : gy) : fabs(VARIANT == 2 ? gx : gy);
}

VARIANTS(4)
NEIGHBOURHOOD(1, CHANNELS) {
    REAL difference[ROWS + 2][QUAD * CHANNELS], smooth[ROWS + 2][QUAD * CHANNELS];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        REAL line[LINE_SAMPLES];
        LOAD_LINE(line, step - 1);
        UNROLL for (int i = 0; i < QUAD * CHANNELS; ++i) {
            const REAL left = line[i], centre = line[i + CHANNELS], right = line[i + 2 * CHANNELS];
            difference[step][i] = right - left;
            smooth[step][i] = i % CHANNELS == COLORS ? centre : fma(2.0f, centre, left + right);
            if (step < 2) continue;
            const REAL gx = fma(2.0f, difference[step - 1][i], difference[step - 2][i] + difference[step][i]);
            const REAL gy = smooth[step][i] - smooth[step - 2][i];
            out[(step - 2) * QUAD * CHANNELS + i] = i % CHANNELS == COLORS ? smooth[step - 1][i] : NAME(result)(gx, gy);
        }
    }
}
