// An integer image looks its levels up in the table. For floats, values: black, gain, power, scale, low, knee, slope.
POINT {
    UNROLL for (int i = 0; i < COLORS; ++i) {
#if SAMPLE_BYTES < 4
        out[i] = table[as_uint(a[i] + MAGIC) & (uint)FULL_SCALE];
#else
        const float share = (a[i] - values[0]) * values[1];
        const float raised = copysign(exp2(log2(fabs(share)) * values[2]), share);
        out[i] = a[i] < values[5] ? a[i] * values[6] : fma(raised, values[3], values[4]);
#endif
    }
    if (CHANNELS != COLORS) out[CHANNELS - 1] = a[CHANNELS - 1];
}
