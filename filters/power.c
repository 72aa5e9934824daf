// Tables from which a kernel computes a power in half the time of a logarithm and an exponential.
#include "filters.h"

#include <float.h>
#include <math.h>

// The polynomial in t that interpolates (1 + t) ^ exponent at the Chebyshev nodes from 0 to 1.
static void fit_octave(double exponent, float coefficients[POWER_DEGREE + 1]) {
    double nodes[POWER_DEGREE + 1];
    double terms[POWER_DEGREE + 1];
    for (int i = 0; i <= POWER_DEGREE; i++) {
        nodes[i] = (1 - cos(M_PI * i / POWER_DEGREE)) / 2;
        terms[i] = pow(1 + nodes[i], exponent);
    }
    // Newton's divided differences, which are then multiplied out.
    for (int order = 1; order <= POWER_DEGREE; order++)
        for (int i = POWER_DEGREE; i >= order; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int order = POWER_DEGREE - 1; order >= 0; order--)
        for (int i = order; i < POWER_DEGREE; i++)
            terms[i] -= nodes[order] * terms[i + 1];
    for (int i = 0; i <= POWER_DEGREE; i++)
        coefficients[i] = (float)terms[i];
}

power_table weft_tabulate_power(double exponent, double scale) {
    power_table table = {.exponent = (float)exponent};
    // Each of the two factors must be in range by itself.
    for (int i = 0; i < 16; i++) {
        table.low_factors[i] = (float)fmin(scale * exp2(exponent * (i - 15)), FLT_MAX);
        double factor = exp2(exponent * 16 * (i - 7));
        table.high_factors[i] = i == 0 || factor < FLT_MIN ? 0 : (float)fmin(factor, FLT_MAX);
    }
    fit_octave(exponent, table.polynomial);
    return table;
}

const weft_stage *weft_add_power(weft_builder *builder, const weft_stage *input,
                                 const char *function, double exponent, double scale) {
    power_table table = weft_tabulate_power(exponent, scale);
    return weft_add_point_stage(builder, input, input->channels,
                                &(weft_function){function, "power.cl",
                                                 .table = WEFT_STRUCT_TABLE(&table, 1),
                                                 .costly = true});
}
