// values: the level.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = i == COLORS ? a[i] : a[i] > values[0] ? FULL_SCALE : 0.0f;
}
