// values: three whole-number weights, and one over their sum.
POINT {
    out[0] = fma(a[2], values[2], fma(a[1], values[1], a[0] * values[0])) * values[3];
    if (CHANNELS == 4) out[OUT_CHANNELS - 1] = a[CHANNELS - 1];
}
