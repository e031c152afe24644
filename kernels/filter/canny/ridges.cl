// Where the gradient is greatest along its direction: 255 above the high level, 1 above the low one. values: those two.
WINDOW {
    float lines[ROWS + 2][6], sizes[ROWS + 2][6];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        LOAD_LINE(lines[step], step - 1);
        UNROLL for (int i = 0; i < 6; ++i) sizes[step][i] = as_float(as_uint(lines[step][i]) & ~3u);
        if (step < 2) continue;
        const float *above = sizes[step - 2], *beside = sizes[step - 1], *below = sizes[step];
        UNROLL for (int x = 1; x <= 4; ++x) {
            const float size = beside[x];
            const bool odd = (as_uint(lines[step - 1][x]) & 1) != 0, diagonal = (as_uint(lines[step - 1][x]) & 2) != 0;
            const float before = diagonal ? (odd ? above[x + 1] : above[x - 1]) : odd ? above[x] : beside[x - 1];
            const float after = diagonal ? (odd ? below[x - 1] : below[x + 1]) : odd ? below[x] : beside[x + 1];
            const bool ridge = (size > fmax(before, values[0])) & ((size > after) | (!diagonal & (size == after)));
            out[(step - 2) * 4 + x - 1] = ridge ? (size > values[1] ? 255.0f : 1.0f) : 0.0f;
        }
    }
}
