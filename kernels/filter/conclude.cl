// What follows the sums in dense.cl and separable.cl.
INLINE void NAME(conclude)(float* out, const float* values) {
    UNROLL for (int i = 0; i < ROWS * 4 * CHANNELS; ++i) {
        const float alpha = out[i - i % CHANNELS + CHANNELS - 1];
        if (UNPREMULTIPLY && i % CHANNELS < COLORS) out[i] = fabs(alpha) > 1e-30f ? out[i] / alpha : 0.0f;
        if (SCALED && i % CHANNELS < FILTERED) out[i] = fma(out[i], values[0], values[1]);
    }
}
