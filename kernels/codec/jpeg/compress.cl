// A group compresses a chunk of consecutive MCUs, a thread a block, into words of its own in a pool. It also transforms
// the MCU before the chunk, for its DC values. Neighbouring threads have the same block of neighbouring MCUs, since
// those are of like length; a thread's rank is its block's place in the stream.

// Marks a block beyond the image, which libjpeg gives the DC value of the block before it and nothing else.
#define FILLER 0x7fff
// Added to a float, it leaves the nearest integer in the low bits, in two's complement.
#define SIGNED_MAGIC 12582912.0f

INLINE int leading_zeros(uint word) {
#ifdef NVIDIA_PTX
    int count;
    asm("clz.b32 %0, %1;" : "=r"(count) : "r"(word));
    return count;
#else
    return clz(word);
#endif
}

// libjpeg's accurate integer DCT. Its results have 13 fractional bits, of which `shift` are dropped.
INLINE void forward_transform(int* line, const int stride, const int shift) {
    int sums[4], differences[4], even[2], odd[4];
    UNROLL for (int i = 0; i < 4; ++i) {
        sums[i] = line[i * stride] + line[(7 - i) * stride];
        differences[i] = line[i * stride] - line[(7 - i) * stride];
    }
    rotate_even(sums[0] - sums[3], sums[1] - sums[2], even);
    rotate_odd(differences[0], differences[1], differences[2], differences[3], odd);
    const int outer = sums[0] + sums[3], inner = sums[1] + sums[2];
    const int rounding = 1 << (shift - 1);
    line[0] = ((outer + inner) * 8192 + rounding) >> shift;
    line[4 * stride] = ((outer - inner) * 8192 + rounding) >> shift;
    UNROLL for (int i = 0; i < 2; ++i) line[(2 + 4 * i) * stride] = (even[i] + rounding) >> shift;
    UNROLL for (int i = 0; i < 4; ++i) line[(1 + 2 * i) * stride] = (odd[i] + rounding) >> shift;
}

// Replaces the thread's samples by quantised coefficients in zigzag order. Returns a bit for each AC coefficient that
// is not zero, the first one at the top.
INLINE uint64 quantise_block(LOCAL short* blocks, LOCAL const uint* factors) {
    int values[64];
    UNROLL for (int i = 0; i < 64; ++i) values[i] = blocks[BLOCK_SLOT(THREAD, i)];
    UNROLL for (int y = 0; y < 8; ++y) forward_transform(values + 8 * y, 1, 11);
    UNROLL for (int x = 0; x < 8; ++x) forward_transform(values + x, 8, 15);
    // Centring the samples on zero changes nothing else.
    values[0] -= 64 * 128;

    const int positions[64] = ZIGZAG_POSITIONS;
    uint64 present = 0;
    UNROLL for (int i = 0; i < 64; ++i) {
        const float quantised = fma((float)values[i], as_float(factors[i]), SIGNED_MAGIC);
        blocks[BLOCK_SLOT(THREAD, positions[i])] = (short)as_uint(quantised);
        if (i > 0 && quantised != SIGNED_MAGIC) present |= (uint64)1 << (64 - positions[i]);
    }
    return present;
}

typedef struct {
    // In bits from the chunk's start.
    uint position;
    // Ends with the bits that fill no word yet.
    uint64 pending;
    // The word in which the block starts is kept back, since earlier blocks have bits in it.
    uint first_index;
    uint first_word;
    GLOBAL uint* words;
} Writer;

INLINE void put_symbol(Writer* writer, LOCAL const uint* codes, int run, int value, const bool writes) {
    const int size = 32 - leading_zeros(value < 0 ? -value : value);
    const uint code = codes[16 * run + size];
    const uint length = code % 32 + size;
    const uint index = writer->position / 32;
    writer->position += length;
    if (!writes) return;
    const uint value_bits = (value < 0 ? value - 1 : value) & ((1u << size) - 1u);
    writer->pending = writer->pending << length | (code / 32 << size | value_bits);
    if (writer->position / 32 == index) return;
    const uint word = (uint)(writer->pending >> writer->position % 32);
    if (index == writer->first_index) {
        writer->first_word = word;
    } else {
        writer->words[index] = word;
    }
}

INLINE void put_block(Writer* writer, LOCAL const uint* table, LOCAL const short* blocks, int difference,
                      uint64 present, const bool writes) {
    put_symbol(writer, table + DC_START, 0, difference, writes);
    int last = 0;
    while (present != 0) {
        // Fifteen zeros and then a coefficient of zero is the symbol for sixteen.
        const int run = min(leading_zeros((uint)(present >> 32)), 15);
        present <<= run + 1;
        last += run + 1;
        put_symbol(writer, table + AC_START, run, blocks[BLOCK_SLOT(THREAD, last)], writes);
    }
    if (last < 63) put_symbol(writer, table + AC_START, 0, 0, writes);
}

