// References for the filters that run users' code: each is the test case's code again, in C.
#include "reference/reference.h"

#include <math.h>

static reference_image compute_expr(const filter_call *c) {
    reference_image p = image_copy(c->inputs[0]);
    double k = weft_node_get_value(c->node, "args")->numbers[0];
    p.channels = 4;
    FOR_EACH_PIXEL (&p, x, y) {
        double *v = get_pixel(&p, x, y);
        v[0] = sqrt(v[1] + k) * x / p.width;
        if (y % 3 != 1)
            v[3] *= 1 - 0.5 * y / p.height;
    }
    return p;
}

static reference_image compute_kernel(const filter_call *c) {
    reference_image p = image_copy(c->inputs[0]);
    double weight = weft_node_get_value(c->node, "args")->numbers[0];
    p.channels = get_channels_with_color(c);
    FOR_EACH_PIXEL (&p, x, y)
        for (int k = 0; k < 4; k++)
            get_pixel(&p, x, y)[k] =
                (1 - weight) * get_bordered_pixel(c, c->inputs[0], x - 1, y + 2)[k] +
                weight * get_bordered_pixel(c, c->inputs[0], x + 2, y - 1)[k];
    return p;
}

const filter_reference user_code_references[] = {
    {"expr",
     TEST_CASES({.chain = "expr args={\"k\":0.1} code=\"r = sqrt(g + k) * x / width; "
                          "if ((int)y % 3 == 1) return; a *= 1 - 0.5f * y / height\""}),
     .compute = compute_expr},
    {"kernel",
     TEST_CASES({.chain = "invert | kernel file=ghost.cl name=ghost args=[0.3] radius=2 | "
                          "gaussian_blur sigma=0.5"}),
     .compute = compute_kernel},
    {0},
};
