// Pixel access for every kernel. Kernels compute in float, which holds every u8 and u16 level exactly, and move pixels
// four at a time: a quad, which is channels * sample_bytes words. Arguments marked const are known when compiling.
#define UNROLL _Pragma("unroll")

// An integer below 2^23 that is added to this float stands in its low bits, and the reverse; on a GPU that is
// several times cheaper than a conversion.
#define MAGIC 8388608.0f

#ifdef NVIDIA_PTX
INLINE uint permute_bytes(uint low, uint high, const uint selector) {
    uint result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

INLINE float floor_plus_magic(float value) {
    float result;
    asm("add.rm.f32 %0, %1, 0f4B000000;" : "=f"(result) : "f"(value));
    return result;
}

// The conversion unit is slow, but would otherwise idle, and takes a word's lowest sample in one instruction.
INLINE float sample_of(uint word, const int index, const int bytes) {
    if (index == 0) {
        float result;
        if (bytes == 1) asm("cvt.rn.f32.u8 %0, %1;" : "=f"(result) : "r"(word));
        if (bytes == 2) asm("cvt.rn.f32.u16 %0, %1;" : "=f"(result) : "h"((ushort)word));
        return result;
    }
    return as_float(permute_bytes(word, as_uint(MAGIC), bytes == 1 ? 0x7440 + index : 0x7410 + 0x22 * index)) - MAGIC;
}

INLINE float floor_level(float value) { return floor_plus_magic(value) - MAGIC; }

INLINE uint word_of(const float* samples, const int bytes) {
    const uint first = as_uint(floor_plus_magic(samples[0]));
    const uint second = as_uint(floor_plus_magic(samples[1]));
    if (bytes == 2) return permute_bytes(first, second, 0x5410);
    const uint third = as_uint(floor_plus_magic(samples[2]));
    const uint fourth = as_uint(floor_plus_magic(samples[3]));
    return permute_bytes(permute_bytes(first, second, 0x40), permute_bytes(third, fourth, 0x40), 0x5410);
}
#else
INLINE float sample_of(uint word, const int index, const int bytes) {
    return (float)(int)((word >> (8 * bytes * index)) & (bytes == 1 ? 0xffu : 0xffffu));
}

INLINE float floor_level(float value) { return (float)(int)value; }

INLINE uint word_of(const float* samples, const int bytes) {
    // Masked, since a row's padding can hold anything and must not spill into a neighbouring sample.
    if (bytes == 2) return ((uint)(int)samples[0] & 0xffffu) | (uint)(int)samples[1] << 16;
    return ((uint)(int)samples[0] & 0xffu) | ((uint)(int)samples[1] & 0xffu) << 8 |
           ((uint)(int)samples[2] & 0xffu) << 16 | (uint)(int)samples[3] << 24;
}
#endif

// NaN becomes 0.
INLINE float saturate_level(float value, const float top) { return fmin(fmax(value, 0.0f), top); }

// A tap without weight may lie on a NaN, or in the row's padding.
INLINE float add_tap(float sum, float sample, float weight, const int bytes) {
    return bytes < 4 || weight != 0.0f ? fma(sample, weight, sum) : sum;
}

// An integer level as an index.
INLINE int bin_of(float sample, const int bytes) { return (int)(as_uint(sample + MAGIC) & (bytes == 1 ? 0xffu : 0xffffu)); }

// The twin of FloatBins in kernels/color/histogram.cpp.
INLINE int float_bin(float sample, float least, float greatest) {
    const float span = 0.5f * greatest - 0.5f * least;
    const bool spans = span > 1e-30f;
    const float start = spans ? 0.5f * least : 0.0f, gain = spans ? 65533.0f / span : 131070.0f;
    return (int)(saturate_level((0.5f * sample - start) * gain + (spans ? 1.0f : 0.0f), 65535.0f) + 0.5f);
}

INLINE void unpack_samples(const uint* words, float* samples, const int count, const int bytes) {
    UNROLL for (int i = 0; i < count; ++i) {
        samples[i] = bytes == 4 ? as_float(words[i]) : sample_of(words[i * bytes / 4], i % (4 / bytes), bytes);
    }
}

INLINE void unpack_quad(const uint* words, float* samples, const int channels, const int bytes) {
    unpack_samples(words, samples, 4 * channels, bytes);
}

// Integer samples must lie in their type's range; they are rounded down.
INLINE void pack_quad(const float* samples, uint* words, const int channels, const int bytes) {
    UNROLL for (int i = 0; i < channels * bytes; ++i) {
        words[i] = bytes == 4 ? as_uint(samples[i]) : word_of(samples + i * 4 / bytes, bytes);
    }
}

// A quad moves in units of 4, 2 or 1 words: the widest that divides it.
#define UNIT_WORDS(count) ((count) % 4 == 0 ? 4 : (count) % 2 == 0 ? 2 : 1)

// read_global, write_global, read_local and write_local move `count` words, their units `stride` units apart.
#define DEFINE_ACCESS(space, SPACE)                                                                        \
    INLINE void read_##space(SPACE const uchar* from, const int stride, uint* words, const int count) {    \
        UNROLL for (int i = 0; i < count / UNIT_WORDS(count); ++i) {                                       \
            if (UNIT_WORDS(count) == 4) {                                                                  \
                const uint4 unit = ((SPACE const uint4*)from)[i * stride];                                 \
                words[4 * i] = unit.x, words[4 * i + 1] = unit.y;                                          \
                words[4 * i + 2] = unit.z, words[4 * i + 3] = unit.w;                                      \
            } else if (UNIT_WORDS(count) == 2) {                                                           \
                const uint2 unit = ((SPACE const uint2*)from)[i * stride];                                 \
                words[2 * i] = unit.x, words[2 * i + 1] = unit.y;                                          \
            } else {                                                                                       \
                words[i] = ((SPACE const uint*)from)[i * stride];                                          \
            }                                                                                              \
        }                                                                                                  \
    }                                                                                                      \
    INLINE void write_##space(SPACE uchar* to, const int stride, const uint* words, const int count) {     \
        UNROLL for (int i = 0; i < count / UNIT_WORDS(count); ++i) {                                       \
            if (UNIT_WORDS(count) == 4) {                                                                  \
                uint4 unit;                                                                                \
                unit.x = words[4 * i], unit.y = words[4 * i + 1];                                          \
                unit.z = words[4 * i + 2], unit.w = words[4 * i + 3];                                      \
                ((SPACE uint4*)to)[i * stride] = unit;                                                     \
            } else if (UNIT_WORDS(count) == 2) {                                                           \
                uint2 unit;                                                                                \
                unit.x = words[2 * i], unit.y = words[2 * i + 1];                                          \
                ((SPACE uint2*)to)[i * stride] = unit;                                                     \
            } else {                                                                                       \
                ((SPACE uint*)to)[i * stride] = words[i];                                                  \
            }                                                                                              \
        }                                                                                                  \
    }
