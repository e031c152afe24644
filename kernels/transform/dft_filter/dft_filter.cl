// Weights Hartley coefficients, as Passband::gain in dft_filter.cpp.
INLINE float low_pass(float ratio, int order) {
    float power = 1.0f;
    for (int i = 0; i < order; ++i) power *= ratio;
    return 1.0f / (1.0f + power);
}

KERNEL(THREADS) weigh(SWEEP_PARAMETERS, GLOBAL uchar* RESTRICT to, int to_pitch, float lower, float upper, int order) {
    FOR_EACH_QUAD(UNROLL for (int pixel = 0; pixel < 4; ++pixel) {
        const float fx = 2.0f * (float)min(x + pixel, width - x - pixel) / (float)width;
        const float fy = 2.0f * (float)min(y, height - y) / (float)height;
        const float squared = fx * fx + fy * fy;
        const float gain = low_pass(squared * upper, order) * (lower > 0.0f ? 1.0f - low_pass(squared * lower, order) : 1.0f);
        UNROLL for (int i = 0; i < CHANNELS; ++i) samples[pixel * CHANNELS + i] *= gain;
    } store_quad(to, to_pitch, x, y, samples);)
}
