// Vectors that hold one row of a block. Both schedules use them: a GPU keeps them in registers.

#ifndef INLINE // a simulator may need calls to stay calls
#define INLINE static inline __attribute__((always_inline))
#endif

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")

// PoCL's built-in functions are calls, while clang's own are single instructions. A GPU needs
// aligned accesses, which the host's strides provide for 8 bytes and not for fewer.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define NATIVE_VECTORS
#define COLD static __attribute__((noinline, cold))
#define CONVERT_VECTOR(type, value) __builtin_convertvector(value, type)
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#define count_trailing_zeros(value) __builtin_ctzl(value)
// Eight blocks share a cache line of each of their rows, so each fetches one for the next blocks.
#define PREFETCH_BLOCK_ROW(block, x, stride)                                                       \
    __builtin_prefetch((const void *)((ulong)(block) + (x) % 8u * (stride) + 128))
#define swap_bytes(value) __builtin_bswap64(value)
#define UNALIGNED(type, address)                                                                   \
    (((global struct __attribute__((packed)) { type value; } *)(address))->value)
#else
#define COLD static inline
#define CONVERT_VECTOR(type, value) convert_##type(value)
#define UNLIKELY(condition) (condition)
#define PREFETCH_BLOCK_ROW(block, x, stride)
#define count_trailing_zeros(value) (63 - (int)clz((value) & -(value)))
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

// Row `row` of an aligned array of 8 by 8 values.
#define BLOCK_ROW(type, address, row) (((global type##8 *)(address))[row])

INLINE float sum_lanes(float8 v) {
    float4 halves = v.lo + v.hi;
    return (halves.s0 + halves.s2) + (halves.s1 + halves.s3);
}

// In three rounds of shuffles, of which only the last crosses the halves of a vector.
INLINE void transpose_block(int8 rows[8]) {
    int8 pairs[8], quads[8];
    UNROLLED
    for (int i = 0; i < 8; i += 2) {
        int16 both = (int16)(rows[i], rows[i + 1]);
        pairs[i] = both.s08194c5d;
        pairs[i + 1] = both.s2a3b6e7f;
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        int first = i / 2 * 4 + i % 2;
        int16 both = (int16)(pairs[first], pairs[first + 2]);
        quads[2 * i] = both.s018945cd;
        quads[2 * i + 1] = both.s23ab67ef;
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rows[i] = (int8)(quads[i].lo, quads[i + 4].lo);
        rows[i + 4] = (int8)(quads[i].hi, quads[i + 4].hi);
    }
}
