// Calls the user's function, NAME(pixel), for one pixel at a time. A window reads straight from its tile, which suits
// any radius. `in` and `out` have four channels whatever the image has, so that code for colour is safe on grey.
#if RADIUS == 0
#define at(dx, dy, channel) in[min(max((int)(channel), 0), CHANNELS - 1)]

INLINE void NAME(pixel)(const float* in, float* out, const float* code_values);

POINT {
    float in[4], result[4];
    UNROLL for (int i = 0; i < 4; ++i) result[i] = in[i] = a[min(i, CHANNELS - 1)];
    NAME(pixel)(in, result, values);
    UNROLL for (int i = 0; i < CHANNELS; ++i) out[i] = result[i];
}

INLINE void NAME(pixel)(const float* in, float* out, const float* code_values) {
#else
#define at(dx, dy, channel) NAME(sample)(code_tile, code_x, code_y, dx, dy, channel)

INLINE float NAME(sample)(LOCAL const uchar* tile, int x, int y, int dx, int dy, int channel) {
    const int byte = tile_byte(x + min(max(dx, -RADIUS), RADIUS), y + min(max(dy, -RADIUS), RADIUS),
                               min(max(channel, 0), CHANNELS - 1) * SAMPLE_BYTES, CHANNELS * SAMPLE_BYTES, TILE_QUADS);
    const uint word = *(LOCAL const uint*)(tile + (byte & ~3));
    return SAMPLE_BYTES == 4 ? as_float(word) : sample_of(word, (byte & 3) / SAMPLE_BYTES, SAMPLE_BYTES);
}

INLINE void NAME(pixel)(const float* in, float* out, const float* code_values, LOCAL const uchar* code_tile, int code_x,
                        int code_y);

WINDOW {
    EACH_PIXEL for (int pixel = 0; pixel < 4 * ROWS; ++pixel) {
        float in[4], result[4];
        UNROLL for (int i = 0; i < 4; ++i) result[i] = in[i] = NAME(sample)(tile, pixel % 4, pixel / 4, 0, 0, i);
        NAME(pixel)(in, result, values, tile, pixel % 4, pixel / 4);
        UNROLL for (int i = 0; i < CHANNELS; ++i) out[pixel * CHANNELS + i] = result[i];
    }
}

INLINE void NAME(pixel)(const float* in, float* out, const float* code_values, LOCAL const uchar* code_tile, int code_x,
                        int code_y) {
#endif
// The user's code and the closing brace follow.
