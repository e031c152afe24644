// values: three whole-number weights, and one over their sum.
PIXEL(2 - CHANNELS % 2) {
    out[0] = fma(a[2], values[2], fma(a[1], values[1], a[0] * values[0])) * values[3];
    if (CHANNELS % 2 == 0) out[OUT_CHANNELS - 1] = a[CHANNELS - 1];
}
