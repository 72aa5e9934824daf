// References for the Laplacian and for Canny's edges.
#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>

static reference_image compute_laplacian(const filter_call *c) {
    double d = get_number(c, "diagonals");
    reference_image p =
        correlate_image(c, c->inputs[0], (double[]){d, 1, d, 1, -4 - 4 * d, 1, d, 1, d}, 1, 1);
    FOR_EACH_PIXEL (&p, x, y)
        get_pixel(&p, x, y)[3] = get_pixel(c->inputs[0], x, y)[3];
    return p;
}

static void flatten_to_gray(const filter_call *c, double *v) {
    double gray =
        image_has_alpha(c->inputs[0]) ? fmin(fmax(get_luminance(v), 0), 1) : get_luminance(v);
    v[0] = v[1] = v[2] = 0.5 + (gray - 0.5) * v[3];
}

enum { MAGNITUDE, ANGLE, RIDGE };

// An image of the smoothed gradient's MAGNITUDE and ANGLE.
static reference_image compute_gradients(const filter_call *c) {
    reference_image gray = map_pixels(c, 1, flatten_to_gray);
    reference_image smooth = blur_gaussian(c, &gray, get_number(c, "sigma"));
    reference_image p = correlate_image(c, &smooth, (double[]){-1, 0, 1, -2, 0, 2, -1, 0, 1}, 1, 1);
    reference_image vertical =
        correlate_image(c, &smooth, (double[]){-1, -2, -1, 0, 0, 0, 1, 2, 1}, 1, 1);
    FOR_EACH_PIXEL (&p, x, y) {
        double *v = get_pixel(&p, x, y);
        v[ANGLE] = atan2(get_pixel(&vertical, x, y)[0], v[0]);
        v[MAGNITUDE] = hypot(v[0], get_pixel(&vertical, x, y)[0]);
    }
    free(gray.values);
    free(smooth.values);
    free(vertical.values);
    return p;
}

static double get_magnitude(const reference_image *p, int x, int y) {
    return get_pixel(p, weft_clamp(x, 0, p->width - 1), weft_clamp(y, 0, p->height - 1))[MAGNITUDE];
}

static bool is_local_maximum(const filter_call *c, const reference_image *p, int x, int y,
                             double angle) {
    static const int steps[4][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}};
    const int *step = steps[lround(angle / M_PI_4) & 3];
    double magnitude = get_magnitude(p, x, y) + c->epsilon;
    return magnitude > get_magnitude(p, x - step[0], y - step[1]) &&
           magnitude >= get_magnitude(p, x + step[0], y + step[1]);
}

// A positive epsilon resolves every tie in favor of a ridge, and a negative one against it.
static bool is_ridge(const filter_call *c, const reference_image *p, int x, int y) {
    const double *v = get_pixel(p, x, y);
    if (v[MAGNITUDE] + c->epsilon <= get_number(c, "low"))
        return false;
    bool lower_angle = is_local_maximum(c, p, x, y, v[ANGLE] + c->epsilon / v[MAGNITUDE]);
    bool upper_angle = is_local_maximum(c, p, x, y, v[ANGLE] - c->epsilon / v[MAGNITUDE]);
    return c->epsilon > 0 ? lower_angle || upper_angle : lower_angle && upper_angle;
}

static bool touches_edge(const reference_image *edges, int x, int y) {
    for (int row = weft_max(y - 1, 0); row <= weft_min(y + 1, edges->height - 1); row++)
        for (int column = weft_max(x - 1, 0); column <= weft_min(x + 1, edges->width - 1); column++)
            if (get_pixel(edges, column, row)[0] > 0)
                return true;
    return false;
}

static reference_image compute_canny(const filter_call *c) {
    reference_image gradients = compute_gradients(c);
    reference_image p = image_create(gradients.width, gradients.height, 1);
    FOR_EACH_PIXEL (&p, x, y) {
        get_pixel(&gradients, x, y)[RIDGE] = is_ridge(c, &gradients, x, y);
        get_pixel(&p, x, y)[3] = 1;
    }
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_PIXEL (&p, x, y) {
            const double *gradient = get_pixel(&gradients, x, y);
            double *v = get_pixel(&p, x, y);
            if (gradient[RIDGE] > v[0] &&
                (gradient[MAGNITUDE] + c->epsilon > get_number(c, "high") ||
                 touches_edge(&p, x, y))) {
                v[0] = v[1] = v[2] = 1;
                changed = true;
            }
        }
    }
    free(gradients.values);
    return p;
}

const filter_reference edge_references[] = {
    {"laplacian",
     TEST_CASES(
         {.chain =
              "laplacian | laplacian diagonals=true border=mirror | linear gain=0.02 offset=0.5"}),
     .compute = compute_laplacian},
    {"canny",
     TEST_CASES({.chain = "canny low=0.05 high=0.6"},
                {.chain = "canny sigma=0 low=0.5 high=2 border=mirror"}),
     .compute = compute_canny},
    {0},
};
