// The Sobel gradient of the colour channel where it is steepest: its size, squared in VARIANT 1, with its direction in
// the two lowest bits: 0 along the row, 1 down the column, 2 down to the right, 3 down to the left.
VARIANTS(2)
NEIGHBOURHOOD(1, 1) {
    REAL difference[ROWS + 2][QUAD * CHANNELS], smooth[ROWS + 2][QUAD * CHANNELS];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        REAL line[LINE_SAMPLES];
        LOAD_LINE(line, step - 1);
        UNROLL for (int pixel = 0; pixel < QUAD; ++pixel) {
            REAL size = 0.0f, dx = 0.0f, dy = 0.0f;
            UNROLL for (int color = 0; color < CHANNELS; ++color) {
                if (color == COLORS) continue;
                const int i = pixel * CHANNELS + color;
                difference[step][i] = line[i + 2 * CHANNELS] - line[i];
                smooth[step][i] = fma(2.0f, line[i + CHANNELS], line[i] + line[i + 2 * CHANNELS]);
                if (step < 2) continue;
                const REAL gx = fma(2.0f, difference[step - 1][i], difference[step - 2][i] + difference[step][i]);
                const REAL gy = smooth[step][i] - smooth[step - 2][i];
                const REAL own = VARIANT == 1 ? fma(gx, gx, gy * gy) : fabs(gx) + fabs(gy);
                const TRUTH steeper = own > size;
                size = CHOOSE(steeper, own, size), dx = CHOOSE(steeper, gx, dx), dy = CHOOSE(steeper, gy, dy);
            }
            if (step < 2) continue;
            const WORD bits = as_uint(size) & ~3u;
            REAL result = as_float(bits | 2u | ((as_uint(dx) ^ as_uint(dy)) >> 31));
            // OpenCV's tangents of 67.5 and 22.5 degrees.
            result = CHOOSE(fma(fabs(dx), 79109.0f / 32768, -fabs(dy)) < 0.0f, as_float(bits | 1u), result);
            out[(step - 2) * QUAD + pixel] = CHOOSE(fma(fabs(dx), 13573.0f / 32768, -fabs(dy)) > 0.0f, as_float(bits), result);
        }
    }
}
