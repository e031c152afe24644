// PICKS lists the output's samples, as "a[2], b[0]".
POINT {
    const float picked[OUT_CHANNELS] = {PICKS};
    UNROLL for (int i = 0; i < OUT_CHANNELS; ++i) out[i] = picked[i];
}
