// For kernels that visit every pixel in no particular order. A patch is 32 quads wide and has SWEEP_ROWS rows for
// each 32 threads; a thread loads its quad of all those rows before it uses any. The work-groups take turns at patches.
#define QUAD_WORDS (CHANNELS * SAMPLE_BYTES)
#define PATCH_ROWS (THREADS / 32 * SWEEP_ROWS)

// The rows from `first_row` to before `height` of the buffer are visited.
#define SWEEP_PARAMETERS GLOBAL const uchar *RESTRICT from, int from_pitch, int width, int first_row, int height, int groups

// Runs `action` for each of the thread's quads: `samples`, at `x` and `y`.
#define FOR_EACH_QUAD(action)                                                                               \
    const int across = (width + 127) / 128;                                                                 \
    const int patches = across * ((height - first_row + PATCH_ROWS - 1) / PATCH_ROWS);                      \
    for (int patch = GROUP_X; patch < patches; patch += groups) {                                           \
        const int x = patch % across * 128 + THREAD % 32 * 4;                                               \
        const int top = first_row + patch / across * PATCH_ROWS + THREAD / 32 * SWEEP_ROWS;                 \
        if (x >= width) continue;                                                                           \
        uint words[SWEEP_ROWS][QUAD_WORDS];                                                                 \
        UNROLL for (int row = 0; row < SWEEP_ROWS; ++row) {                                                 \
            read_global(from + (int64)min(top + row, height - 1) * from_pitch + x * QUAD_WORDS, 1, words[row], \
                        QUAD_WORDS);                                                                        \
        }                                                                                                   \
        UNROLL for (int row = 0; row < SWEEP_ROWS; ++row) {                                                 \
            const int y = top + row;                                                                        \
            float samples[4 * CHANNELS];                                                                    \
            unpack_quad(words[row], samples, CHANNELS, SAMPLE_BYTES);                                       \
            if (y < height) { action }                                                                      \
        }                                                                                                   \
    }

// In an action: whether the quad's `i`th sample is a colour's, within the image, and not hidden by alpha.
#define IS_SEEN(i) \
    ((i) % CHANNELS < COLORS && x + (i) / CHANNELS < width && !(COLORS < CHANNELS && samples[(i) | (CHANNELS - 1)] <= 0.0f))

INLINE void store_quad(GLOBAL uchar* to, int pitch, int x, int y, const float* samples) {
    uint words[QUAD_WORDS];
    pack_quad(samples, words, CHANNELS, SAMPLE_BYTES);
    write_global(to + (int64)y * pitch + x * QUAD_WORDS, 1, words, QUAD_WORDS);
}
