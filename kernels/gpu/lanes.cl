// On a GPU, a lane type holds one channel of one pixel.

#ifndef INLINE // a simulator may need calls to stay calls
#define INLINE static inline __attribute__((always_inline))
#endif

#define LANES 1
#define LANE_OF(type) type
#define CONVERT(type, value) ((type)(value))
#define ROLLED_ON_CPU
#define LANE_INDEX 0
#define FOR_EACH_LANE(i) for (int i = 0; i < 1; i++)
#define UNALIGNED(type, address) (*(global type *)(address))
#define UNALIGNED_SCALAR UNALIGNED
