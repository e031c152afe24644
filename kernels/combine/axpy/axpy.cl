// values: alpha.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = fma(values[0], a[i], b[i]);
}
