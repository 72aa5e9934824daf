// Affine and perspective transforms.
#include "filters.h"

#include "../kernels/warp_antialiased.h"

#include <math.h>

#define KERNEL_PARAM                                                                               \
    {                                                                                              \
        "kernel", WEFT_PARAM_CHOICE, "how pixels are weighted", "\"linear\"",                      \
            .choices = (const char *const[]) {                                                     \
            "nearest", "linear", "cubic", nullptr                                                  \
        }                                                                                          \
    }

// The input pixels that a step along either axis covers at result pixel (x, y), at most.
static double get_local_scale(const weft_matrix *matrix, double x, double y) {
    double depth = weft_matrix_apply(matrix, 2, x, y);
    if (!(depth > 0))
        return INFINITY;
    double u = weft_matrix_apply(matrix, 0, x, y) / depth,
           v = weft_matrix_apply(matrix, 1, x, y) / depth;
    double scale = 0;
    for (int axis = 0; axis < 2; axis++)
        scale = fmax(scale, hypot(matrix->elements[0][axis] - u * matrix->elements[2][axis],
                                  matrix->elements[1][axis] - v * matrix->elements[2][axis]) /
                                depth);
    return scale;
}

// The scale varies smoothly and peaks on the result's boundary, so a coarse grid suffices.
static bool needs_antialiasing(const weft_matrix *matrix, const int size[2]) {
    enum { STEPS = 8 };
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++)
            if (get_local_scale(matrix, (size[WEFT_X] - 1.0) * column / STEPS,
                                (size[WEFT_Y] - 1.0) * row / STEPS) > WARP_MAX_UNFILTERED_SCALE)
                return true;
    return false;
}

static const weft_stage *add_sampling(weft_builder *builder, const weft_node *node,
                                      const weft_stage *input, const int size[2], weft_warp warp) {
    if (weft_max(size[WEFT_X], size[WEFT_Y]) > WEFT_MAX_DIMENSION)
        return weft_reject_size(builder, size[WEFT_X], size[WEFT_Y]);
    float background[4];
    weft_node_get_background(builder, node, input, background);
    warp.tap_count = 1 << weft_node_get_value(node, "kernel")->choice;
    warp.antialiased = warp.tap_count > 1 && needs_antialiasing(&warp.matrix, size);
    return weft_add_warp(builder, input, size, &warp, background);
}

static const weft_stage *lower_rotate(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    static const int orientations[] = {1, 6, 3, 8};
    double degrees = fmod(weft_node_get_number(node, "degrees"), 360);
    if (fmod(degrees, 90) == 0)
        return weft_add_orientation(builder, inputs[0], orientations[((int)degrees / 90 + 4) % 4]);

    const int *from = inputs[0]->size;
    double cosine = cos(degrees * M_PI / 180);
    double sine = sin(degrees * M_PI / 180);
    weft_warp rotation = {.matrix = {{{cosine, sine}, {-sine, cosine}, {0, 0, 1}}}};
    int size[2];
    for (int axis = 0; axis < 2; axis++)
        size[axis] = (int)ceil(from[axis] * fabs(cosine) + from[!axis] * fabs(sine) - 1e-6);
    for (int axis = 0; axis < 2; axis++)
        rotation.matrix.elements[axis][2] =
            (from[axis] - 1) / 2.0 - weft_matrix_apply(&rotation.matrix, axis,
                                                       (size[WEFT_X] - 1) / 2.0,
                                                       (size[WEFT_Y] - 1) / 2.0);
    return add_sampling(builder, node, inputs[0], size, rotation);
}

const weft_filter weft_filter_rotate = {
    .name = "rotate",
    .summary = "turn by any angle",
    .definition =
        "Turns clockwise about the centre, and the canvas grows to fit, rounded up. A "
        "multiple of 90 degrees only moves pixels; any other angle is sampled as in warp.",
    .example = "rotate degrees=15 background=white",
    .params = (const weft_param[]){{"degrees", WEFT_PARAM_NUMBER, "clockwise",
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   WEFT_BACKGROUND_PARAM,
                                   KERNEL_PARAM,
                                   {0}},
    .lower = lower_rotate,
    .get_error_gain = weft_get_unit_gain,
};

static weft_matrix get_matrix_param(const weft_node *node) {
    const weft_value *param = weft_node_get_value(node, "matrix");
    weft_matrix matrix = {.elements[2][2] = 1};
    for (int i = 0; i < param->count; i++)
        matrix.elements[i / 3][i % 3] = param->numbers[i];
    return matrix;
}

// Twice the area of the triangle of corner `i` and its neighbors, positive if they run clockwise.
static double get_corner_cross_product(const double *corners, int i) {
    const double *at = corners + 2 * i;
    const double *next = corners + 2 * ((i + 1) % 4);
    const double *last = corners + 2 * ((i + 3) % 4);
    return (next[0] - at[0]) * (last[1] - at[1]) - (next[1] - at[1]) * (last[0] - at[0]);
}

// From the result's pixels to the quadrilateral. A corner's depth goes with the area of the
// triangle opposite it.
static weft_matrix fit_matrix_to_corners(const double *corners, const int size[2]) {
    weft_matrix from_square;
    for (int row = 0; row < 3; row++) {
        double at[4];
        for (int i = 0; i < 4; i++)
            at[i] = (row < 2 ? corners[2 * i + row] - 0.5 : 1) *
                    get_corner_cross_product(corners, (i + 2) % 4) /
                    get_corner_cross_product(corners, 2);
        from_square.elements[row][0] = at[1] - at[0];
        from_square.elements[row][1] = at[3] - at[0];
        from_square.elements[row][2] = at[0];
    }
    weft_matrix to_square = {{{1.0 / size[WEFT_X], 0, 0.5 / size[WEFT_X]},
                              {0, 1.0 / size[WEFT_Y], 0.5 / size[WEFT_Y]},
                              {0, 0, 1}}};
    return weft_matrix_multiply(&from_square, &to_square);
}

static weft_status check_corners(const weft_value *corners, weft_error *error) {
    bool is_valid = corners->count == 8 && corners->columns == 2;
    for (int i = 0; is_valid && i < 4; i++)
        is_valid = get_corner_cross_product(corners->numbers, i) *
                       get_corner_cross_product(corners->numbers, 0) >
                   1e-12;
    return is_valid
               ? WEFT_OK
               : weft_fail(
                     error, WEFT_ERROR_PIPELINE,
                     "'corners' must be four [x, y] pairs in order around a convex quadrilateral: "
                     "top left, top right, bottom right, bottom left");
}

static weft_status check_warp(weft_node *node, weft_arena *, weft_error *error) {
    const weft_value *param = weft_node_get_value(node, "matrix");
    if (param->is_present == weft_node_has_value(node, "corners"))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "give either 'matrix' or 'corners'");
    if (!param->is_present)
        return check_corners(weft_node_get_value(node, "corners"), error);
    if (param->columns != 3 || param->count < 6)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "'matrix' must have 2 or 3 rows of 3 numbers, not %d of %d",
                         param->count / param->columns, param->columns);
    weft_matrix matrix = get_matrix_param(node);
    weft_matrix inverse = weft_matrix_invert(&matrix);
    for (int i = 0; i < 9; i++)
        if (!(fabs(inverse.elements[i / 3][i % 3]) < 1e12))
            return weft_fail(error, WEFT_ERROR_PIPELINE,
                             "'matrix' is singular: its determinant is 0, so it has no inverse");
    return WEFT_OK;
}

