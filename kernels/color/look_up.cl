// Replaces each colour sample by its bin's entry in the table. The channels' tables lie STRIDE entries apart.
// For floats, values: each channel's least and greatest sample.
POINT {
#if SAMPLE_BYTES == 4
    UNROLL for (int i = 0; i < COLORS; ++i) out[i] = table[i * STRIDE + float_bin(a[i], values[2 * i], values[2 * i + 1])];
#else
    UNROLL for (int i = 0; i < COLORS; ++i) out[i] = table[i * STRIDE + bin_of(a[i], SAMPLE_BYTES)];
#endif
    if (CHANNELS != COLORS) out[CHANNELS - 1] = a[CHANNELS - 1];
}
