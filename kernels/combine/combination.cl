// RESULT is an expression in x and y.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) {
        const float x = a[i], y = b[i];
        out[i] = i == COLORS ? x : RESULT;
    }
}
