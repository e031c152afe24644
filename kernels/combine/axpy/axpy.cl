// values: alpha.
EVERY_SAMPLE { return fma(values[0], a, b); }
