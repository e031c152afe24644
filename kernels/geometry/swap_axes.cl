// A work-group transposes a square of QUADS quads a side. A thread turns blocks of 4 by 4 pixels in its registers and
// puts them in local memory, from where whole rows are written. Rows there are an odd number of words apart, and
// ordered so that neighbouring threads write neighbouring rows; so no two meet in a bank.
#define ROW_WORDS (QUADS * PIXEL_BYTES)
#define BLOCKS ((QUADS * QUADS + THREADS - 1) / THREADS)

// `width` and `height` are the output's. Its x counts the input's rows from the last if `mirror_x`, and its y the
// input's columns likewise; then the first `skipped` of those, which `height` includes, are not written.
KERNEL(THREADS) swap_axes(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                          int64 from_offset, int64 to_offset, int width, int height, int skipped, int mirror_x,
                          int mirror_y) {
    from += from_offset, to += to_offset;
    LOCAL_ARRAY uint tile[4 * QUADS * (ROW_WORDS + 1)];
    const int across = (width + 4 * QUADS - 1) / (4 * QUADS);
    const int left = GROUP_X % across * 4 * QUADS, top = GROUP_X / across * 4 * QUADS;
    uint words[BLOCKS][4][PIXEL_BYTES];
    UNROLL for (int block = 0; block < BLOCKS; ++block) {
        const int item = min(block * THREADS + THREAD, QUADS * QUADS - 1);
        const int column = min(top + item % QUADS * 4, (height - 1) & ~3);
        UNROLL for (int i = 0; i < 4; ++i) {
            const int x = min(left + item / QUADS * 4 + i, width - 1);
            read_global(from + (int64)(mirror_x ? width - 1 - x : x) * from_pitch + column * PIXEL_BYTES, 1,
                        words[block][i], PIXEL_BYTES);
        }
    }
    UNROLL for (int block = 0; block < BLOCKS; ++block) {
        const int item = block * THREADS + THREAD;
        if (item >= QUADS * QUADS) continue;
        UNROLL for (int row = 0; row < 4; ++row) {
            uint quad[PIXEL_BYTES];
            UNROLL for (int i = 0; i < PIXEL_BYTES; ++i) quad[i] = 0;
            UNROLL for (int i = 0; i < 4; ++i) move_pixel(words[block][i], row, quad, i);
            LOCAL uint* place = tile + (row * QUADS + item % QUADS) * (ROW_WORDS + 1) + item / QUADS * PIXEL_BYTES;
            UNROLL for (int i = 0; i < PIXEL_BYTES; ++i) place[i] = quad[i];
        }
    }
    BARRIER();
    // Eight threads write a row, 16 bytes each at a time.
    for (int row = THREAD / 8; row < 4 * QUADS; row += THREADS / 8) {
        if (top + row >= height) break;
        if (top + row < skipped) continue;
        GLOBAL uchar* target = to + (int64)(mirror_y ? height - 1 - top - row : top + row) * to_pitch + left * PIXEL_BYTES;
        LOCAL const uint* source = tile + (row % 4 * QUADS + row / 4) * (ROW_WORDS + 1);
        UNROLL for (int first = 0; first < ROW_WORDS; first += 32) {
            const int word = first + THREAD % 8 * 4;
            if (word >= ROW_WORDS || left * PIXEL_BYTES + 4 * word >= width * PIXEL_BYTES) continue;
            const uint unit[4] = {source[word], source[word + 1], source[word + 2], source[word + 3]};
            write_global(target + 4 * word, 1, unit, 4);
        }
    }
}
