// The twin of equalizing_table in equalize.cpp.
KERNEL(THREADS) make_table(GLOBAL const uint* RESTRICT all_counts, GLOBAL float* RESTRICT table) {
    LOCAL_ARRAY uint64 shares[THREADS];
    LOCAL_ARRAY uint darkest;
    GLOBAL const uint* counts = all_counts + GROUP_X * BINS;
    const int first = THREAD * OWN_BINS;
    uint64 own = 0, total;
    uint own_darkest = 0;
    for (int bin = first; bin < first + OWN_BINS; ++bin) {
        if (own == 0) own_darkest = counts[bin];
        own += counts[bin];
    }
    uint64 sum = sum_before(own, shares, &total);
    if (sum == 0 && (own > 0 || THREAD == THREADS - 1)) darkest = own_darkest;
    BARRIER();
    const uint64 rest = total - darkest;
    for (int bin = first; bin < first + OWN_BINS; ++bin) {
        sum += counts[bin];
        const uint64 above = sum > darkest ? sum - darkest : 0;
        table[GROUP_X * BINS + bin] = level_of((uint)(rest == 0 ? (uint64)bin : (2 * above * (BINS - 1) + rest) / (2 * rest)));
    }
}
