// Replaces each colour sample by its bin's entry in the table. The channels' tables lie STRIDE entries apart.
POINT {
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = i == COLORS ? a[i] : table[i * STRIDE + bin_of(a[i], SAMPLE_BYTES)];
}