// A chunk has `reserved_words` of the pool; or if that is 0, what it needs, as counted in `taken`. Its place is its
// first word and its length in bits; the length is 0 if the pool is full. Ones fill its last word.
KERNEL(THREADS) compress_chunks(GLOBAL const uchar* RESTRICT pixels, int pitch, int width, int height, int mcus_across,
                                int mcus, int mcu_blocks, GLOBAL const float* RESTRICT numbers,
                                GLOBAL uint* RESTRICT pool, int pool_words, int reserved_words, GLOBAL uint* taken,
                                GLOBAL uint2* RESTRICT places) {
    LOCAL_ARRAY short blocks[64 * THREADS];
    LOCAL_ARRAY uint tables[2 * TABLE_SIZE];
    LOCAL_ARRAY uint sums[SUM_WORDS];
    // By rank. A tail is a block's bits in the word that it leaves unfinished.
    LOCAL_ARRAY short dc_values[THREADS];
    LOCAL_ARRAY uint starts[THREADS], tails[THREADS];
    LOCAL_ARRAY uint first_word;

    const int group_mcus = THREADS / mcu_blocks;
    const int block = THREAD / group_mcus, member = THREAD - block * group_mcus;
    const int rank = block < mcu_blocks ? member * mcu_blocks + block : THREAD;
    const int mcu = GROUP_X * (group_mcus - 1) + member - 1;
    const bool exists = block < mcu_blocks && mcu >= 0 && mcu < mcus;
    const int luma_blocks = mcu_blocks == 6 ? 4 : 1, mcu_side = mcu_blocks == 6 ? 16 : 8;
    const int y = mcu / mcus_across * mcu_side, x = mcu % mcus_across * mcu_side;
    const bool is_luma = block < luma_blocks;
    const bool is_filler = is_luma && (x + block % 2 * 8 >= width || y + block / 2 * 8 >= height);

    for (int i = THREAD; i < 2 * TABLE_SIZE; i += THREADS) {
        tables[i] = i % TABLE_SIZE < AC_START ? as_uint(numbers[i]) : (uint)numbers[i];
    }
    const Source source = {pixels, pitch, width, height};
    if (exists) load_mcu(source, x, y, mcu_blocks, block, member, group_mcus, blocks);
    BARRIER();

    LOCAL const uint* table = tables + (is_luma ? 0 : TABLE_SIZE);
    uint64 present = 0;
    if (exists && !is_filler) present = quantise_block(blocks, table);
    dc_values[rank] = !exists ? 0 : is_filler ? FILLER : blocks[BLOCK_SLOT(THREAD, 0)];
    BARRIER();

    const bool is_own = exists && member > 0;
    int difference = 0;
    if (is_own && !is_filler) {
        int previous = !is_luma ? rank - mcu_blocks : block > 0 ? rank - 1 : rank - mcu_blocks + luma_blocks - 1;
        while (dc_values[previous] == FILLER) --previous;
        difference = dc_values[rank] - dc_values[previous];
    }
    Writer counter = {0, 0, 0, 0, pool};
    if (is_own) put_block(&counter, table, blocks, difference, present, false);
    uint bits;
    const uint start = sum_before(counter.position, rank, sums, &bits);

    const uint words = bits / 32 + 1;
    if (THREAD == 0) {
        uint2 place;
        place.x = reserved_words > 0 ? (uint)(GROUP_X * reserved_words) : atomic_add(taken, words);
        place.y = (uint64)place.x + words <= (uint64)pool_words ? bits : 0;
        places[GROUP_X] = place;
        first_word = place.y > 0 ? place.x : pool_words;
    }
    BARRIER();

    const bool writes = is_own && first_word != pool_words;
    Writer writer = {start, 0, start / 32, 0, pool + first_word};
    if (writes) put_block(&writer, table, blocks, difference, present, true);
    const uint tail = (uint)(writer.pending << (32 - writer.position % 32));
    starts[rank] = start;
    tails[rank] = tail;
    BARRIER();

    // A word that blocks share is written by the one that finishes it.
    if (writes) {
        uint earlier = 0;
        for (int other = rank; starts[other] > start / 32 * 32; --other) earlier |= tails[other - 1];
        const bool finishes_first = writer.position / 32 > start / 32;
        if (finishes_first) writer.words[start / 32] = earlier | writer.first_word;
        if (writer.position == bits) writer.words[bits / 32] = (finishes_first ? 0 : earlier) | tail | ~0u >> bits % 32;
    }
}
