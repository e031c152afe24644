// Reads Huffman symbols by the tables of a packet, which packet_format.hpp describes.
#define SHORT_CODES (1 << SHORT_CODE_BITS)
#define LONG_CODES (1 << (16 - SHORT_CODE_BITS))

#define ENTRY_LENGTH(entry) ((entry) & 31u)
#define ENTRY_VALUE_BITS(entry) ((entry) >> 5 & 15u)
#define ENTRY_ADVANCE(entry) ((entry) >> 9)

// A word of the stream with its first bit at the top.
INLINE uint in_stream_order(uint word) {
#ifdef NVIDIA_PTX
    return permute_bytes(word, 0, 0x0123);
#else
    return word << 24 | (word & 0xff00u) << 8 | (word >> 8 & 0xff00u) | word >> 24;
#endif
}

// The whole group copies some short tables, and needs a barrier afterwards.
INLINE void load_short_codes(GLOBAL const uint* packet, int first, int count, LOCAL uint4* tables) {
    GLOBAL const uint4* from = (GLOBAL const uint4*)(packet + AT_SHORT_CODES) + first * (SHORT_CODES / 8);
    for (int i = THREAD; i < count * (SHORT_CODES / 8); i += THREADS) tables[i] = from[i];
}

// `window` is the stream's next 32 bits.
INLINE uint look_up(GLOBAL const uint* packet, LOCAL const ushort* table, uint window) {
    const uint entry = table[window >> (32 - SHORT_CODE_BITS)];
    if (ENTRY_LENGTH(entry) != 0) return entry;
    return ((GLOBAL const ushort*)(packet + AT_LONG_CODES))[(entry >> 5) * LONG_CODES + (window >> 16) % LONG_CODES];
}

// A value whose first bit is 0 is negative.
INLINE int value_of(uint entry, uint window) {
    const uint mask = (1u << ENTRY_VALUE_BITS(entry)) - 1u;
    const uint bits = window >> (32 - ENTRY_LENGTH(entry)) & mask;
    return (int)(2 * bits > mask ? bits : bits - mask);
}
