// values: the background, and one over white.
PIXEL(CHANNELS - 1 + CHANNELS % 2) {
    const REAL cover = a[CHANNELS - 1] * values[1];
    UNROLL for (int i = 0; i < OUT_CHANNELS; ++i) {
        out[i] = CHANNELS == COLORS ? a[i] : CHOOSE(cover > 0.0f, fma(cover, a[i], (1.0f - cover) * values[0]), values[0]);
    }
}
