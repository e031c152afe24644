// values: low, high, and the image's least and greatest sample.
SAMPLE {
    // Halves, since the distance between two finite floats may not be finite.
    const float least = 0.5f * values[2], span = 0.5f * values[3] - least;
    const float gain = span > 1e-30f ? (values[1] - values[0]) / span : 0.0f;
    return fma(fma(a, 0.5f, -least), gain, values[0]);
}
