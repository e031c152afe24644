// The Sobel gradient of the colour channel where it is steepest: its size, squared if SQUARED, with its direction in
// the two lowest bits: 0 along the row, 1 down the column, 2 down to the right, 3 down to the left.
WINDOW {
    float difference[ROWS + 2][4 * CHANNELS], smooth[ROWS + 2][4 * CHANNELS];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        float line[LINE_SAMPLES];
        LOAD_LINE(line, step - 1);
        UNROLL for (int pixel = 0; pixel < 4; ++pixel) {
            float size = 0.0f, dx = 0.0f, dy = 0.0f;
            UNROLL for (int i = pixel * CHANNELS; i < pixel * CHANNELS + COLORS; ++i) {
                difference[step][i] = line[i + 2 * CHANNELS] - line[i];
                smooth[step][i] = fma(2.0f, line[i + CHANNELS], line[i] + line[i + 2 * CHANNELS]);
                if (step < 2) continue;
                const float gx = fma(2.0f, difference[step - 1][i], difference[step - 2][i] + difference[step][i]);
                const float gy = smooth[step][i] - smooth[step - 2][i];
                const float own = SQUARED ? fma(gx, gx, gy * gy) : fabs(gx) + fabs(gy);
                if (own > size) size = own, dx = gx, dy = gy;
            }
            if (step < 2) continue;
            // OpenCV's tangents of 22.5 and 67.5 degrees.
            uint direction = 2 + ((as_uint(dx) ^ as_uint(dy)) >> 31);
            if (fma(fabs(dx), 79109.0f / 32768, -fabs(dy)) < 0.0f) direction = 1;
            if (fma(fabs(dx), 13573.0f / 32768, -fabs(dy)) > 0.0f) direction = 0;
            out[(step - 2) * 4 + pixel] = as_float((as_uint(size) & ~3u) | direction);
        }
    }
}