DEFINE_ACCESS(global, GLOBAL)
DEFINE_ACCESS(local, LOCAL)

// Reads `pixels` pixels of `size` bytes from any `x` on, at most 64 bytes, and touches no word that holds none of them.
INLINE void read_unaligned(GLOBAL const uchar* RESTRICT row, int x, uint* words, const int pixels, const int size) {
    const int bytes = pixels * size, slack = size % 4 == 0 ? 0 : size % 2 == 0 ? 2 : 3;
    const int count = (bytes + slack + 3) / 4, skipped = slack == 0 ? 0 : x * size & 3;
    GLOBAL const uint* from = (GLOBAL const uint*)(row + (x * size - skipped));
    uint aligned[18];
    UNROLL for (int i = 0; i <= count; ++i) aligned[i] = i < count && 4 * i < bytes + skipped ? from[i] : 0u;
    UNROLL for (int i = 0; i < (bytes + 3) / 4; ++i) {
#ifdef NVIDIA_PTX
        words[i] = slack == 0 ? aligned[i] : permute_bytes(aligned[i], aligned[i + 1], 0x3210 + 0x1111 * skipped);
#else
        words[i] = (uint)(((int64)aligned[i + 1] << 32 | aligned[i]) >> 8 * skipped);
#endif
    }
}

// The twin of resolve_border in core/device/pass.cpp; borders are numbered as its enum Border.
#define BORDER_REFLECT 1
#define BORDER_REPLICATE 2
#define BORDER_WRAP 3
#define BORDER_CONSTANT 4

INLINE int resolve_border(int position, int size, int border) {
    if (position >= 0 && position < size) return position;
    if (border == BORDER_CONSTANT) return -1;
    if (border == BORDER_REPLICATE || size == 1) return position < 0 ? 0 : size - 1;
    const int repeated_edge = border == BORDER_REFLECT ? 1 : 0;
    const int period = border == BORDER_WRAP ? size : 2 * (size - 1 + repeated_edge);
    int phase = position < 0 ? position + period : position;
    if (phase < 0 || phase >= period) phase = (position % period + period) % period;
    return phase < size ? phase : period - phase - repeated_edge;
}
