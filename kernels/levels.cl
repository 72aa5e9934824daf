// Conversion between values and histogram levels, and access to per-level tables.
//
// Up to 65536 levels divide 0..1 evenly. Any further levels lie half below and half above that
// range, and are spaced logarithmically: 1024 for each doubling of the distance from the opposite
// end of the range.
#include "gather.cl"
#include "reduction.h"

INLINE int get_outer_level_count(int level_count) {
    return int_max(level_count - WEFT_LEVELS_16, 0) / 2;
}

INLINE int_lane value_to_histogram_level(lane v, int level_count) {
    int outer = get_outer_level_count(level_count), steps = level_count - 2 * outer - 1;
    int_lane level = CONVERT(int, lane_clamp(v * steps + 0.5f, 0, steps));
    if (!outer)
        return level;
    lane distance = lane_clamp(lane_max(1 - v, v), 1, 65536);
    int_lane outer_offset = (LANE_OF(as_int)(distance) - as_int(1.0f) + 4096) >> 13;
    return outer + level + (v > 1 ? outer_offset : -outer_offset);
}

INLINE float histogram_level_to_value(int level, int level_count) {
    int outer = get_outer_level_count(level_count), steps = level_count - 2 * outer - 1;
    level -= outer;
    if (level < 0)
        return 1 - as_float(as_int(1.0f) + (-level << 13));
    return level > steps ? as_float(as_int(1.0f) + ((level - steps) << 13)) : (float)level / steps;
}

// Table `index` of a reduce stage. Tables are ordered by cell and then by channel.
INLINE global const uchar *get_level_table(global const uchar *tables, int index, int level_count) {
    return tables + index * WEFT_LEVEL_TABLE_SIZE(level_count);
}

// A curve is a table of a ushort for each level. This is its entry for `level` in the low 16 bits,
// and the next level's in the high ones.
INLINE uint_lane load_curve_entries(global const uchar *curve, int_lane level, int level_count) {
#ifdef HAS_SHORT_PERMUTE
    // A 256-entry curve fits in registers, where a permutation is many times faster than a gather.
    if (level_count == 256) {
        global const short32 *p = (global const short32 *)curve;
        short32 indices = __builtin_astype(level | (level + 1) << 16, short32);
        return as_uint16((indices & (short)128) == (short)0
                             ? look_up_128_entries(p[0], p[1], p[2], p[3], indices)
                             : look_up_128_entries(p[4], p[5], p[6], p[7], indices));
    }
#endif
#if LANES > 1
    lane_offsets offsets = {CONVERT(long, level * 2)};
    return gather_words(curve, offsets.at, 1).at[0];
#else
    global const ushort *entries = (global const ushort *)curve + level;
    return entries[0] | (uint)entries[1] << 16;
#endif
}
