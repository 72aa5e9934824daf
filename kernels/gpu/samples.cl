// Loads and stores of one pixel's samples. A pixel of four samples is aligned to its size.

#define LOAD_FOUR_SAMPLES(type, address) convert_float4(*(global const type##4 *)(address))
#define STORE_FOUR_SAMPLES(type, address, v)                                                       \
    *(global type##4 *)(address) =                                                                 \
        (type##4)(to_##type(v.x), to_##type(v.y), to_##type(v.z), to_##type(v.w))
#define LOAD_FOUR_HALVES(type, address) vloada_half4(0, (global const half *)(address))
#define STORE_FOUR_HALVES(type, address, v) vstorea_half4(v, 0, (global half *)(address))

// Defines read_TYPE and write_TYPE.
#define DEFINE_ACCESS(type, KIND)                                                                  \
    INLINE planes read_##type(global const uchar *address, int count) {                            \
        planes p = {{0}};                                                                          \
        if (count == 4) {                                                                          \
            float4 four = LOAD_FOUR_##KIND(type, address);                                         \
            return (planes){{four.x, four.y, four.z, four.w}};                                     \
        }                                                                                          \
        FOR_EACH_CHANNEL (i, count)                                                                \
            p.at[i] = LOAD_##KIND(type, address, i);                                               \
        return p;                                                                                  \
    }                                                                                              \
    INLINE void write_##type(global uchar *address, int count, planes p) {                         \
        float4 four = (float4)(p.at[0], p.at[1], p.at[2], p.at[3]);                                \
        if (count == 4)                                                                            \
            STORE_FOUR_##KIND(type, address, four);                                                \
        else                                                                                       \
            FOR_EACH_CHANNEL (i, count)                                                            \
                STORE_##KIND(type, address, i, p.at[i]);                                           \
    }
