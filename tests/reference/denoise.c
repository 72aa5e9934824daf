// References for the averages that leave out neighbors that look different.
#include "reference/reference.h"

#include <math.h>

// The weight of the neighbor at dx, dy from x, y, before alpha.
typedef double (*weighting)(const filter_call *c, int x, int y, int dx, int dy);

static reference_image compute_weighted_means(const filter_call *c, int radius,
                                              weighting get_weight) {
    reference_image p = image_copy(c->inputs[0]);
    FOR_EACH_PIXEL (&p, x, y) {
        double sums[4] = {0};
        for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++) {
                const double *v = get_bordered_pixel(c, c->inputs[0], x + dx, y + dy);
                double weight = v[3] * get_weight(c, x, y, dx, dy);
                for (int k = 0; k < 4; k++)
                    sums[k] += weight * (k < 3 ? v[k] : 1);
            }
        for (int k = 0; k < 3; k++)
            get_pixel(&p, x, y)[k] = sums[3] > 0 ? sums[k] / sums[3] : 0;
    }
    return p;
}

static double get_mean_square_difference(const double *a, const double *b, bool times_alpha) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += pow(times_alpha ? a[k] * a[3] - b[k] * b[3] : a[k] - b[k], 2);
    return sum / 3;
}

static int get_disc_radius(const filter_call *c) {
    return (int)(weft_node_get_value(c->node, "radius")->is_present
                     ? get_number(c, "radius")
                     : ceil(2 * get_number(c, "sigma_space")));
}

static double get_bilateral_weight(const filter_call *c, int x, int y, int dx, int dy) {
    if (hypot(dx, dy) > get_disc_radius(c))
        return 0;
    double difference = get_mean_square_difference(
        get_pixel(c->inputs[0], x, y), get_bordered_pixel(c, c->inputs[0], x + dx, y + dy), false);
    return exp(-(dx * dx + dy * dy) / (2 * pow(get_number(c, "sigma_space"), 2)) -
               difference / (2 * pow(get_number(c, "sigma_color"), 2)));
}

static reference_image compute_bilateral(const filter_call *c) {
    return compute_weighted_means(c, get_disc_radius(c), get_bilateral_weight);
}

static double get_patch_weight(const filter_call *c, int x, int y, int dx, int dy) {
    int patch = (int)get_number(c, "patch_radius");
    double sum = 0;
    for (int row = y - patch; row <= y + patch; row++)
        for (int column = x - patch; column <= x + patch; column++)
            sum += get_mean_square_difference(
                get_bordered_pixel(c, c->inputs[0], column, row),
                get_bordered_pixel(c, c->inputs[0], column + dx, row + dy), true);
    return exp(-sum / pow((2 * patch + 1) * get_number(c, "strength"), 2));
}

static reference_image compute_nl_means(const filter_call *c) {
    return compute_weighted_means(c, (int)get_number(c, "search_radius"), get_patch_weight);
}

const filter_reference denoise_references[] = {
    {"bilateral",
     TEST_CASES({.chain = "bilateral sigma_space=1.2 sigma_color=0.2"},
                {.chain = "bilateral radius=2 sigma_color=0.05 border=mirror"}),
     .compute = compute_bilateral},
    {"nl_means",
     TEST_CASES(
         {.chain = "nl_means strength=0.3 patch_radius=1 search_radius=2"},
         {.chain = "nl_means strength=0.2 patch_radius=2 search_radius=1 border=wrap | invert"}),
     .compute = compute_nl_means},
    {0},
};
