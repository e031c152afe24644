// values: scale, offset.
SAMPLE { return fma(a, values[0], values[1]); }
