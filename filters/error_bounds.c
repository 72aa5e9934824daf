// Common values of weft_filter.get_error_gain and weft_filter.get_max_magnitude.
#include "filters.h"

#include <math.h>

double weft_get_unit_gain(const weft_node *) {
    return 1;
}

double weft_get_amount_gain(const weft_node *node) {
    return fmax(fabs(weft_node_get_number(node, "amount")), 1);
}

double weft_get_unit_magnitude(const weft_node *, double) {
    return 1;
}

double weft_get_input_magnitude(const weft_node *, double input_magnitude) {
    return input_magnitude;
}

double weft_get_curve_magnitude(const weft_node *, double input_magnitude) {
    return input_magnitude > 1 ? INFINITY : 1;
}
