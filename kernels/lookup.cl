// 1D and 3D lookup tables.
#include "gather.cl"

// The integer and fractional parts of a position among entries 0 to `last`.
typedef struct {
    int_lane index;
    lane fraction;
} table_position;

INLINE table_position locate_in_table(lane position, float last) {
    position = lane_clamp(position, 0, last);
    int_lane index = CONVERT(int, lane_min(position, last - 1));
    return (table_position){index, position - CONVERT(float, index)};
}

INLINE lane interpolate_table(lane v, float last, global const float *table) {
    table_position position = locate_in_table(v * last, last);
    planes pair = gather_table_entries(table, position.index, 2);
    return pair.at[0] + (pair.at[1] - pair.at[0]) * position.fraction;
}

// A table of `last` + 1 entries over 0..1 for each color.
INLINE pixel lookup_1d(pixel p, float last, global const float *table) {
    int size = (int)last + 1;
    return (pixel){interpolate_table(p.r, last, table), interpolate_table(p.g, last, table + size),
                   interpolate_table(p.b, last, table + 2 * size), p.a};
}

// Looking up by the root gives the steep start of a gamma curve more entries.
INLINE pixel lookup_1d_by_root(pixel p, float last, global const float *table) {
    pixel roots = {sqrt(lane_max(p.r, 0)), sqrt(lane_max(p.g, 0)), sqrt(lane_max(p.b, 0)), p.a};
    return lookup_1d(roots, last, table);
}

INLINE pixel add_entry(pixel sum, global const float *table, int_lane index, lane weight) {
    return add_weighted(sum, from_planes(gather_table_entries(table, index, 3), 3), weight);
}

// A cube of `last` + 1 entries a side, each of four floats, with red changing fastest. A color's
// tetrahedron is the path across its cell that takes the axes in the order of their fractions.
INLINE pixel lookup_3d(pixel p, float last, global const float *table) {
    table_position r = locate_in_table(p.r * last, last), g = locate_in_table(p.g * last, last),
                   b = locate_in_table(p.b * last, last);
    int size = (int)last + 1;
    int_lane red = 4, green = 4 * size, blue = 4 * size * size;
    lane max_fraction = lane_max(lane_max(r.fraction, g.fraction), b.fraction);
    lane min_fraction = lane_min(lane_min(r.fraction, g.fraction), b.fraction);
    lane median_fraction = r.fraction + g.fraction + b.fraction - max_fraction - min_fraction;
    int_lane first = r.index * red + g.index * green + b.index * blue;
    int_lane second = first + (r.fraction == max_fraction   ? red
                               : g.fraction == max_fraction ? green
                                                            : blue);
    int_lane fourth = first + red + green + blue;
    int_lane third = fourth - (b.fraction == min_fraction   ? blue
                               : g.fraction == min_fraction ? green
                                                            : red);

    pixel sum = add_entry((pixel){0}, table, first, 1 - max_fraction);
    sum = add_entry(sum, table, second, max_fraction - median_fraction);
    sum = add_entry(sum, table, third, median_fraction - min_fraction);
    sum = add_entry(sum, table, fourth, min_fraction);
    return (pixel){sum.r, sum.g, sum.b, p.a};
}

INLINE lane mix_samples(lane original, lane filtered, float amount) {
    return original + amount * (filtered - original);
}
