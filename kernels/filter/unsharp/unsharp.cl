// a is the image and b its blur. values: amount, threshold.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) {
        const float detail = a[i] - b[i];
        out[i] = i == COLORS ? a[i] : fma(detail - fmin(fmax(detail, -values[1]), values[1]), values[0], a[i]);
    }
}
