// B is RGBA, of A's size. values: the opacity for each level of B's alpha, and A's white over B's.
// VARIANT 1 makes RGB of a grey A. Where nothing covers it, A keeps its very bits.
VARIANTS(2)
PIXEL(VARIANT == 1 && CHANNELS < 3 ? CHANNELS + 2 : CHANNELS) {
    const REAL cover = fmin(b[3] * values[0], 1.0f);
    REAL of_b = cover;
    if (CHANNELS % 2 == 0) out[OUT_CHANNELS - 1] = a[CHANNELS - 1];
    if (CHANNELS != COLORS) {
        const REAL alpha = fma(1.0f - cover, a[CHANNELS - 1], cover * FULL_SCALE);
        out[OUT_CHANNELS - 1] = alpha;
        of_b = cover * FULL_SCALE / alpha;
    }
    UNROLL for (int i = 0; i < OUT_CHANNELS - 1 + OUT_CHANNELS % 2; ++i) {
        const REAL under = a[CHANNELS < 3 ? 0 : i];
        out[i] = CHOOSE(cover > 0.0f, fma(of_b, b[i] * values[1], (1.0f - of_b) * under), under);
    }
}
