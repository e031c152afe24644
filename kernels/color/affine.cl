// values: scale, offset.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = i == COLORS ? a[i] : fma(a[i], values[0], values[1]);
}
