// Pixel (x, y) is input pixel (left + x, top + y * step_y), or (left - x, ...) in VARIANT 1.
// integers: left, top, step_y, the input's width and height, and the border. values: the constant border's level.
REMAP {
    const int first_x = VARIANT == 1 ? integers[0] - x - (count - 1) : integers[0] + x;
    const int from_y = plain ? integers[1] + y * integers[2] : resolve_border(integers[1] + y * integers[2], integers[4], integers[5]);
    float run[4 * CHANNELS];
    if (plain || (count > 1 && from_y >= 0 && first_x >= 0 && first_x + count <= integers[3])) {
        READ(first_x, from_y, count, plain, run);
    } else {
        UNROLL for (int i = 0; i < count * CHANNELS; ++i) run[i] = values[0];
        _Pragma("unroll 1") for (int pixel = 0; from_y >= 0 && pixel < count; ++pixel) {
            const int from_x = resolve_border(first_x + pixel, integers[3], integers[5]);
            if (from_x < 0) continue;
            float one[4 * CHANNELS];
            READ(from_x, from_y, 1, false, one);
            put_run(one, CHANNELS, run, pixel, count);
        }
    }
    UNROLL for (int i = 0; i < count * CHANNELS; ++i) {
        out[i] = run[VARIANT == 1 ? (count - 1 - i / CHANNELS) * CHANNELS + i % CHANNELS : i];
    }
}
