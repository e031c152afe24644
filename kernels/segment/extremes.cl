// EXTREME is fmin or fmax, and REACHES lists how far the element reaches to either side in each of its rows. Each line
// is loaded once, and its extremes over growing widths go into the rows that want that width.
WINDOW {
    const int reaches[2 * RADIUS_Y + 1] = {REACHES};
    UNROLL for (int step = 0; step < ROWS + 2 * RADIUS_Y; ++step) {
        float line[LINE_SAMPLES], along[RADIUS_X + 1][4 * CHANNELS];
        LOAD_LINE(line, step - RADIUS_Y);
        UNROLL for (int i = 0; i < 4 * CHANNELS; ++i) {
            const float* centre = line + RADIUS_X * CHANNELS + i;
            along[0][i] = *centre;
            UNROLL for (int reach = 1; reach <= RADIUS_X; ++reach) {
                along[reach][i] = EXTREME(along[reach - 1][i], EXTREME(centre[-reach * CHANNELS], centre[reach * CHANNELS]));
            }
            UNROLL for (int row = 0; row < ROWS; ++row) {
                const int tap = step - row;
                if (tap < 0 || tap > 2 * RADIUS_Y) continue;
                float* found = out + row * 4 * CHANNELS + i;
                if (i % CHANNELS < COLORS) *found = tap == 0 ? along[reaches[tap]][i] : EXTREME(*found, along[reaches[tap]][i]);
                if (i % CHANNELS == COLORS && tap == RADIUS_Y) *found = *centre;
            }
        }
    }
}
