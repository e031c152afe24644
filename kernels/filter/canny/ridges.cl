// Where the gradient is greatest along its direction: 255 above the high level, 1 above the low one. values: those two.
INLINE REAL NAME(size_of)(REAL gradient) { return as_float(as_uint(gradient) & ~3u); }

NEIGHBOURHOOD(1, 1) {
    REAL lines[ROWS + 2][LINE_SAMPLES];
    UNROLL for (int step = 0; step < ROWS + 2; ++step) {
        LOAD_LINE(lines[step], step - 1);
        if (step < 2) continue;
        const REAL *above = lines[step - 2], *beside = lines[step - 1], *below = lines[step];
        UNROLL for (int x = 1; x <= QUAD; ++x) {
            const TRUTH even = (as_uint(beside[x]) & 1u) == 0u, straight = (as_uint(beside[x]) & 2u) == 0u;
            const REAL size = NAME(size_of)(beside[x]);
            const REAL before = NAME(size_of)(CHOOSE(straight, CHOOSE(even, beside[x - 1], above[x]), CHOOSE(even, above[x - 1], above[x + 1])));
            const REAL after = NAME(size_of)(CHOOSE(straight, CHOOSE(even, beside[x + 1], below[x]), CHOOSE(even, below[x + 1], below[x - 1])));
            const TRUTH ridge = (size > fmax(before, values[0])) & ((size > after) | (straight & (size == after)));
            out[(step - 2) * QUAD + x - 1] = CHOOSE(ridge, CHOOSE(size > values[1], 255.0f, 1.0f), 0.0f);
        }
    }
}
