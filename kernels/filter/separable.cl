// Both halves of a small separable kernel in registers, with the same bits as two passes of dense.cl: each line is
// summed along the row, and added into the rows that it touches.
// values: scale, offset, TAPS_X weights along the row, TAPS_Y down the column.
WINDOW {
    UNROLL for (int i = 0; i < ROWS * 4 * CHANNELS; ++i) out[i] = 0.0f;
    UNROLL for (int step = 0; step < ROWS + TAPS_Y - 1; ++step) {
        float line[LINE_SAMPLES];
        LOAD_LINE(line, step - RADIUS_Y);
        UNROLL for (int i = 0; i < LINE_SAMPLES; ++i) {
            if (PREMULTIPLY && i % CHANNELS < COLORS) line[i] *= line[i - i % CHANNELS + COLORS];
        }
        UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
            float along = 0.0f;
            UNROLL for (int tap = 0; tap < TAPS_X; ++tap) along = fma(line[i + tap * CHANNELS], values[2 + tap], along);
            UNROLL for (int tap = 0; tap < TAPS_Y; ++tap) {
                if (step - tap < 0 || step - tap >= ROWS) continue;
                float* sum = out + (step - tap) * 4 * CHANNELS + i;
                if (i % CHANNELS < FILTERED) *sum = fma(along, values[2 + TAPS_X + tap], *sum);
                if (i % CHANNELS == FILTERED && tap == RADIUS_Y) *sum = line[i + RADIUS_X * CHANNELS];
            }
        }
    }
    NAME(conclude)(out, values);
}
