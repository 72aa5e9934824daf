// Shuffles 8-bit pixels as one 32-bit word each, which takes half the instructions of shuffling
// floats.

#ifdef NATIVE_VECTORS
typedef uchar uchar64 __attribute__((ext_vector_type(64)));

// A 128-bit block holds four pixels. Bytes move only within a block, which is fast on every CPU.
#define EXPAND_BLOCK_INDICES(index_macro, p, n)                                                    \
    index_macro(p, 0, n), index_macro(p, 1, n), index_macro(p, 2, n), index_macro(p, 3, n),        \
        index_macro(p, 4, n), index_macro(p, 5, n), index_macro(p, 6, n), index_macro(p, 7, n),    \
        index_macro(p, 8, n), index_macro(p, 9, n), index_macro(p, 10, n), index_macro(p, 11, n),  \
        index_macro(p, 12, n), index_macro(p, 13, n), index_macro(p, 14, n), index_macro(p, 15, n)
#define SHUFFLE_BYTES(words, index_macro, n)                                                       \
    as_int16(__builtin_shufflevector(                                                              \
        __builtin_astype(words, uchar64), (uchar64)0, EXPAND_BLOCK_INDICES(index_macro, 0, n),     \
        EXPAND_BLOCK_INDICES(index_macro, 16, n), EXPAND_BLOCK_INDICES(index_macro, 32, n),        \
        EXPAND_BLOCK_INDICES(index_macro, 48, n)))
#define WIDEN_INDEX(block_start, i, c)                                                             \
    ((i) % 4 ? 64 + (block_start) + (i) : (block_start) + (i) / 4 * 3 + (c))
#define NARROW_INDEX(block_start, i, unused) ((i) < 12 ? (block_start) + (i) / 3 * 4 + (i) % 3 : -1)

INLINE planes read_three_bytes(global const uchar *address) {
    int16 words = UNALIGNED(int, address).s0123345667899abc;
    return (planes){{CONVERT(float, SHUFFLE_BYTES(words, WIDEN_INDEX, 0)),
                     CONVERT(float, SHUFFLE_BYTES(words, WIDEN_INDEX, 1)),
                     CONVERT(float, SHUFFLE_BYTES(words, WIDEN_INDEX, 2))}};
}

INLINE void write_three_bytes(global uchar *address, int16 words) {
    typedef struct __attribute__((packed)) {
        int8 first;
        int4 rest;
    } twelve_words;
    words = SHUFFLE_BYTES(words, NARROW_INDEX, 0).s01245689acdeffff;
    ((global twelve_words *)address)->first = words.lo;
    ((global twelve_words *)address)->rest = words.s89ab;
}
#endif

// Adding 2^23 rounds, and leaves the byte in the low bits.
INLINE int16 round_to_low_byte(lane v) {
    return as_int16(lane_clamp(v * 255 + 8388608.0f, 8388608.0f, 8388863.0f));
}

INLINE planes read_bytes(global const uchar *address, int count) {
#ifdef NATIVE_VECTORS
    if (count == 3)
        return read_three_bytes(address);
#endif
    if (count % 2)
        return read_uchar(address, count);
    int16 words = count == 2 ? CONVERT(int, UNALIGNED(ushort, address)) : UNALIGNED(int, address);
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, count)
        p.at[c] = CONVERT(float, words >> 8 * c & 255);
    return p;
}

INLINE lane normalize_loaded_byte(lane v) {
    return v * (1.0f / 255);
}

INLINE void write_bytes(global uchar *address, int count, planes p) {
    int16 words = count == 4 ? round_to_low_byte(p.at[0]) & 255 : round_to_low_byte(p.at[0]);
    FOR_EACH_CHANNEL (c, count - 1)
        words |= round_to_low_byte(p.at[c + 1]) << 8 * (c + 1);
    if (count == 1)
        UNALIGNED(uchar, address) = CONVERT(uchar, words);
    else if (count == 2)
        UNALIGNED(ushort, address) = CONVERT(ushort, words);
    else if (count == 4)
        UNALIGNED(int, address) = words;
    else
#ifdef NATIVE_VECTORS
        write_three_bytes(address, words);
#else
        write_uchar(address, count, p);
#endif
}
