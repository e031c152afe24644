// values: three rows of three weights and an offset. Grey counts as three equal channels.
PIXEL(4 - CHANNELS % 2) {
    UNROLL for (int row = 0; row < 3; ++row) {
        REAL sum = values[4 * row + 3];
        UNROLL for (int i = 0; i < 3; ++i) sum = fma(a[CHANNELS >= 3 ? i : 0], values[4 * row + i], sum);
        out[row] = sum;
    }
    if (CHANNELS % 2 == 0) out[OUT_CHANNELS - 1] = a[CHANNELS - 1];
}
