// References for the filters that weight a pixel's neighbors.
#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>

reference_image correlate_image(const filter_call *c, const reference_image *in,
                                const double *weights, int x_radius, int y_radius) {
    reference_image p = image_create(in->width, in->height, in->channels);
    FOR_EACH_PIXEL (&p, x, y) {
        const double *weight = weights;
        for (int dy = -y_radius; dy <= y_radius; dy++)
            for (int dx = -x_radius; dx <= x_radius; dx++, weight++) {
                const double *v = get_bordered_pixel(c, in, x + dx, y + dy);
                for (int k = 0; k < 4; k++)
                    get_pixel(&p, x, y)[k] += *weight * v[k];
            }
    }
    return p;
}

reference_image blur_gaussian(const filter_call *c, const reference_image *from, double sigma) {
    int radius = (int)ceil(3 * sigma);
    double *weights = calloc(2 * radius + 1, sizeof *weights);
    double total = 0;
    for (int i = -radius; i <= radius; i++)
        total += weights[i + radius] = i ? exp(-i * i / (2 * sigma * sigma)) : 1;
    for (int i = 0; i <= 2 * radius; i++)
        weights[i] /= total;
    reference_image in = image_copy(from);
    premultiply_image(&in);
    reference_image rows = correlate_image(c, &in, weights, radius, 0);
    reference_image p = correlate_image(c, &rows, weights, 0, radius);
    unpremultiply_image(&p);
    free(in.values);
    free(rows.values);
    free(weights);
    return p;
}

static reference_image compute_gaussian_blur(const filter_call *c) {
    return blur_gaussian(c, c->inputs[0], get_number(c, "sigma"));
}

static reference_image compute_unsharp(const filter_call *c) {
    reference_image p = compute_gaussian_blur(c);
    FOR_EACH_PIXEL (&p, x, y) {
        const double *v = get_pixel(c->inputs[0], x, y);
        double *out = get_pixel(&p, x, y);
        for (int k = 0; k < 4; k++) {
            double d = v[k] - out[k];
            bool sharpens = k < 3 && fabs(d) + c->epsilon >= get_number(c, "threshold");
            out[k] = v[k] + sharpens * get_number(c, "amount") * d;
        }
    }
    return p;
}

static reference_image compute_convolve(const filter_call *c) {
    const weft_value *kernel = weft_node_get_value(c->node, "kernel");
    double sum = 0;
    for (int i = 0; i < kernel->count; i++)
        sum += kernel->numbers[i];
    reference_image in = image_copy(c->inputs[0]);
    if (sum != 0)
        premultiply_image(&in);
    reference_image p = correlate_image(c, &in, kernel->numbers, kernel->columns / 2,
                                        kernel->count / kernel->columns / 2);
    FOR_EACH_PIXEL (&p, x, y) {
        double *v = get_pixel(&p, x, y);
        v[3] = sum != 0 ? v[3] / sum : get_pixel(&in, x, y)[3];
    }
    if (sum != 0)
        unpremultiply_image(&p);
    FOR_EACH_PIXEL (&p, x, y)
        for (int k = 0; k < 3; k++)
            get_pixel(&p, x, y)[k] =
                get_pixel(&p, x, y)[k] / get_number(c, "divisor") + get_number(c, "offset");
    free(in.values);
    return p;
}

static reference_image compute_sobel(const filter_call *c) {
    reference_image p =
        correlate_image(c, c->inputs[0], (double[]){-1, 0, 1, -2, 0, 2, -1, 0, 1}, 1, 1);
    reference_image y_radius =
        correlate_image(c, c->inputs[0], (double[]){-1, -2, -1, 0, 0, 0, 1, 2, 1}, 1, 1);
    bool only_x = is_choice(c, "direction", "x");
    bool only_y = is_choice(c, "direction", "y");
    FOR_EACH_PIXEL (&p, x, y) {
        double *v = get_pixel(&p, x, y);
        for (int k = 0; k < 3 && !only_x; k++)
            v[k] =
                only_y ? get_pixel(&y_radius, x, y)[k] : hypot(v[k], get_pixel(&y_radius, x, y)[k]);
        v[3] = get_pixel(c->inputs[0], x, y)[3];
    }
    free(y_radius.values);
    return p;
}

const filter_reference neighborhood_references[] = {
    {"gaussian_blur",
     TEST_CASES({.chain = "gaussian_blur sigma=2"},
                {.chain = "gaussian_blur sigma=0 | gaussian_blur sigma=0.3 border=wrap"},
                {.chain = "gaussian_blur sigma=4 border=mirror"},
                {"gaussian_blur sigma=7", .tolerance = 1}),
     .compute = compute_gaussian_blur},
    {"unsharp",
     TEST_CASES({.chain = "unsharp sigma=1.2 amount=0.8 border=zero"},
                {.chain = "unsharp sigma=6 amount=1.5 threshold=0.05"}),
     .compute = compute_unsharp},
    {"convolve",
     TEST_CASES(
         {.chain = "convolve kernel=[[1,2,0,1,3],[0,9,1,2,1],[1,0,2,4,0]] divisor=30 offset=0.05"},
         {.chain = "convolve kernel=[[-1],[3],[-2]] offset=0.5 border=mirror | convolve "
                   "kernel=[[1,0,2],[0,3,1],[4,1,0],[0,2,1],[1,1,3]] divisor=20 | convolve "
                   "kernel=[[1],[2],[0],[3],[1]] divisor=7 border=wrap"},
         {.chain = "convolve kernel=[[3,1,0,0,0,0,2,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,5]] "
                   "divisor=12"}),
     .compute = compute_convolve},
    {"sobel",
     TEST_CASES(
         {.chain = "gaussian_blur sigma=1.4 | sobel"},
         {.chain =
              "sobel direction=x border=zero | sobel direction=y | linear gain=0.05 offset=0.5"}),
     .compute = compute_sobel},
    {0},
};
