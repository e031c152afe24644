// Keeps the weak pixels (1) that are connected to a strong one (255), by union-find, which takes three launches
// however long an edge is. A weak pixel's label is its offset plus four, and leads to smaller labels of its component;
// 0 stands for all strong pixels. A thread looks at one word.
INLINE int root_of(volatile GLOBAL int* parents, int label) {
    while (label != 0) {
        const int parent = parents[label];
        if (parent == label || parent == 0) return parent;
        // Halving the path keeps later searches short.
        const int grandparent = parents[parent];
        if (grandparent != parent) atomic_min((GLOBAL int*)parents + label, grandparent);
        label = grandparent;
    }
    return 0;
}

INLINE void unite(GLOBAL int* parents, int a, int b) {
    for (;;) {
        a = root_of(parents, a), b = root_of(parents, b);
        if (a == b) return;
        const int larger = max(a, b);
        b = min(a, b);
        // If another thread gave it a parent first, that one must be united too.
        a = atomic_min(parents + larger, b);
        if (a == larger) return;
    }
}

// The word at (x, y) with its pixels beyond the image cleared.
INLINE uint word_at(GLOBAL const uchar* map, int pitch, int width, int height, int x, int y) {
    if (x < 0 || x >= width || y < 0 || y >= height) return 0;
    return *(GLOBAL const uint*)(map + y * pitch + x) & 0xffffffffu >> 8 * max(x + 4 - width, 0);
}

// Each pixel's neighbours in the same place of nine words, row by row; the fifth holds the pixels themselves.
INLINE void read_around(GLOBAL const uchar* map, int pitch, int width, int height, int x, int y, uint* around) {
    UNROLL for (int row = 0; row < 3; ++row) {
        const uint middle = word_at(map, pitch, width, height, x, y + row - 1);
        around[3 * row] = middle << 8 | word_at(map, pitch, width, height, x - 4, y + row - 1) >> 24;
        around[3 * row + 1] = middle;
        around[3 * row + 2] = middle >> 8 | word_at(map, pitch, width, height, x + 4, y + row - 1) << 24;
    }
}

// A 1 in the byte of each weak pixel.
INLINE uint weak_in(uint word) { return word & ~(word >> 1) & 0x01010101u; }

INLINE uint all_around(const uint* around) {
    return around[0] | around[1] | around[2] | around[3] | around[5] | around[6] | around[7] | around[8];
}

// `phase` 0 settles the weak pixels that touch a strong one or nothing, and labels the rest; 1 unites; 2 settles those.
KERNEL(THREADS) follow_edges(GLOBAL const uchar* RESTRICT map, int pitch, GLOBAL uchar* to, int to_pitch, int width,
                             int height, GLOBAL int* parents, int phase) {
    const int across = (width + 127) / 128;
    const int x = GROUP_X % across * 128 + THREAD % 32 * 4, y = GROUP_X / across * (THREADS / 32) + THREAD / 32;
    if (x >= width || y >= height) return;
    const int first = y * pitch + x + 4;
    GLOBAL uint* own = (GLOBAL uint*)(to + y * pitch + x);
    uint around[9];
    if (phase == 0) {
        read_around(map, pitch, width, height, x, y, around);
        const uint weak = weak_in(around[4]), raised = weak & all_around(around) >> 1;
        const uint open = weak & all_around(around) & ~raised;
        *own = (around[4] ^ weak) | raised * 255 | open;
        const uint labels[4] = {(uint)first, (uint)first + 1, (uint)first + 2, (uint)first + 3};
        if (open != 0) write_global((GLOBAL uchar*)(parents + first), 1, labels, 4);
        return;
    }
    uint word = *own;
    const uint weak = weak_in(word);
    if (weak == 0) return;
    if (phase == 2) {
        for (int i = 0; i < 4; ++i) {
            if ((weak >> 8 * i & 1) != 0) word ^= (root_of(parents, first + i) == 0 ? 0xfeu : 1u) << 8 * i;
        }
        *own = word;
        return;
    }
    // A pixel's byte gets a bit for each of the four earlier neighbours that is weak, and one for any strong neighbour.
    read_around(to, pitch, width, height, x, y, around);
    uint links = (weak & all_around(around) >> 1) << 4;
    UNROLL for (int i = 0; i < 4; ++i) links |= (weak & weak_in(around[i])) << i;
    while (links != 0) {
        // The lowest bit's position, from the exponent of it as a float.
        const int bit = (int)(as_uint((float)(links & (0u - links))) >> 23) - 127, label = first + bit / 8, side = bit % 8;
        unite(parents, label, side == 4 ? 0 : label + (side / 3 - 1) * pitch + side % 3 - 1);
        links &= links - 1;
    }
}
