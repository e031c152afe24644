// values: a factor, which VARIANT 1 makes a divisor so that white stays exactly white.
VARIANTS(2)
EVERY_SAMPLE { return VARIANT == 1 ? a / values[0] : a * values[0]; }
