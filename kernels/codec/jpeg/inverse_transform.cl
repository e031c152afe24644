// A thread decodes one block from its place in the index, and transforms it as libjpeg's accurate integer DCT does. A
// group's blocks are of one component and follow each other in its plane. The index is not trusted: each block must
// end where the next one starts and continue its component's sum of DC differences, which proves all of it.

// libjpeg-turbo's SIMD code adds pairs of coefficients in 16 bits, and its C code wraps samples of more than 10 bits.
#define COEFFICIENT_RANGE 16384
#define SAMPLE_RANGE 512

// Drops `shift` bits of each result, after adding `offset` to it.
INLINE void inverse_transform(int* line, const int stride, const int shift, const int offset) {
    int rotated[2], odd[4];
    rotate_even(line[2 * stride], line[6 * stride], rotated);
    rotate_odd(line[stride], line[3 * stride], line[5 * stride], line[7 * stride], odd);
    const int rounding = (2 * offset + 1) << (shift - 1);
    const int sum = (line[0] + line[4 * stride]) * 8192 + rounding;
    const int difference = (line[0] - line[4 * stride]) * 8192 + rounding;
    const int even[4] = {sum + rotated[0], difference + rotated[1], difference - rotated[1], sum - rotated[0]};
    UNROLL for (int i = 0; i < 4; ++i) {
        line[i * stride] = (even[i] + odd[i]) >> shift;
        line[(7 - i) * stride] = (even[i] - odd[i]) >> shift;
    }
}

// Reads the block at `*position` and moves that past it. Its AC coefficients go to `blocks`, times their steps.
INLINE uint read_block(GLOBAL const uint* packet, LOCAL const ushort* tables, LOCAL const int* steps, uint* position,
                       int* difference, LOCAL short* blocks) {
    GLOBAL const uint* word = packet + packet[AT_STREAM_START] + *position / 32;
    uint high = in_stream_order(word[0]), low = in_stream_order(word[1]), ahead = word[2];
    uint window = bits_from(high, low, *position % 32);
    uint entry = look_up(packet, tables, window);
    *difference = value_of(entry, window);
    bool is_damaged = entry == INVALID_ENTRY;
    uint reach = 0;
    uint coefficient = 1;
    while (coefficient < 64) {
        const uint next = *position + ENTRY_LENGTH(entry);
        if ((next ^ *position) >= 32) high = low, low = in_stream_order(ahead), ahead = (++word)[2];
        *position = next;
        window = bits_from(high, low, next % 32);
        entry = look_up(packet, tables + SHORT_CODES, window);
        coefficient += ENTRY_ADVANCE(entry);
        if (coefficient <= 64) {
            const int value = value_of(entry, window) * steps[coefficient - 1];
            reach |= (uint)value + COEFFICIENT_RANGE;
            blocks[BLOCK_SLOT(THREAD, coefficient - 1)] = (short)value;
        }
    }
    is_damaged |= coefficient > 64 && ENTRY_VALUE_BITS(entry) != 0;
    *position += ENTRY_LENGTH(entry);
    return is_damaged ? DAMAGED : reach >= 2 * COEFFICIENT_RANGE ? OUT_OF_RANGE : 0;
}

