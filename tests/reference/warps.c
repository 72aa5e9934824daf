// References for the filters that sample at computed positions.
#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Adds `weight` times the sample at (u, v) to `result`, premultiplied unless the kernel is nearest.
static void interpolate_pixel(const filter_call *c, double u, double v, double weight,
                              double *result) {
    double color[4];
    get_background(c, color);
    u = fmin(fmax(u, -9), 1e7) + c->epsilon;
    v = fmin(fmax(v, -9), 1e7) + c->epsilon;
    if (is_choice(c, "kernel", "nearest")) {
        memcpy(result,
               get_pixel_or_color(c->inputs[0], (int)floor(u + 0.5), (int)floor(v + 0.5), color),
               sizeof color);
        return;
    }
    double x_weights[4];
    for (int i = 0; i < 4; i++)
        x_weights[i] = get_kernel_weight(c, floor(u) - 1 + i - u);
    for (int y = (int)floor(v) - 1; y < floor(v) + 3; y++) {
        double y_weight = weight * get_kernel_weight(c, y - v);
        for (int i = 0; i < 4; i++) {
            const double *tap = get_pixel_or_color(c->inputs[0], (int)floor(u) - 1 + i, y, color);
            for (int k = 0; k < 4; k++)
                result[k] += x_weights[i] * y_weight * tap[3] * (k < 3 ? tap[k] : 1);
        }
    }
}

static reference_image compute_rotate(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    double angle = get_number(c, "degrees") * M_PI / 180, co = cos(angle), si = sin(angle),
           color[4];
    bool square = fmod(get_number(c, "degrees"), 90) == 0;
    reference_image p = image_create((int)ceil(in->width * fabs(co) + in->height * fabs(si) - 1e-6),
                                     (int)ceil(in->height * fabs(co) + in->width * fabs(si) - 1e-6),
                                     square ? in->channels : get_background(c, color));
    FOR_EACH_PIXEL (&p, x, y) {
        double right = x + 0.5 - p.width / 2.0, down = y + 0.5 - p.height / 2.0;
        double u = in->width / 2.0 + right * co + down * si;
        double v = in->height / 2.0 + down * co - right * si;
        if (square)
            memcpy(get_pixel(&p, x, y), get_pixel(in, (int)u, (int)v), sizeof color);
        else
            interpolate_pixel(c, u - 0.5, v - 0.5, 1, get_pixel(&p, x, y));
    }
    if (!square && !is_choice(c, "kernel", "nearest"))
        unpremultiply_image(&p);
    return p;
}

// Gauss-Jordan elimination on `n` rows of `n` + 1. Each row's last entry becomes its unknown.
static void solve_linear_system(double rows[][9], int n) {
    for (int i = 0; i < n; i++) {
        int best = i;
        for (int r = i; r < n; r++)
            best = fabs(rows[r][i]) > fabs(rows[best][i]) ? r : best;
        double pivot[9];
        memcpy(pivot, rows[best], sizeof pivot);
        memmove(rows[best], rows[i], sizeof pivot);
        for (int r = 0; r < n; r++)
            for (int k = n; k >= i; k--)
                rows[r][k] =
                    r == i ? pivot[k] / pivot[i] : rows[r][k] - rows[r][i] * pivot[k] / pivot[i];
    }
}

// The matrix that takes the result's corners to the given ones.
static void fit_corners(const double *corners, const reference_image *p, double *matrix) {
    double rows[8][9] = {{0}};
    for (int i = 0; i < 8; i++) {
        const double from[] = {(i / 2 == 1 || i / 2 == 2) * p->width - 0.5,
                               (i / 2 >= 2) * p->height - 0.5, 1};
        memcpy(&rows[i][i % 2 * 3], from, sizeof from);
        rows[i][8] = corners[i] - 0.5;
        rows[i][6] = -from[0] * rows[i][8];
        rows[i][7] = -from[1] * rows[i][8];
    }
    solve_linear_system(rows, 8);
    for (int i = 0; i < 8; i++)
        matrix[i] = rows[i][8];
}

typedef struct projection {
    const double *matrix;
    bool is_backward; // the matrix maps the result to the input
} projection;

