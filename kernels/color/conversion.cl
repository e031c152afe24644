// values: a factor, which SHRINKS makes a divisor so that white stays exactly white.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = SHRINKS ? a[i] / values[0] : a[i] * values[0];
}
