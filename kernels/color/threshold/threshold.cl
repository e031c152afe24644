// values: the level.
SAMPLE { return CHOOSE(a > values[0], FULL_SCALE, 0.0f); }