// A matrix and its negative mean the same. Of the two sides of the horizon, the one that shows is
// the one with the input's center.
static weft_matrix get_backward_matrix(const weft_node *node, const int from[2]) {
    weft_matrix param = get_matrix_param(node);
    weft_matrix inverse = weft_matrix_invert(&param);
    bool inverted = weft_node_get_number(node, "inverse");
    double depth = weft_matrix_apply(inverted ? &inverse : &param, 2, (from[WEFT_X] - 1) / 2.0,
                                     (from[WEFT_Y] - 1) / 2.0);
    weft_matrix backward = inverted ? param : inverse;
    for (int i = 0; i < 9 && depth < 0; i++)
        backward.elements[i / 3][i % 3] *= -1;
    return backward;
}

// The longer of the quadrilateral's two sides along `axis`.
static int get_max_side_length(const double *corners, weft_axis axis) {
    double longest = 1;
    for (int i = axis; i < 4; i += 2) {
        const double *from = corners + 2 * i;
        const double *to = corners + 2 * ((i + 1) % 4);
        longest = fmax(longest, hypot(to[0] - from[0], to[1] - from[1]));
    }
    return (int)lround(longest);
}

static const weft_stage *lower_warp(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *inputs) {
    const double *corners = weft_node_get_value(node, "corners")->numbers;
    int size[] = {weft_node_get_integer(node, "width"), weft_node_get_integer(node, "height")};
    for (int axis = 0; axis < 2; axis++)
        if (!size[axis])
            size[axis] = corners ? get_max_side_length(corners, axis) : inputs[0]->size[axis];
    return add_sampling(
        builder, node, inputs[0], size,
        (weft_warp){.matrix = corners ? fit_matrix_to_corners(corners, size)
                                      : get_backward_matrix(node, inputs[0]->size),
                    .perspective = weft_node_get_value(node, "matrix")->count != 6});
}

const weft_filter weft_filter_warp = {
    .name = "warp",
    .summary = "apply an affine or a perspective transform",
    .definition =
        "matrix takes (x, y, 1) in the input to the result, with pixel centres at whole numbers as "
        "in OpenCV. corners instead straightens a quadrilateral, such as a photographed page, and "
        "counts from the image's outer corner: the whole image is [[0,0],[w,0],[w,h],[0,h]]. The "
        "background lies all round the input, so edges are smooth, and beyond the horizon. cubic "
        "is Catmull-Rom, where OpenCV's is sharper. Where the transform shrinks by more than 1.25, "
        "linear and cubic samples are averaged under a triangle that widens with the scale, so "
        "that fine detail does not alias.",
    .example = "warp matrix=[[0.9,0.25,0],[-0.1,1.1,12],[-0.001,0.002,1]] background=white",
    .params =
        (const weft_param[]){
            {"matrix", WEFT_PARAM_MATRIX,
             "2 rows of 3 for an affine transform, 3 for a perspective", .optional = true,
             .min = -1e9, .max = 1e9, .max_count = 3},
            {"inverse", WEFT_PARAM_BOOLEAN, "the matrix takes the result to the input",
             .fallback = "false"},
            {"corners", WEFT_PARAM_MATRIX,
             "[x, y] of what becomes the top left, top right, bottom right and bottom left",
             .optional = true, .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT, .max_count = 4},
            {"width", WEFT_PARAM_INTEGER,
             "of the result; by default the input's, or the longer side between the corners",
             .optional = true, .min = 1, .max = WEFT_MAX_DIMENSION},
            {"height", WEFT_PARAM_INTEGER, "likewise", .optional = true, .min = 1,
             .max = WEFT_MAX_DIMENSION},
            WEFT_BACKGROUND_PARAM,
            KERNEL_PARAM,
            {0}},
    .prepare = check_warp,
    .lower = lower_warp,
    .get_error_gain = weft_get_unit_gain,
};
