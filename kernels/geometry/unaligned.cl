// Pixels that start at any byte, moved in words.
#define PIXEL_BYTES (CHANNELS * SAMPLE_BYTES)

#define read_pixels(row, x, words, pixels) read_unaligned(row, x, words, pixels, PIXEL_BYTES)

// Like read_pixels, but pixel by pixel and also beyond the row's ends. `row` may be null, for the constant.
INLINE void read_bordered(GLOBAL const uchar* RESTRICT row, int x, int width, int border, uint fill, uint* words,
                          const int pixels) {
    UNROLL for (int i = 0; i < (pixels * PIXEL_BYTES + 3) / 4; ++i) words[i] = fill;
    if (row == 0 || (border == BORDER_CONSTANT && (x >= width || x + pixels <= 0))) return;
    _Pragma("unroll 1") for (int pixel = 0; pixel < pixels; ++pixel) {
        const int shown = resolve_border(x + pixel, width, border);
        if (shown < 0) continue;
        UNROLL for (int i = 0; i < CHANNELS; ++i) {
            GLOBAL const uchar* from = row + shown * PIXEL_BYTES + i * SAMPLE_BYTES;
            const uint sample = SAMPLE_BYTES == 1 ? *from : SAMPLE_BYTES == 2 ? *(GLOBAL const ushort*)from : *(GLOBAL const uint*)from;
            const int byte = pixel * PIXEL_BYTES + i * SAMPLE_BYTES, shift = byte % 4 * 8;
            const uint kept = ~(0xffffffffu >> (32 - 8 * SAMPLE_BYTES) << shift);
            // Registers cannot be indexed while running.
            UNROLL for (int word = 0; word < (pixels * PIXEL_BYTES + 3) / 4; ++word) {
                words[word] = word == byte / 4 ? (words[word] & kept) | sample << shift : words[word];
            }
        }
    }
}

INLINE GLOBAL const uchar* bordered_row(GLOBAL const uchar* image, int pitch, int y, int height, int border) {
    const int shown = resolve_border(y, height, border);
    return shown < 0 ? (GLOBAL const uchar*)0 : image + (int64)shown * pitch;
}

// Copies a pixel between arrays of words. Its new place must be zero.
INLINE void move_pixel(const uint* from, const int from_pixel, uint* to, const int to_pixel) {
    const int unit = PIXEL_BYTES % 4 == 0 ? 4 : PIXEL_BYTES % 2 == 0 ? 2 : 1;
    UNROLL for (int i = 0; i < PIXEL_BYTES; i += unit) {
        const int source = from_pixel * PIXEL_BYTES + i, target = to_pixel * PIXEL_BYTES + i;
        to[target / 4] |= (from[source / 4] >> source % 4 * 8 & 0xffffffffu >> (32 - 8 * unit)) << target % 4 * 8;
    }
}
