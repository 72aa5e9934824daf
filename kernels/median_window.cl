// Small medians, fused with what is around them.
#define SORT_ELEMENT_TYPE lane
#include "median_network.cl"

#define DEFINE_MEDIAN(size, count)                                                                 \
    INLINE lane compute_median_##count(window w) {                                                 \
        lane v[count];                                                                             \
        UNROLLED                                                                                   \
        for (int i = 0; i < count; i++)                                                            \
            v[i] = tap(w, i % size - size / 2, i / size - size / 2);                               \
        return select_median_##count(v);                                                           \
    }

DEFINE_MEDIAN(3, 9)
DEFINE_MEDIAN(5, 25)
DEFINE_MEDIAN(7, 49)
