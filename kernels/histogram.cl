// Point functions that read the tables of kernels/histogram_tables.cl.
#include "levels.cl"
#include "tone.cl"

// Defines a point function that calls `map` for each color, with its own table if there are three.
#define DEFINE_MAPPING(name, map)                                                                  \
    INLINE pixel name(pixel p, global const uchar *tables, int is_gray, int histogram_count,       \
                      int level_count) {                                                           \
        lane r = map(p.r, tables, level_count);                                                    \
        return (pixel){                                                                            \
            r,                                                                                     \
            is_gray ? r                                                                            \
                    : map(p.g, get_level_table(tables, histogram_count / 2, level_count),          \
                          level_count),                                                            \
            is_gray ? r                                                                            \
                    : map(p.b, get_level_table(tables, histogram_count - 1, level_count),          \
                          level_count),                                                            \
            p.a};                                                                                  \
    }

INLINE lane normalize_sample(lane v, global const uchar *table, int level_count) {
    return (v - ((global const float *)table)[0]) * ((global const float *)table)[1];
}

DEFINE_MAPPING(normalize_pixel, normalize_sample)

INLINE lane get_low_half(uint_lane entries) {
    return CONVERT(float, LANE_OF(as_int)(entries & 0xffff));
}

INLINE lane look_up_rank(lane v, global const uchar *curve, int level_count) {
    return get_low_half(
               load_curve_entries(curve, value_to_histogram_level(v, level_count), level_count)) *
           (1.0f / 65535);
}

DEFINE_MAPPING(equalize_pixel, look_up_rank)

// `p` with its luminance changed from `original` to `replacement`. Color differences are preserved.
INLINE pixel replace_luminance(pixel p, lane original, lane replacement) {
    return (pixel){p.r + (replacement - original), p.g + (replacement - original),
                   p.b + (replacement - original), p.a};
}

INLINE pixel equalize_luminance(pixel p, global const uchar *curve, int level_count) {
    return replace_luminance(p, luminance(p), look_up_rank(luminance(p), curve, level_count));
}

INLINE lane threshold_by_table(lane v, global const uchar *table) {
    return threshold(v, *(global const float *)table);
}

// Interpolates between two curves by `lower_weight`, and between `level` and the next level by
// `fraction`.
INLINE lane blend_curves(global const uchar *upper, global const uchar *lower, float lower_weight,
                         int_lane level, lane fraction, int level_count, bool interpolates) {
    uint_lane a = load_curve_entries(upper, level, level_count),
              b = load_curve_entries(lower, level, level_count);
    lane current = get_low_half(a) + lower_weight * (get_low_half(b) - get_low_half(a));
    lane next =
        get_low_half(a >> 16) + lower_weight * (get_low_half(b >> 16) - get_low_half(a >> 16));
    return interpolates ? current + fraction * (next - current) : current;
}

// Maps the luminance by the curves of the cells whose centers are nearest. Unless `interpolates`,
// it is rounded to one of the `level_count`. The scales are cells per pixel.
INLINE pixel equalize_locally(pixel p, global const uchar *tables, lane x, float y, int is_gray,
                              int level_count, int interpolates, float columns, float rows,
                              float x_scale, float y_scale) {
    lane v = is_gray ? p.r : luminance(p),
         position = lane_clamp(v * (level_count - 1), 0, level_count - 1);
    int_lane level =
        interpolates ? CONVERT(int, position) : value_to_histogram_level(v, level_count);
    lane_array u = {lane_clamp((x + 0.5f) * x_scale - 0.5f, 0, columns - 1)};
    float w = (y + 0.5f) * y_scale - 0.5f;
    int row = (int)w, next_row = w < 0 ? 0 : int_min(row + 1, (int)rows - 1);
    global const uchar *upper = get_level_table(tables, row * (int)columns, level_count);
    global const uchar *lower = get_level_table(tables, next_row * (int)columns, level_count);
    int last = int_min((int)u.at[LANES - 1] + 1, (int)columns - 1);
    lane sum = 0;
    ROLLED
    for (int column = (int)u.at[0]; column <= last; column++) {
        sum += lane_max(1 - lane_abs(u.all - column), 0) *
               blend_curves(get_level_table(upper, column, level_count),
                            get_level_table(lower, column, level_count), w - row, level,
                            position - CONVERT(float, level), level_count, interpolates);
    }
    lane mapped = sum * (1.0f / 65535);
    return is_gray ? (pixel){mapped, mapped, mapped, p.a} : replace_luminance(p, v, mapped);
}
