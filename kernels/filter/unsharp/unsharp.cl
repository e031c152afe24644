// a is the image and b its blur. values: amount, threshold.
SAMPLE {
    const REAL detail = a - b;
    return fma(detail - fmin(fmax(detail, -values[1]), values[1]), values[0], a);
}
