// References for the filters that take a mean or a rank over a square.
#include "reference/reference.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

typedef double (*reducer)(double *values, int count);

// Replaces each channel of `in`, which it frees, by a summary of the rectangle around it.
static reference_image reduce_windows(const filter_call *c, reference_image in, int x_radius,
                                      int y_radius, reducer reduce) {
    int width = 2 * x_radius + 1;
    int count = width * (2 * y_radius + 1);
    reference_image p = image_create(in.width, in.height, in.channels);
    double *values = calloc((size_t)4 * count, sizeof *values);
    FOR_EACH_PIXEL (&p, x, y) {
        for (int i = 0; i < count; i++) {
            const double *v =
                get_bordered_pixel(c, &in, x - x_radius + i % width, y - y_radius + i / width);
            for (int k = 0; k < 4; k++)
                values[k * count + i] = v[k];
        }
        for (int k = 0; k < 4; k++)
            get_pixel(&p, x, y)[k] = reduce(values + (size_t)k * count, count);
    }
    free(values);
    free(in.values);
    return p;
}

static reference_image reduce_separably(const filter_call *c, reference_image in, reducer reduce) {
    int radius = (int)get_number(c, "radius");
    return reduce_windows(c, reduce_windows(c, in, radius, 0, reduce), 0, radius, reduce);
}

// Hoare's selection: leaves the value of that rank at `rank`.
static double select_rank(double *values, int count, int rank) {
    assert(rank >= 0 && rank < count);
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        int i = low;
        int j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double moved = values[i];
                values[i++] = values[j];
                values[j--] = moved;
            }
        }
        low = j < rank ? i : low;
        high = i > rank ? j : high;
    }
    return values[rank];
}

static double get_min(double *values, int count) {
    return select_rank(values, count, 0);
}

static double get_max(double *values, int count) {
    return select_rank(values, count, count - 1);
}

static double get_median(double *values, int count) {
    return select_rank(values, count, count / 2);
}

static double get_mean(double *values, int count) {
    for (int i = 1; i < count; i++)
        values[0] += values[i];
    return values[0] / count;
}

static reference_image compute_box_blur(const filter_call *c) {
    reference_image in = image_copy(c->inputs[0]);
    premultiply_image(&in);
    reference_image p = reduce_separably(c, in, get_mean);
    unpremultiply_image(&p);
    return p;
}

static reference_image compute_adaptive_threshold(const filter_call *c) {
    reference_image p = is_choice(c, "method", "mean")
                            ? compute_box_blur(c)
                            : blur_gaussian(c, c->inputs[0], get_number(c, "radius") / 3);
    FOR_EACH_PIXEL (&p, x, y) {
        const double *v = get_pixel(c->inputs[0], x, y);
        double *out = get_pixel(&p, x, y);
        for (int k = 0; k < 3; k++)
            out[k] = v[k] + c->epsilon > out[k] - get_number(c, "offset");
        out[3] = v[3];
    }
    return p;
}

static reference_image compute_erode(const filter_call *c) {
    return reduce_separably(c, image_copy(c->inputs[0]), get_min);
}

static reference_image compute_dilate(const filter_call *c) {
    return reduce_separably(c, image_copy(c->inputs[0]), get_max);
}

static reference_image compute_open(const filter_call *c) {
    return reduce_separably(c, compute_erode(c), get_max);
}

static reference_image compute_close(const filter_call *c) {
    return reduce_separably(c, compute_dilate(c), get_min);
}

static reference_image compute_median(const filter_call *c) {
    int radius = (int)get_number(c, "radius");
    return reduce_windows(c, image_copy(c->inputs[0]), radius, radius, get_median);
}

// On a CPU, stored samples take one path, and floats, such as `linear` makes, another.
const filter_reference square_references[] = {
    {"box_blur",
     TEST_CASES({"box_blur radius=0 | box_blur radius=20", .format = "rgb8"},
                {"box_blur radius=2 border=wrap", .format = "gray8"},
                {"box_blur radius=3", .format = "rgba8"},
                {"box_blur radius=2 | box_blur radius=13 border=mirror", .format = "graya16"}),
     .compute = compute_box_blur},
    {"adaptive_threshold",
     TEST_CASES(
         {.chain = "adaptive_threshold"},
         {.chain = "adaptive_threshold radius=3 offset=-0.01 method=gaussian border=mirror"}),
     .compute = compute_adaptive_threshold},
    {"erode",
     TEST_CASES({"erode radius=0 | erode | erode radius=5", .format = "rgb8"},
                {"linear gain=2 offset=-0.5 | erode radius=14 | sobel", .format = "gray8"}),
     .compute = compute_erode},
    {"dilate", TEST_CASES({"dilate radius=17 border=wrap", .format = "graya16"}),
     .compute = compute_dilate},
    {"open", TEST_CASES({"open radius=2 border=zero", .format = "gray8"}), .compute = compute_open},
    {"close", TEST_CASES({"close", .format = "rgbaf32"}), .compute = compute_close},
    {"median",
     TEST_CASES({"median radius=0 | median | median radius=4", .format = "graya8"},
                {"median radius=2 border=mirror", .format = "gray16"},
                {"linear gain=2 offset=-0.9 | median radius=4 | median | linear offset=0.5",
                 .format = "gray8"}),
     .compute = compute_median},
    {0},
};
