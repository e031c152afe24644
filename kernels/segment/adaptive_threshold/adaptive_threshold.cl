// a is the image and b its local mean. values: how far above the mean a sample must be.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = i == COLORS ? a[i] : a[i] - b[i] > values[0] ? FULL_SCALE : 0.0f;
}
