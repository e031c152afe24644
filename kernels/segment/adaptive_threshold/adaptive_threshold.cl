// a is the image and b its local mean. values: how far above the mean a sample must be.
SAMPLE { return CHOOSE(a - b > values[0], FULL_SCALE, 0.0f); }
