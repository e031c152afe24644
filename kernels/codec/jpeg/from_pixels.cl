// Turns the pixels of an MCU into its blocks of samples as libjpeg does, which repeats the last column and row.

typedef struct {
    GLOBAL const uchar* pixels;
    int pitch;
    int width;
    int height;
} Source;

// Eight pixels from x on, in 2 * channels words.
INLINE void load_run(Source source, int x, int y, const int channels, uint* words) {
    GLOBAL const uchar* row = source.pixels + (int64)min(y, source.height - 1) * source.pitch;
    // A row's padding reaches to the end of its last MCU.
    read_global(row + x * channels, 1, words, 2 * channels);
    if (x + 8 <= source.width) return;
    uint last[3];
    UNROLL for (int i = 0; i < channels; ++i) last[i] = row[(source.width - 1) * channels + i];
    UNROLL for (int i = 0; i < 8 * channels; ++i) {
        const uint replaced = (words[i / 4] & ~(255u << 8 * (i % 4))) | last[i % channels] << 8 * (i % 4);
        if (x + i / channels >= source.width) words[i / 4] = replaced;
    }
}

INLINE void load_ycc_run(Source source, int x, int y, int* luma, int* blue, int* red) {
    uint words[6];
    load_run(source, x, y, 3, words);
    UNROLL for (int i = 0; i < 8; ++i) {
        int rgb[3];
        UNROLL for (int channel = 0; channel < 3; ++channel) {
            rgb[channel] = byte_of(words[(3 * i + channel) / 4], (3 * i + channel) % 4);
        }
        // With 16 fractional bits. Chroma rounds just short of a half, so that it stays below 256.
        const int chroma_offset = 128 * 65536 + 32767;
        luma[i] = (19595 * rgb[0] + 38470 * rgb[1] + 7471 * rgb[2] + 32768) >> 16;
        blue[i] = (32768 * rgb[2] - 11059 * rgb[0] - 21709 * rgb[1] + chroma_offset) >> 16;
        red[i] = (32768 * rgb[0] - 27439 * rgb[1] - 5329 * rgb[2] + chroma_offset) >> 16;
    }
}

// `first` is even.
INLINE void store_samples(LOCAL short* blocks, int thread, int first, const int* samples, const int count) {
    LOCAL short* to = blocks + BLOCK_SLOT(thread, first);
    UNROLL for (int i = 0; i < count; ++i) to[BLOCK_SLOT(0, i)] = (short)samples[i];
}

// The MCU's blocks belong to the threads `owner`, `owner + stride` and so on. They share the work; this is the share of
// the thread for `block`. The MCU's first pixel is at x, y.
INLINE void load_mcu(Source source, int x, int y, int mcu_blocks, int block, int owner, int stride,
                     LOCAL short* blocks) {
    int luma[8], blue[8], red[8];
    if (mcu_blocks == 1) {
        for (int row = 0; row < 8; ++row) {
            uint words[2];
            load_run(source, x, y + row, 1, words);
            UNROLL for (int i = 0; i < 8; ++i) luma[i] = byte_of(words[i / 4], i % 4);
            store_samples(blocks, owner, 8 * row, luma, 8);
        }
    } else if (mcu_blocks == 3) {
        for (int row = block; row < 8; row += 3) {
            load_ycc_run(source, x, y + row, luma, blue, red);
            store_samples(blocks, owner, 8 * row, luma, 8);
            store_samples(blocks, owner + stride, 8 * row, blue, 8);
            store_samples(blocks, owner + 2 * stride, 8 * row, red, 8);
        }
    } else {
        for (int part = block; part < 16; part += 6) {
            const int side = part % 2, row = part / 2;
            // Below the image libjpeg repeats the last row of chroma, which comes from the last pair of rows.
            const int top = min(y + 2 * row, (source.height - 1) & ~1);
            int lower_luma[8], lower_blue[8], lower_red[8];
            load_ycc_run(source, x + 8 * side, top, luma, blue, red);
            load_ycc_run(source, x + 8 * side, top + 1, lower_luma, lower_blue, lower_red);
            UNROLL for (int i = 0; i < 8; ++i) luma[i] = top == y + 2 * row ? luma[i] : lower_luma[i];
            UNROLL for (int i = 0; i < 4; ++i) {
                const int rounding = 1 + i % 2;
                blue[i] = (blue[2 * i] + blue[2 * i + 1] + lower_blue[2 * i] + lower_blue[2 * i + 1] + rounding) >> 2;
                red[i] = (red[2 * i] + red[2 * i + 1] + lower_red[2 * i] + lower_red[2 * i + 1] + rounding) >> 2;
            }
            const int luma_owner = owner + (row / 4 * 2 + side) * stride;
            store_samples(blocks, luma_owner, row % 4 * 16, luma, 8);
            store_samples(blocks, luma_owner, row % 4 * 16 + 8, lower_luma, 8);
            store_samples(blocks, owner + 4 * stride, 8 * row + 4 * side, blue, 4);
            store_samples(blocks, owner + 5 * stride, 8 * row + 4 * side, red, 4);
        }
    }
}
