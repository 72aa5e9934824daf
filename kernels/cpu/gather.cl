// Gathers. A CPU's gather instructions load one word for each lane, and slowly, so this loads
// several consecutive words for each lane and then transposes them.

typedef struct {
    uint_lane at[4];
} word_planes;

DEFINE_UNALIGNED_AS(ulong, two_words)
DEFINE_UNALIGNED_AS(uint4, four_words)

// Volatile, or the compiler would join these loads into gather instructions.
#define LOAD_1_LANE(name, i)                                                                       \
    ((volatile global const struct unaligned_##name *)(base + offset[i]))->value
#define LOAD_4_LANES(name, i)                                                                      \
    LOAD_1_LANE(name, i), LOAD_1_LANE(name, i + 1), LOAD_1_LANE(name, i + 2),                      \
        LOAD_1_LANE(name, i + 3)
#define LOAD_8_LANES(name, i) LOAD_4_LANES(name, i), LOAD_4_LANES(name, i + 4)

INLINE word_planes unzip_words(word_planes w) {
    return (word_planes){{SHUFFLE_LANES(w.at[0], w.at[1], UNZIP_INDEX, 0),
                          SHUFFLE_LANES(w.at[2], w.at[3], UNZIP_INDEX, 0),
                          SHUFFLE_LANES(w.at[0], w.at[1], UNZIP_INDEX, 1),
                          SHUFFLE_LANES(w.at[2], w.at[3], UNZIP_INDEX, 1)}};
}

// Volatile, since loading an offset is cheaper than taking it out of a register.
typedef volatile union {
    long16 all;
    long at[LANES];
} lane_offsets;

// The `count` words that begin `offset` bytes after `base`. For 3, it reads 4.
INLINE word_planes gather_words(global const uchar *base, volatile const long *offset, int count) {
    if (count == 1)
        return (word_planes){
            {(uint16)(LOAD_8_LANES(scalar_uint, 0), LOAD_8_LANES(scalar_uint, 8))}};
    if (count == 2) {
        word_planes w =
            unzip_words((word_planes){{as_uint16((ulong8)(LOAD_8_LANES(two_words, 0))),
                                       as_uint16((ulong8)(LOAD_8_LANES(two_words, 8)))}});
        return (word_planes){{w.at[0], w.at[2]}};
    }
    return unzip_words(unzip_words((word_planes){
        {(uint16)(LOAD_4_LANES(four_words, 0)), (uint16)(LOAD_4_LANES(four_words, 4)),
         (uint16)(LOAD_4_LANES(four_words, 8)), (uint16)(LOAD_4_LANES(four_words, 12))}}));
}

// table[index] and what follows it, `count` in all. For 3, the table must have a fourth.
INLINE planes gather_table_entries(global const float *table, int_lane index, int count) {
    lane_offsets offsets = {CONVERT(long, index * 4)};
    word_planes w = gather_words((global const uchar *)table, offsets.at, count);
    return (planes){
        {as_float16(w.at[0]), as_float16(w.at[1]), as_float16(w.at[2]), as_float16(w.at[3])}};
}

#if defined(NATIVE_VECTORS) && defined(__AVX2__)
// AVX2 permutes eight entries at a time. The compiler would load the lanes one by one.
INLINE float8 look_up_in_halves(float16 entries, int8 index) {
    return __builtin_ia32_blendvps256(__builtin_ia32_permvarsf256(entries.lo, index),
                                      __builtin_ia32_permvarsf256(entries.hi, index),
                                      as_float8(index << 28));
}
#endif

// table[index & 15].
INLINE lane look_up_16_entries(global const float *table, int_lane index) {
#if defined(NATIVE_VECTORS) && defined(__AVX512F__)
    return __builtin_ia32_permvarsf512(UNALIGNED(float, table), index); // needs no masking
#elif defined(NATIVE_VECTORS) && defined(__AVX2__)
    const float16 entries = UNALIGNED(float, table);
    return (lane)(look_up_in_halves(entries, index.lo), look_up_in_halves(entries, index.hi));
#else
    return PERMUTE(UNALIGNED(float, table), index);
#endif
}

#if defined(NATIVE_VECTORS) && defined(__AVX512BW__)
#define HAS_SHORT_PERMUTE
typedef short short32 __attribute__((ext_vector_type(32)));

// Entry `index & 63` of the concatenation of `low` and `high`.
INLINE short32 look_up_64_entries(short32 low, short32 high, short32 index) {
    return __builtin_ia32_vpermi2varhi512(low, index, high);
}

// Entry `index & 127` of the concatenation of `a`, `b`, `c` and `d`.
INLINE short32 look_up_128_entries(short32 a, short32 b, short32 c, short32 d, short32 index) {
    return (index & (short)64) == (short)0 ? look_up_64_entries(a, b, index)
                                           : look_up_64_entries(c, d, index);
}
#endif

// Whether `mask` is true in every lane.
INLINE bool is_true_in_all_lanes(int_lane mask) {
    ulong2 halves = as_ulong2(CONVERT(char, mask));
    return (halves.x & halves.y) == ~0UL;
}
