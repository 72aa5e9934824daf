// Conversion between interleaved samples in memory and planar vectors, 16 pixels at a time.

#define UNZIP_INDEX(i, first) (2 * (i) + (first))
#define ZIP_INDEX(i, upper) ((upper) * 8 + (i) / 2 + (i) % 2 * 16)
// Three channels take two steps: from two of the vectors, and then from the third.
#define DEINTERLEAVE_3_FIRST_INDEX(i, c) ((3 * (i) + (c)) % 32)
#define DEINTERLEAVE_3_SECOND_INDEX(i, c) (3 * (i) + (c) < 32 ? (i) : 3 * (i) + (c) - 16)
#define INTERLEAVE_3_FIRST_INDEX(i, part)                                                          \
    (((part) * 16 + (i)) / 3 + (((part) * 16 + (i)) % 3 == 1) * 16)
#define INTERLEAVE_3_SECOND_INDEX(i, part)                                                         \
    (((part) * 16 + (i)) % 3 == 2 ? 16 + ((part) * 16 + (i)) / 3 : (i))

#define DEINTERLEAVE_3(s, c)                                                                       \
    SHUFFLE_LANES(SHUFFLE_LANES(s[0], s[1], DEINTERLEAVE_3_FIRST_INDEX, c), s[2],                  \
                  DEINTERLEAVE_3_SECOND_INDEX, c)
#define INTERLEAVE_3(s, part)                                                                      \
    SHUFFLE_LANES(SHUFFLE_LANES(s[0], s[1], INTERLEAVE_3_FIRST_INDEX, part), s[2],                 \
                  INTERLEAVE_3_SECOND_INDEX, part)

INLINE planes unzip_planes(planes p) {
    return (planes){{SHUFFLE_LANES(p.at[0], p.at[1], UNZIP_INDEX, 0),
                     SHUFFLE_LANES(p.at[2], p.at[3], UNZIP_INDEX, 0),
                     SHUFFLE_LANES(p.at[0], p.at[1], UNZIP_INDEX, 1),
                     SHUFFLE_LANES(p.at[2], p.at[3], UNZIP_INDEX, 1)}};
}

INLINE planes zip_planes(planes p) {
    return (planes){{SHUFFLE_LANES(p.at[0], p.at[2], ZIP_INDEX, 0),
                     SHUFFLE_LANES(p.at[0], p.at[2], ZIP_INDEX, 1),
                     SHUFFLE_LANES(p.at[1], p.at[3], ZIP_INDEX, 0),
                     SHUFFLE_LANES(p.at[1], p.at[3], ZIP_INDEX, 1)}};
}

INLINE planes deinterleave_planes(planes p, int count) {
    if (count == 2)
        return (planes){{unzip_planes(p).at[0], unzip_planes(p).at[2]}};
    if (count == 3)
        return (planes){
            {DEINTERLEAVE_3(p.at, 0), DEINTERLEAVE_3(p.at, 1), DEINTERLEAVE_3(p.at, 2)}};
    return count == 4 ? unzip_planes(unzip_planes(p)) : p;
}

INLINE planes interleave_planes(planes p, int count) {
    if (count == 2)
        return zip_planes((planes){{p.at[0], 0, p.at[1], 0}});
    if (count == 3)
        return (planes){{INTERLEAVE_3(p.at, 0), INTERLEAVE_3(p.at, 1), INTERLEAVE_3(p.at, 2)}};
    return count == 4 ? zip_planes(zip_planes(p)) : p;
}

// Defines read_TYPE and write_TYPE, and read_interleaved_TYPE, which keeps the memory order.
#define DEFINE_ACCESS(type, KIND)                                                                  \
    INLINE planes read_interleaved_##type(global const uchar *address, int count) {                \
        planes p = {{0}};                                                                          \
        FOR_EACH_CHANNEL (i, count)                                                                \
            p.at[i] = LOAD_##KIND(type, address, i);                                               \
        return p;                                                                                  \
    }                                                                                              \
    INLINE planes read_##type(global const uchar *address, int count) {                            \
        return deinterleave_planes(read_interleaved_##type(address, count), count);                \
    }                                                                                              \
    INLINE void write_##type(global uchar *address, int count, planes p) {                         \
        p = interleave_planes(p, count);                                                           \
        FOR_EACH_CHANNEL (i, count)                                                                \
            STORE_##KIND(type, address, i, p.at[i]);                                               \
    }

COLD void copy_bytes(global uchar *target, global const uchar *source, int count) {
    for (int i = 0; i < count; i++)
        target[i] = source[i];
}

// `count` is a multiple of 16. Stores that straddle cache lines are slow, so only the ends do.
INLINE void copy_vectors(global uchar *target, global const uchar *source, int count) {
    if (count < 64) {
        ROLLED
        for (int address = 0; address < count; address += 16)
            UNALIGNED(uchar, target + address) = UNALIGNED(uchar, source + address);
        return;
    }
    UNALIGNED(int, target) = UNALIGNED(int, source);
    ROLLED
    for (int address = 64 - (size_t)target % 64; address + 64 < count; address += 64)
        UNALIGNED(int, target + address) = UNALIGNED(int, source + address);
    UNALIGNED(int, target + count - 64) = UNALIGNED(int, source + count - 64);
}