// The input position of a result position. False beyond the horizon.
static bool project_point(projection p, double x, double y, double position[2]) {
    const double *m = p.matrix;
    double rows[3][9] = {{m[0], m[1], m[2], x}, {m[3], m[4], m[5], y}, {m[6], m[7], m[8], 1}};
    for (int r = 0; r < 3 && p.is_backward; r++)
        rows[r][3] = rows[r][0] * x + rows[r][1] * y + rows[r][2];
    if (!p.is_backward)
        solve_linear_system(rows, 3);
    double depth = rows[2][3];
    for (int axis = 0; axis < 2; axis++)
        position[axis] = depth > 0 ? rows[axis][3] / depth : -9;
    return depth > 0;
}

// The input pixels for each result pixel along (dx, dy), by a central difference; at least 1.
static double get_scale(projection p, double x, double y, int dx, int dy) {
    const double h = 1e-4;
    double before[2], after[2];
    if (!project_point(p, x - h * dx, y - h * dy, before) ||
        !project_point(p, x + h * dx, y + h * dy, after))
        return 1;
    return fmax(hypot(after[0] - before[0], after[1] - before[1]) / (2 * h), 1);
}

static void average_footprint(const filter_call *c, projection p, int x, int y, double *result) {
    double radius[2], step[2];
    for (int axis = 0; axis < 2; axis++) {
        double scale = is_choice(c, "kernel", "nearest") ? 1 : get_scale(p, x, y, !axis, axis);
        double width = fmin(fmax(2 * scale - 1.5, 1), scale);
        radius[axis] = fmin(width, 64);
        step[axis] = width / radius[axis] / scale;
    }
    double total = 0;
    for (int j = 1 - (int)ceil(radius[1]); j < radius[1]; j++)
        for (int i = 1 - (int)ceil(radius[0]); i < radius[0]; i++) {
            double position[2], weight = (radius[0] - abs(i)) * (radius[1] - abs(j));
            project_point(p, x + i * step[0], y + j * step[1], position);
            interpolate_pixel(c, position[0], position[1], weight, result);
            total += weight;
        }
    for (int k = 0; k < 4; k++)
        result[k] /= total;
}

// The test cases' matrices put the input's center in front, and their corners come with a size.
static reference_image compute_warp(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    double m[9] = {[8] = 1}, color[4];
    reference_image p =
        image_create(get_number(c, "width") ? (int)get_number(c, "width") : in->width,
                     get_number(c, "height") ? (int)get_number(c, "height") : in->height,
                     get_background(c, color));
    if (get_numbers(c, "corners"))
        fit_corners(get_numbers(c, "corners"), &p, m);
    else
        memcpy(m, get_numbers(c, "matrix"), get_count(c, "matrix") * sizeof *m);
    bool backward = get_number(c, "inverse") || get_numbers(c, "corners");
    FOR_EACH_PIXEL (&p, x, y)
        average_footprint(c, (projection){m, backward}, x, y, get_pixel(&p, x, y));
    if (!is_choice(c, "kernel", "nearest"))
        unpremultiply_image(&p);
    return p;
}

const filter_reference warp_references[] = {
    {"rotate",
     TEST_CASES({.chain = "rotate degrees=-2.3"},
                {.chain = "rotate degrees=90 | rotate degrees=-540 | crop height=1 | rotate "
                          "degrees=270 | rotate degrees=179 kernel=cubic background=#08f8"}),
     .compute = compute_rotate},
    {"warp",
     TEST_CASES(
         {.chain = "warp matrix=[[1.2,0.2,-3.3],[-0.001,1.1,2.1],[0.00001,0.0002,1]] kernel=cubic"},
         {.chain =
              "warp matrix=[[1.1,0.2,-3.3],[-0.001,0.9,2.1],[0.00001,0.05,1]] width=37 height=25"},
         {.chain = "warp matrix=[[0.3,0.1,1.7],[-0.2,0.7,3.1]] kernel=cubic background=#f804"},
         {.chain = "warp matrix=[[0.93,-0.21,1.7],[0.002,1.13,-0.6]] inverse=true kernel=nearest"
                   " | warp corners=[[3,1],[30,4],[33,20],[-2,15]] width=41 height=29 "
                   "background=white"}),
     .compute = compute_warp},
    {0},
};
