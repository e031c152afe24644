// A weighted sum over TAPS_X by TAPS_Y pixels. Each line is loaded once and added into all the rows that it touches,
// which keeps every sum in the order of the CPU's: row by row, and in a row 0, 16, 1, 17 and so on, then from 32.
// values: scale, offset. WEIGHTS points at the kernel. PREMULTIPLY and UNPREMULTIPLY weight colour by alpha.
WINDOW {
    UNROLL for (int i = 0; i < ROWS * 4 * CHANNELS; ++i) out[i] = 0.0f;
    EACH_LINE for (int step = 0; step < ROWS + TAPS_Y - 1; ++step) {
        float line[LINE_SAMPLES];
        LOAD_LINE(line, step - RADIUS_Y);
        UNROLL for (int i = 0; i < LINE_SAMPLES; ++i) {
            if (PREMULTIPLY && i % CHANNELS < COLORS) line[i] *= line[i - i % CHANNELS + COLORS];
        }
        UNROLL for (int row = 0; row < ROWS; ++row) {
            const int tap_y = step - row;
            if (tap_y < 0 || tap_y >= TAPS_Y) continue;
            UNROLL for (int turn = 0; turn < (TAPS_X + 31) / 32 * 32; ++turn) {
                const int tap_x = turn / 32 * 32 + turn % 32 / 2 + turn % 2 * 16;
                if (tap_x >= TAPS_X) continue;
                const float weight = WEIGHTS[tap_y * TAPS_X + tap_x];
                UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
                    float* sum = out + row * 4 * CHANNELS + i;
                    if (i % CHANNELS < FILTERED) *sum = fma(line[i + tap_x * CHANNELS], weight, *sum);
                    if (i % CHANNELS == FILTERED && tap_y == RADIUS_Y) *sum = line[i + RADIUS_X * CHANNELS];
                }
            }
        }
    }
    NAME(conclude)(out, values);
}
