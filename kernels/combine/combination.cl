// VARIANT is the number of a Combination.
VARIANTS(6)
SAMPLE {
    if (VARIANT == 0) return a + b;
    if (VARIANT == 1) return a - b;
    if (VARIANT == 2) return a * b * (1.0f / FULL_SCALE);
    if (VARIANT == 3) return fabs(a - b);
    return VARIANT == 4 ? fmin(a, b) : fmax(a, b);
}
