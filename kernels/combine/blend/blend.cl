// values: B's share, for each level of the mask's summed colours if it has MASK_COLORS.
POINT {
    float of_b = values[0];
    if (MASK_COLORS > 0) of_b *= MASK_COLORS == 3 ? c[0] + c[MASK_COLORS / 2] + c[MASK_COLORS / 3 * 2] : c[0];
    if (CHANNELS != COLORS) {
        const float visible = of_b * b[CHANNELS - 1];
        const float alpha = fma(1.0f - of_b, a[CHANNELS - 1], visible);
        out[CHANNELS - 1] = alpha;
        of_b = alpha > 1e-30f ? visible / alpha : of_b;
    }
    UNROLL for (int i = 0; i < COLORS; ++i) out[i] = fma(of_b, b[i], (1.0f - of_b) * a[i]);
}