// The planes lie one after another, each of whole MCUs; but only luma's first `height` rows are written, so that a grey
// image can stand in for its plane.
KERNEL(THREADS) decode_blocks(GLOBAL const uint* RESTRICT packet, GLOBAL uint* status,
                              GLOBAL const uint2* RESTRICT index, GLOBAL uchar* RESTRICT planes, int luma_pitch,
                              int height, int mcus_across, int mcus, int luma_across, int luma_down, int mcu_blocks) {
    LOCAL_ARRAY uint4 tables[2 * SHORT_CODES / 8];
    LOCAL_ARRAY uint4 block_memory[8 * THREADS];
    LOCAL_ARRAY int steps[64];
    LOCAL short* blocks = (LOCAL short*)block_memory;

    const int luma_blocks = luma_across * luma_down;
    const int luma_groups = (mcus * luma_blocks + THREADS - 1) / THREADS;
    const int chroma_groups = (mcus + THREADS - 1) / THREADS;
    const bool is_luma = GROUP_X < luma_groups;
    const int component = is_luma ? 0 : GROUP_X < luma_groups + chroma_groups ? 1 : 2;
    const int place = (is_luma ? GROUP_X : GROUP_X - luma_groups - (component - 1) * chroma_groups) * THREADS + THREAD;

    load_short_codes(packet, 2 * component, 2, tables);
    for (int i = THREAD; i < 64; i += THREADS) steps[i] = packet[AT_STEPS + 64 * component + i];
    uint4 zeros;
    zeros.x = zeros.y = zeros.z = zeros.w = 0;
    UNROLL for (int i = 0; i < 8; ++i) block_memory[i * THREADS + THREAD] = zeros;
    BARRIER();

    // Of this component's blocks in an MCU: how many there are, the first one's number, and log2 of their extent.
    const int own_blocks = is_luma ? luma_blocks : 1;
    const int own_first = is_luma ? 0 : luma_blocks + component - 1;
    const int shift_x = is_luma ? luma_across - 1 : 0, shift_y = is_luma ? luma_down - 1 : 0;
    if (place >= mcus * own_blocks || *status == WRONG_PACKET) return;
    const int row = (uint)place / (mcus_across << shift_x), column = place - row * (mcus_across << shift_x);
    const int mcu = (row >> shift_y) * mcus_across + (column >> shift_x);
    const int within = own_first + ((row & shift_y) << shift_x) + (column & shift_x);
    const int block = mcu * mcu_blocks + within;

    const uint2 found = index[block];
    uint position = min(found.x, packet[AT_STREAM_BITS]);
    int difference;
    uint refusal = read_block(packet, (LOCAL const ushort*)tables, steps, &position, &difference, blocks);

    const int interval = packet[AT_RESTART_INTERVAL];
    const int segment = (uint)mcu / interval;
    GLOBAL const uint* bounds = packet + packet[AT_BOUNDS_START] + segment;
    const bool opens_segment = block == segment * interval * mcu_blocks;
    const bool closes_segment = block + 1 == min((segment + 1) * interval, mcus) * mcu_blocks;
    if (opens_segment && found.x != bounds[0]) refusal = DAMAGED;
    if (closes_segment ? bounds[1] - position >= 8 : index[block + 1].x != position) refusal = DAMAGED;

    const int previous = within > own_first ? block - 1 : block - mcu_blocks + own_blocks - 1;
    if (found.y - (previous >= 0 ? index[previous].y : 0) != (uint)difference) refusal = DAMAGED;
    const int before_segment = (segment * interval - 1) * mcu_blocks + own_first + own_blocks - 1;
    // libjpeg keeps 16 bits of the sum.
    const int dc = (short)(found.y - (segment > 0 ? index[before_segment].y : 0)) * steps[0];

    const int positions[64] = ZIGZAG_POSITIONS;
    int samples[64];
    samples[0] = (short)dc;
    UNROLL for (int i = 1; i < 64; ++i) samples[i] = blocks[BLOCK_SLOT(THREAD, positions[i])];
    UNROLL for (int x = 0; x < 8; ++x) inverse_transform(samples + x, 8, 11, 0);
    uint reach = (uint)dc + COEFFICIENT_RANGE;
    UNROLL for (int i = 0; i < 64; ++i) reach |= (uint)samples[i] + COEFFICIENT_RANGE;

    const int pitch = is_luma ? luma_pitch : 8 * mcus_across;
    const int rows = is_luma ? height - 8 * row : 8;
    GLOBAL uchar* to = planes + (int64)64 * mcus * own_first + (int64)8 * row * pitch + 8 * column;
    uint sample_reach = 0;
    UNROLL for (int y = 0; y < 8; ++y) {
        int* line = samples + 8 * y;
        inverse_transform(line, 1, 18, 128);
        uint words[2] = {0, 0};
        UNROLL for (int x = 0; x < 8; ++x) {
            sample_reach |= (uint)(line[x] - 128 + SAMPLE_RANGE);
            words[x / 4] += clamp_to_byte(line[x]) << 8 * (x % 4);
        }
        if (y < rows) write_global(to + y * pitch, 1, words, 2);
    }
    if (reach >= 2 * COEFFICIENT_RANGE || sample_reach >= 2 * SAMPLE_RANGE) refusal = max(refusal, OUT_OF_RANGE);
    if (refusal > *status) atomic_max(status, refusal);
}
