// For floats. values: black, gain, power, scale, low, knee, slope.
SAMPLE {
    const REAL raised = signed_power((a - values[0]) * values[1], values[2]);
    return CHOOSE(a < values[5], a * values[6], fma(raised, values[3], values[4]));
}
