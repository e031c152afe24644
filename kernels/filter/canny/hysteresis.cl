// Keeps the weak pixels (1) that are connected to a strong one (255), by union-find, which takes three launches
// however long an edge is. A weak pixel's label is its offset plus one, and leads to smaller labels of its component;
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

INLINE int class_at(GLOBAL const uchar* map, int pitch, int width, int height, int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < height ? map[y * pitch + x] : 0;
}

// `phase` 0 labels, 1 unites, and 2 writes the result.
KERNEL(THREADS) follow_edges(GLOBAL const uchar* RESTRICT map, int pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                             int width, int height, GLOBAL int* parents, int phase) {
    const int index = GROUP_X * THREADS + THREAD;
    if (index >= pitch / 4 * height) return;
    const uint word = ((GLOBAL const uint*)map)[index];
    uint weak = word & ~(word >> 1) & 0x01010101u, result = word ^ weak;
    for (int offset = 4 * index; weak != 0; weak >>= 8, ++offset) {
        const int x = offset % pitch, y = offset / pitch;
        if ((weak & 1) == 0 || x >= width) continue;
        if (phase == 0) {
            int around = 0;
            UNROLL for (int i = 0; i < 9; ++i) around |= class_at(map, pitch, width, height, x + i % 3 - 1, y + i / 3 - 1);
            parents[offset + 1] = around == 255 ? 0 : offset + 1;
        } else if (phase == 1) {
            for (int i = 0; i < 4; ++i) {
                const int dx = i % 3 - 1, dy = i / 3 - 1;
                if (class_at(map, pitch, width, height, x + dx, y + dy) == 1) unite(parents, offset + 1, offset + 1 + dy * pitch + dx);
            }
        } else if (root_of(parents, offset + 1) == 0) {
            result |= 0xffu << offset % 4 * 8;
        }
    }
    if (phase == 2) ((GLOBAL uint*)to)[index] = result;
}
