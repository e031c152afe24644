// Planes of Y, Cb and Cr become RGB as in libjpeg, with its triangle filter for chroma. A thread makes a run of eight
// pixels in one row.

// Chroma at half the width: 3/4 of the nearer sample and 1/4 of the further one, in each halved direction. `nearer` and
// `further` point to the run's four samples, of which `remaining` or more are in the image.
INLINE void upsample(GLOBAL const uchar* nearer, GLOBAL const uchar* further, bool is_first, int remaining,
                     bool is_filtered, int even_rounding, int odd_rounding, int* chroma) {
    const uint nearer_word = *(GLOBAL const uint*)nearer, further_word = *(GLOBAL const uint*)further;
    const int left = is_first ? 0 : -1, right = remaining > 4 ? 4 : 3;
    int columns[6];
    columns[0] = 3 * nearer[left] + further[left];
    UNROLL for (int i = 0; i < 4; ++i) columns[i + 1] = 3 * byte_of(nearer_word, i) + byte_of(further_word, i);
    columns[5] = 3 * nearer[right] + further[right];
    UNROLL for (int i = 0; i < 4; ++i) {
        const int own = columns[i + 1];
        chroma[2 * i] = (3 * own + (is_filtered ? columns[i] : own) + even_rounding) >> 4;
        chroma[2 * i + 1] = (3 * own + (is_filtered && i + 1 < remaining ? columns[i + 2] : own) + odd_rounding) >> 4;
    }
}

KERNEL(THREADS) planes_to_rgb(GLOBAL const uchar* RESTRICT planes, GLOBAL uchar* RESTRICT to, int pitch, int width,
                              int height, int mcus_across, int mcus, int luma_across, int luma_down) {
    const uint run = GROUP_X * THREADS + THREAD, runs_across = (width + 7) / 8;
    const int y = run / runs_across, x = (run - y * runs_across) * 8;
    if (y >= height) return;

    const int chroma_pitch = 8 * mcus_across, chroma_width = (width + 1) / 2;
    // libjpeg repeats the samples of an image that is only one or two of them wide.
    const bool is_filtered = chroma_width > 2;
    const bool is_halved_down = luma_down == 2;
    const int nearer = is_halved_down ? y / 2 : y;
    const int further =
        is_halved_down && is_filtered ? min(max(nearer + y % 2 * 2 - 1, 0), (height - 1) / 2) : nearer;

    int chroma[2][8];
    UNROLL for (int component = 0; component < 2; ++component) {
        GLOBAL const uchar* plane = planes + (int64)64 * mcus * (luma_across * luma_down + component);
        GLOBAL const uchar* row = plane + (int64)nearer * chroma_pitch;
        if (luma_across == 2) {
            upsample(row + x / 2, plane + (int64)further * chroma_pitch + x / 2, x == 0, chroma_width - x / 2,
                     is_filtered, is_halved_down ? 8 : 4, is_halved_down ? 7 : 8, chroma[component]);
        } else {
            uint words[2];
            read_global(row + x, 1, words, 2);
            UNROLL for (int i = 0; i < 8; ++i) chroma[component][i] = byte_of(words[i / 4], i % 4);
        }
    }

    uint lumas[2];
    read_global(planes + (int64)y * chroma_pitch * luma_across + x, 1, lumas, 2);
    uint words[6] = {0, 0, 0, 0, 0, 0};
    UNROLL for (int i = 0; i < 8; ++i) {
        // With 16 fractional bits.
        const int luma = byte_of(lumas[i / 4], i % 4) * 65536 + 32768;
        const int blue = chroma[0][i] - 128, red = chroma[1][i] - 128;
        const int rgb[3] = {luma + 91881 * red, luma - 22554 * blue - 46802 * red, luma + 116130 * blue};
        UNROLL for (int channel = 0; channel < 3; ++channel) {
            const int sample = 3 * i + channel;
            words[sample / 4] += clamp_to_byte(rgb[channel] >> 16) << 8 * (sample % 4);
        }
    }
    write_global(to + (int64)y * pitch + 3 * x, 1, words, 6);
}
