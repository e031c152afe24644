// The size of the sum, which integer images can hold.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = fabs(a[i]);
}
