// The median of 9, 25 or 49 values of type SORT_ELEMENT_TYPE, by a network of comparisons.

INLINE void compare_and_swap(SORT_ELEMENT_TYPE *v, int first, int second) {
    SORT_ELEMENT_TYPE a = v[first], b = v[second];
    v[first] = a < b ? a : b;
    v[second] = a > b ? a : b;
}

INLINE void sort_three(SORT_ELEMENT_TYPE *v, int first, int step) {
    compare_and_swap(v, first, first + step);
    compare_and_swap(v, first + step, first + 2 * step);
    compare_and_swap(v, first, first + step);
}

// Once rows and columns are sorted, the median is on the rising diagonal.
INLINE SORT_ELEMENT_TYPE select_median_9(SORT_ELEMENT_TYPE *v) {
    UNROLLED
    for (int i = 0; i < 3; i++)
        sort_three(v, 3 * i, 1);
    UNROLLED
    for (int i = 0; i < 3; i++)
        sort_three(v, i, 3);
    sort_three(v, 2, 2);
    return v[4];
}

// Batcher's merge exchange, of which the compiler drops whatever does not lead to the middle. As
// functions or nested loops, it is slow to compile or does not unroll.
// clang-format off
#define EXCHANGE(count, distance, bit, expected)                                                     \
    UNROLLED for (int i = 0; i < (count) - (distance); i++)                                        \
        if ((i & (bit)) == (expected))                                                               \
            compare_and_swap(v, i, i + (distance));
#define EXCHANGE_FAR(count, bit, far) if (far > bit) { EXCHANGE(count, far - bit, bit, bit) }
#define MERGE(count, bit)                                                                          \
    EXCHANGE(count, bit, bit, 0)                                                                   \
    EXCHANGE_FAR(count, bit, 32) EXCHANGE_FAR(count, bit, 16) EXCHANGE_FAR(count, bit, 8)          \
    EXCHANGE_FAR(count, bit, 4) EXCHANGE_FAR(count, bit, 2)
#define DEFINE_SELECT_MEDIAN(count)                                                                       \
    INLINE SORT_ELEMENT_TYPE select_median_##count(SORT_ELEMENT_TYPE *v) {                                                 \
        MERGE(count, 32) MERGE(count, 16) MERGE(count, 8)                                          \
        MERGE(count, 4) MERGE(count, 2) MERGE(count, 1)                                            \
        return v[count / 2];                                                                       \
    }
// clang-format on

DEFINE_SELECT_MEDIAN(25)
DEFINE_SELECT_MEDIAN(49)
