// Joins the chunks that compress.cl leaves into one stream, with a zero after each byte 0xff. A chunk owns the bytes that
// start in it. A group takes some consecutive chunks, one after another, and each thread a span of a chunk's words.
// The first kernel measures each group's bytes, and the second one writes them.

// A group's length if the pool had no room for one of its chunks; it exceeds any capacity.
#define TOO_LONG 0x80000000u

typedef struct {
    GLOBAL const uint* words;
    uint bits;
    // The bits at its start that end the last byte of the chunk before.
    uint skipped;
    // The next chunk's first word; after the last chunk, the ones that pad the stream.
    uint following;
    // This thread's share of the bytes.
    uint begin;
    uint end;
} Chunk;

// Of `bits_before`, only the lowest three bits matter.
INLINE Chunk open_chunk(GLOBAL const uint* pool, GLOBAL const uint2* places, int number, int chunks, uint bits_before) {
    Chunk chunk;
    chunk.bits = places[number].y;
    chunk.words = pool + (chunk.bits > 0 ? places[number].x : 0);
    chunk.skipped = (0u - bits_before) % 8;
    chunk.following = number + 1 < chunks && places[number + 1].y > 0 ? pool[places[number + 1].x] : ~0u;
    const uint bytes = (chunk.bits + 7 - chunk.skipped) / 8;
    const uint share = (bytes + 4 * THREADS - 1) / (4 * THREADS) * 4;
    chunk.begin = THREAD * share;
    chunk.end = min(chunk.begin + share, bytes);
    return chunk;
}

// Four bytes from `byte` on, the first one at the top.
INLINE uint chunk_word(Chunk chunk, uint byte) {
    const uint index = byte / 4;
    const uint word = bits_from(chunk.words[index], index < chunk.bits / 32 ? chunk.words[index + 1] : ~0u, chunk.skipped);
    const uint left = chunk.bits - chunk.skipped - 8 * byte;
    return left < 32 ? word & ~(~chunk.following >> left) : word;
}

INLINE uint stuffed_length(Chunk chunk) {
    uint length = 0;
    for (uint byte = chunk.begin; byte < chunk.end; byte += 4) {
        const uint word = chunk_word(chunk, byte);
        UNROLL for (int i = 0; i < 4; ++i) {
            if (byte + i < chunk.end) length += byte_of(word, 3 - i) == 255 ? 2 : 1;
        }
    }
    return length;
}

KERNEL(THREADS) clear_count(GLOBAL uint* count) {
    if (THREAD == 0) *count = 0;
}

// A group's totals are the bits before its first chunk, and its length.
KERNEL(THREADS) measure_chunks(GLOBAL const uint* RESTRICT pool, GLOBAL const uint2* RESTRICT places, int chunks,
                               int chunks_each, GLOBAL uint2* RESTRICT totals) {
    LOCAL_ARRAY uint sums[SUM_WORDS];
    const int first = GROUP_X * chunks_each, stop = min(first + chunks_each, chunks);
    uint bits = 0;
    for (int number = THREAD; number < first; number += THREADS) bits += places[number].y;
    uint bits_before;
    sum_before(bits, THREAD, sums, &bits_before);

    uint length = 0;
    bool is_whole = true;
    bits = bits_before;
    for (int number = first; number < stop; ++number) {
        const Chunk chunk = open_chunk(pool, places, number, chunks, bits);
        length += stuffed_length(chunk);
        bits += chunk.bits;
        is_whole &= chunk.bits > 0;
    }
    uint group_length;
    sum_before(length, THREAD, sums, &group_length);
    if (THREAD == 0) {
        uint2 total;
        total.x = bits_before;
        total.y = is_whole ? group_length : TOO_LONG;
        totals[GROUP_X] = total;
    }
}

KERNEL(THREADS) stuff_chunks(GLOBAL const uint* RESTRICT pool, GLOBAL const uint2* RESTRICT places, int chunks,
                             int chunks_each, GLOBAL const uint2* RESTRICT totals, int groups,
                             GLOBAL uchar* RESTRICT stream, int capacity, GLOBAL uint* status) {
    LOCAL_ARRAY uint sums[SUM_WORDS];
    // The whole length may pass 32 bits, so its halves are summed apart.
    uint own_before = 0, own_upper = 0, own_lower = 0;
    for (int group = THREAD; group < groups; group += THREADS) {
        const uint length = totals[group].y;
        own_before += group < GROUP_X ? length : 0;
        own_upper += length >> 16;
        own_lower += length & 0xffffu;
    }
    uint offset, upper, lower;
    sum_before(own_before, THREAD, sums, &offset);
    sum_before(own_upper, THREAD, sums, &upper);
    sum_before(own_lower, THREAD, sums, &lower);
    const int64 whole_length = (int64)upper * 65536 + lower;
    const bool fits = whole_length <= capacity;
    if (GROUP_X == 0 && THREAD == 0) *status = fits ? (uint)whole_length : 0;

    uint bits = totals[GROUP_X].x;
    int number = GROUP_X * chunks_each;
    const int stop = min(number + chunks_each, chunks);
    do {
        const Chunk chunk = open_chunk(pool, places, number, chunks, bits);
        uint length;
        uint to = offset + sum_before(stuffed_length(chunk), THREAD, sums, &length);
        for (uint byte = chunk.begin; fits && byte < chunk.end; byte += 4) {
            const uint word = chunk_word(chunk, byte);
            UNROLL for (int i = 0; i < 4; ++i) {
                if (byte + i >= chunk.end) continue;
                stream[to++] = byte_of(word, 3 - i);
                if (byte_of(word, 3 - i) == 255) stream[to++] = 0;
            }
        }
        offset += length;
        bits += chunk.bits;
    } while (++number < stop);
}
