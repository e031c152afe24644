// blend.cl with neither a mask nor alpha, when a sample needs no other.
SAMPLE { return fma(values[0], b, (1.0f - values[0]) * a); }
