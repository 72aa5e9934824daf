// On a CPU, a lane type holds one channel of 16 neighboring pixels.

#ifndef INLINE // a simulator may need calls to stay calls
#define INLINE static inline __attribute__((always_inline))
#endif

#define LANES 16 // WEFT_LANES, for the preprocessor
#define LANE_OF(type) type##16

// The array has a negative size if the constant differs from what this file is written for.
typedef char lane_count_check[LANES == WEFT_LANES ? 1 : -1];

// PoCL's built-in conversions and shuffles are slow calls; clang's own are single instructions.
// Inline assembly, even empty, is not an option: PoCL 5 aborts on it.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define NATIVE_VECTORS
#define COLD static __attribute__((noinline, cold))
#define CONVERT(type, value) __builtin_convertvector(value, type##16)
#define SHUFFLE_LANES(a, b, index_macro, n)                                                        \
    __builtin_shufflevector(a, b, EXPAND_16_INDICES(index_macro, n))
#define PERMUTE(v, indices) __builtin_shufflevector(v, indices)
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#define PREFETCH(address) __builtin_prefetch((const void *)(ulong)(address))
#else
#define COLD static inline
#define CONVERT(type, value) convert_##type##16(value)
#define SHUFFLE_LANES(a, b, index_macro, n)                                                        \
    shuffle2(a, b, (uint16)(EXPAND_16_INDICES(index_macro, n)))
#define PERMUTE(v, indices) shuffle(v, as_uint16((indices) & 15))
#define UNLIKELY(condition) (condition)
#define PREFETCH(address)
#endif

// Lane i of SHUFFLE_LANES is lane `index_macro(i, n)` of the concatenation of `a` and `b`.
#define EXPAND_16_INDICES(index_macro, n)                                                          \
    index_macro(0, n), index_macro(1, n), index_macro(2, n), index_macro(3, n), index_macro(4, n), \
        index_macro(5, n), index_macro(6, n), index_macro(7, n), index_macro(8, n),                \
        index_macro(9, n), index_macro(10, n), index_macro(11, n), index_macro(12, n),             \
        index_macro(13, n), index_macro(14, n), index_macro(15, n)

#define ROLLED_ON_CPU ROLLED
#define LANE_INDEX ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define FOR_EACH_LANE(i) for (int i = 0; i < LANES; i++)

// Reads and writes 16 values at any alignment.
#define UNALIGNED(type, address) (((global struct unaligned_##type *)(address))->value)
#define DEFINE_UNALIGNED_AS(type, name)                                                            \
    struct __attribute__((packed)) unaligned_##name {                                              \
        type value;                                                                                \
    };
#define DEFINE_UNALIGNED(type)                                                                     \
    DEFINE_UNALIGNED_AS(type##16, type) DEFINE_UNALIGNED_AS(type, scalar_##type)
#define UNALIGNED_SCALAR(type, address) UNALIGNED(scalar_##type, address)
DEFINE_UNALIGNED(uchar)
DEFINE_UNALIGNED(char)
DEFINE_UNALIGNED(ushort)
DEFINE_UNALIGNED(short)
DEFINE_UNALIGNED(uint)
DEFINE_UNALIGNED(int)
DEFINE_UNALIGNED(float)
