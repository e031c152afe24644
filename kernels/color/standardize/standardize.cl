// values: each output channel's mean, and from the fifth on its deviation. VARIANT 1 makes RGB of grey.
VARIANTS(2)
PIXEL(VARIANT == 1 && CHANNELS < 3 ? CHANNELS + 2 : CHANNELS) {
    UNROLL for (int i = 0; i < OUT_CHANNELS; ++i) {
        const REAL sample = a[OUT_CHANNELS == CHANNELS ? i : i / 3];
        out[i] = (sample / FULL_SCALE - values[i]) / values[4 + i];
    }
}
