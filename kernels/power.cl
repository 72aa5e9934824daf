// Powers by polynomial, good to a few parts in a million. OpenCL's own are many times slower on
// a CPU, and its native_ ones promise no accuracy.
#include "gather.cl"
#include "power.h"

// For v > 0.
INLINE lane lane_log2(lane v) {
    // Splits v into a power of two and a rest between 0.707 and 1.414.
    int_lane exponent = (LANE_OF(as_int)(v) - 0x3f3504f3) >> 23;
    lane t = LANE_OF(as_float)(LANE_OF(as_int)(v) - (exponent << 23)) - 1;
    lane series = ((((-0.20659438f * t + 0.32215911f) * t - 0.36749061f) * t + 0.47934764f) * t -
                   0.72113181f) *
                      t +
                  1.44271349f;
    return t * series + CONVERT(float, exponent);
}

// For v within -126..126.
INLINE lane lane_exp2(lane v) {
    // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits.
    lane integer = v + 12582912.0f;
    lane t = v - (integer - 12582912.0f);
    lane series = ((0.00958284f * t + 0.05590646f) * t + 0.24024099f) * t + 0.69312419f;
    return LANE_OF(as_float)(LANE_OF(as_int)(t * series + 1) + (LANE_OF(as_int)(integer) << 23));
}

// The table's scale times v to its exponent, for v of 0 or more and an exponent of at most 5.
INLINE lane evaluate_power(lane v, global const power_table *table) {
    int_lane bits = LANE_OF(as_int)(v);
    lane t = LANE_OF(as_float)((bits & 0x7fffff) | 0x3f800000) - 1,
         sum = table->polynomial[POWER_DEGREE];
    UNROLLED
    for (int i = POWER_DEGREE - 1; i >= 0; i--)
        sum = sum * t + table->polynomial[i];
    return look_up_16_entries(table->low_factors, bits >> 23) *
           look_up_16_entries(table->high_factors, bits >> 27) * sum;
}

// For v of 0 or more, any positive exponent, and a scale of 1.
INLINE lane evaluate_any_power(lane v, global const power_table *table) {
    if (table->exponent <= 5)
        return evaluate_power(v, table);
    return v > 0 ? lane_exp2(lane_clamp(lane_log2(v) * table->exponent, -126, 126)) : (lane)0;
}

INLINE lane power(lane v, global const float *table) {
    return evaluate_any_power(lane_max(v, 0), (global const power_table *)table);
}

// The sRGB transfer function, whose linear segment continues below 0.
INLINE lane linearize(lane v, global const float *table) {
    return v <= 0.04045f ? v * (1 / 12.92f)
                         : evaluate_power(v + 0.055f, (global const power_table *)table);
}

INLINE lane delinearize(lane v, global const float *table) {
    return v <= 0.0031308f ? v * 12.92f
                           : evaluate_power(v, (global const power_table *)table) - 0.055f;
}
