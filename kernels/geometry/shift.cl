// Output pixel (x, y) is input pixel (left + x, top + y * step_y), or (left - x, ...) if MIRRORED. A thread moves a
// run of 12 or 16 bytes in each of ROWS rows; 32 threads lie side by side.
#define RUN_WORDS (RUN * PIXEL_BYTES / 4)

KERNEL(THREADS) shift(GLOBAL const uchar* RESTRICT from, int from_pitch, GLOBAL uchar* RESTRICT to, int to_pitch,
                      int from_width, int from_height, int width, int height, int left, int top, int step_y, int border,
                      int fill) {
    const int across = (width + 32 * RUN - 1) / (32 * RUN);
    const int x = (GROUP_X % across * 32 + THREAD % 32) * RUN;
    const int y = (GROUP_X / across * (THREADS / 32) + THREAD / 32) * ROWS;
    if (x >= width || y >= height) return;
    const int first_x = MIRRORED ? left - x - (RUN - 1) : left + x;
    const int first_y = top + y * step_y, last_y = first_y + (ROWS - 1) * step_y;
    // The part of a run that lies beyond the output may come from anywhere, such as a neighbouring row.
    const int spare = min(first_y, last_y) > 0 && max(first_y, last_y) < from_height - 1 ? max(x + RUN - width, 0) : 0;
    uint words[ROWS][RUN_WORDS];
    if (first_x + (MIRRORED ? spare : 0) >= 0 && first_x + RUN - (MIRRORED ? 0 : spare) <= from_width &&
        min(first_y, last_y) >= 0 && max(first_y, last_y) < from_height) {
        UNROLL for (int row = 0; row < ROWS; ++row) {
            read_pixels(from + (int64)(first_y + row * step_y) * from_pitch, first_x, words[row], RUN);
        }
    } else {
        UNROLL for (int row = 0; row < ROWS; ++row) {
            GLOBAL const uchar* shown = bordered_row(from, from_pitch, first_y + row * step_y, from_height, border);
            if (shown != 0 && first_x >= 0 && first_x + RUN <= from_width) {
                read_pixels(shown, first_x, words[row], RUN);
            } else {
                read_bordered(shown, first_x, from_width, border, (uint)fill, words[row], RUN);
            }
        }
    }
    UNROLL for (int row = 0; row < ROWS; ++row) {
        uint run[RUN_WORDS];
        UNROLL for (int i = 0; i < RUN_WORDS; ++i) run[i] = MIRRORED ? 0u : words[row][i];
        UNROLL for (int pixel = 0; pixel < (MIRRORED ? RUN : 0); ++pixel) move_pixel(words[row], RUN - 1 - pixel, run, pixel);
        if (y + row < height) write_global(to + (int64)(y + row) * to_pitch + x * PIXEL_BYTES, 1, run, RUN_WORDS);
    }
}
