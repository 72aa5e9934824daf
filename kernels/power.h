// Shared by filters/power.c and power.cl.
#pragma once

enum { POWER_DEGREE = 5 };

// Gives scale * v ^ exponent. A float's exponent field is 16 * high + low, and its mantissa is 1 +
// t.
typedef struct {
    float low_factors[16], high_factors[16]; // their product is the scale times the power of 2
    float polynomial[POWER_DEGREE + 1];      // in t
    float exponent;
} power_table;
