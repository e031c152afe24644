// `steps` holds 8 rows of 8 for each colour channel, in 255ths.
KERNEL(THREADS) quantize(SWEEP_PARAMETERS, GLOBAL uchar* RESTRICT to, int to_pitch, GLOBAL const float* RESTRICT steps) {
    FOR_EACH_QUAD(UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
        if (i % CHANNELS == COLORS) continue;
        const float step = steps[i % CHANNELS * 64 + (y & 7) * 8 + (x & 4) + i / CHANNELS];
        samples[i] = floor(samples[i] * 255.0f / step + 0.5f) * step * (1.0f / 255);
    } store_quad(to, to_pitch, x, y, samples);)
}
