// Each conversion changes three samples in place. VARIANT is the number of a Conversion.
// values: white, its inverse, and a matrix of three rows of three weights and an offset.
INLINE void NAME(by_matrix)(REAL* v, const float* values) {
    const REAL x = v[0], y = v[1], z = v[2];
    UNROLL for (int i = 0; i < 3; ++i) {
        v[i] = fma(z, values[4 * i + 4], fma(y, values[4 * i + 3], fma(x, values[4 * i + 2], values[4 * i + 5])));
    }
}

INLINE void NAME(to_hsv)(REAL* v, const float* values) {
    const REAL r = v[0], g = v[1], b = v[2];
    const REAL most = fmax(fmax(r, g), b), spread = most - fmin(fmin(r, g), b);
    const REAL sector = CHOOSE(most == r, CHOOSE(g < b, 6.0f, 0.0f), CHOOSE(most == g, 2.0f, 4.0f));
    const REAL turn = fma(sector, spread, CHOOSE(most == r, g - b, CHOOSE(most == g, b - r, r - g)));
    // One division serves both quotients.
    const REAL whole = fmax(spread * 6.0f, 1e-18f), value = CHOOSE(most > 1e-18f, most, 1.0f);
    const REAL scale = values[0] / (whole * value);
    v[0] = turn * value * scale;
    v[1] = spread * whole * scale;
    v[2] = most;
}

INLINE void NAME(from_hsv)(REAL* v, const float* values) {
    const REAL sixths = v[0] * values[1] * 6.0f, spread = v[1] * values[1] * v[2], most = v[2];
    // How far each channel lies below the largest, by the hue's distance from its opposite.
    const REAL below[3] = {2.0f - fabs(sixths - 3.0f), fabs(sixths - 2.0f) - 1.0f, fabs(sixths - 4.0f) - 1.0f};
    UNROLL for (int i = 0; i < 3; ++i) v[i] = most - spread * fmin(fmax(below[i], 0.0f), 1.0f);
}

// A float's bits are nearly its logarithm, which gives x^(-1/3) within 3.5%. The series of (1 - e)^(-2/3) does the rest.
INLINE REAL NAME(cube_root)(REAL x) {
    const REAL guess = as_float(0x54a21d2au - (as_uint(x) >> 16) * 21845u);
    const REAL root = x * guess * guess, e = fma(0.0f - root, guess, 1.0f);
    const REAL tail = fma(fma(fma(e, 308.0f / 729, 110.0f / 243), e, 40.0f / 81), e, 5.0f / 9);
    return root * fma(fma(tail, e, 2.0f / 3), e, 1.0f);
}

// Likewise x^(5/4), from x^(-1/4) and the series of (1 - e)^(-3/4).
INLINE REAL NAME(five_fourths)(REAL x) {
    const REAL guess = as_float(0x4f58ab00u - (as_uint(x) >> 16) * 16384u);
    const REAL root = x * guess * guess * guess, e = fma(0.0f - root, guess, 1.0f);
    const REAL tail = fma(fma(fma(e, 33649.0f / 65536, 4389.0f / 8192), e, 1155.0f / 2048), e, 77.0f / 128);
    return x * root * fma(fma(fma(tail, e, 21.0f / 32), e, 0.75f), e, 1.0f);
}

// From linear light; the matrix gives X, Y and Z as shares of white.
INLINE void NAME(to_lab)(REAL* v, const float* values) {
    NAME(by_matrix)(v, values);
    REAL f[3];
    UNROLL for (int i = 0; i < 3; ++i) {
        f[i] = CHOOSE(v[i] > 216.0f / 24389, NAME(cube_root)(v[i]), fma(v[i], 841.0f / 108, 4.0f / 29));
    }
    const float step = values[0] * (1.0f / 255);
    v[0] = fma(f[1], 1.16f * values[0], -0.16f * values[0]);
    v[1] = fma(f[0] - f[1], 500.0f * step, 128.0f * step);
    v[2] = fma(f[1] - f[2], 200.0f * step, 128.0f * step);
}

INLINE void NAME(from_lab)(REAL* v, const float* values) {
    const REAL y = fma(v[0], values[1] * (1 / 1.16f), 4.0f / 29);
    const REAL f[3] = {y + fma(v[1], values[1] * 0.51f, -0.256f), y, y - fma(v[2], values[1] * 1.275f, -0.64f)};
    UNROLL for (int i = 0; i < 3; ++i) {
        v[i] = CHOOSE(f[i] > 6.0f / 29, f[i] * f[i] * f[i], (f[i] - 4.0f / 29) * (108.0f / 841));
    }
    NAME(by_matrix)(v, values);
    UNROLL for (int i = 0; i < 3; ++i) {
        // sRGB's power is 1 / 2.4. Negative light would make subnormals, which are slow on CPUs.
        const REAL raised = NAME(five_fourths)(NAME(cube_root)(fmax(v[i], 0.003f)));
        v[i] = CHOOSE(v[i] > 0.0031308f, fma(raised, 1.055f * values[0], -0.055f * values[0]), v[i] * (12.92f * values[0]));
    }
}

VARIANTS(5)
PIXEL(4 - CHANNELS % 2) {
    UNROLL for (int i = 0; i < 3; ++i) out[i] = a[CHANNELS >= 3 ? i : 0];
    if (VARIANT == 0) NAME(by_matrix)(out, values);
    if (VARIANT == 1) NAME(to_hsv)(out, values);
    if (VARIANT == 2) NAME(from_hsv)(out, values);
    if (VARIANT == 3) NAME(to_lab)(out, values);
    if (VARIANT == 4) NAME(from_lab)(out, values);
    if (CHANNELS % 2 == 0) out[OUT_CHANNELS - 1] = a[CHANNELS - 1];
}
