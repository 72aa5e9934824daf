// References for the filters that work on one position at a time.
#include "reference/reference.h"

#include <math.h>

static double compute_invert(const filter_call *, double v) {
    return 1 - v;
}

static double compute_contrast(const filter_call *c, double v) {
    return (v - 0.5) * get_number(c, "amount") + 0.5;
}

static double compute_gamma(const filter_call *c, double v) {
    return pow(fmax(v + c->epsilon, 0), 1 / get_number(c, "gamma"));
}

static double get_channel_value(const weft_value *list, int k, double neutral) {
    static const int index[5][4] = {{0}, {0, 0, 0, -1}, {0, 0, 0, 1}, {0, 1, 2, -1}, {0, 1, 2, 3}};
    return index[list->count][k] < 0 ? neutral : list->numbers[index[list->count][k]];
}

static void apply_linear_to_pixel(const filter_call *c, double *v) {
    for (int k = 0; k < 4; k++)
        v[k] = v[k] * get_channel_value(weft_node_get_value(c->node, "gain"), k, 1) +
               get_channel_value(weft_node_get_value(c->node, "offset"), k, 0);
}

static reference_image compute_linear(const filter_call *c) {
    bool has_color = weft_node_get_value(c->node, "gain")->count > 2 ||
                     weft_node_get_value(c->node, "offset")->count > 2;
    return map_pixels(c, has_color ? get_channels_with_color(c) : c->inputs[0]->channels,
                      apply_linear_to_pixel);
}

static void convert_pixel_to_gray(const filter_call *, double *v) {
    v[0] = v[1] = v[2] = get_luminance(v);
}

static reference_image compute_grayscale(const filter_call *c) {
    return map_pixels(c, get_channels_with_color(c) - 2, convert_pixel_to_gray);
}

static void saturate_pixel(const filter_call *c, double *v) {
    double gray = get_luminance(v);
    for (int k = 0; k < 3; k++)
        v[k] = gray + get_number(c, "amount") * (v[k] - gray);
}

static reference_image compute_saturation(const filter_call *c) {
    return map_pixels(c, c->inputs[0]->channels, saturate_pixel);
}

static void apply_matrix_to_pixel(const filter_call *c, double *v) {
    const weft_value *matrix = weft_node_get_value(c->node, "matrix");
    double in[] = {v[0], v[1], v[2], 1};
    for (int row = 0; row < 3; row++) {
        v[row] = 0;
        for (int k = 0; k < matrix->columns; k++)
            v[row] += matrix->numbers[row * matrix->columns + k] * in[k];
    }
}

static reference_image compute_color_matrix(const filter_call *c) {
    return map_pixels(c, get_channels_with_color(c), apply_matrix_to_pixel);
}

static double apply_blend_mode(const filter_call *c, double base, double top) {
    const struct {
        const char *name;
        double value;
    } modes[] = {
        {"add", base + top},
        {"subtract", base - top},
        {"difference", fabs(base - top)},
        {"multiply", base * top},
        {"screen", 1 - (1 - base) * (1 - top)},
        {"overlay", base <= 0.5 ? 2 * base * top : 1 - 2 * (1 - base) * (1 - top)},
        {"min", fmin(base, top)},
        {"max", fmax(base, top)},
        {"divide", base / (top > 0 ? top : 1.0 / 65536)},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(modes); i++)
        if (is_choice(c, "mode", modes[i].name))
            return modes[i].value;
    return top;
}

// The general formula of W3C's Compositing and Blending Level 1.
static reference_image compute_blend(const filter_call *c) {
    reference_image p = image_copy(c->inputs[0]);
    if (c->inputs[1]->channels > 2)
        p.channels = get_channels_with_color(c);
    FOR_EACH_PIXEL (&p, x, y) {
        double *base = get_pixel(&p, x, y);
        const double *top = get_pixel(c->inputs[1], x, y);
        double below = base[3];
        double above = top[3] * get_number(c, "opacity");
        if (c->inputs[2])
            above *= clamp_to_unit(get_luminance(get_pixel(c->inputs[2], x, y))) *
                     get_pixel(c->inputs[2], x, y)[3];
        for (int k = 0; k < 3; k++)
            base[k] = above * (1 - below) * top[k] +
                      above * below * apply_blend_mode(c, base[k], top[k]) +
                      (1 - above) * below * base[k];
        base[3] = above + below * (1 - above);
    }
    unpremultiply_image(&p);
    return p;
}

const filter_reference point_references[] = {
    {"invert", TEST_CASES({.chain = "invert"}), .tone = compute_invert},
    {"contrast", TEST_CASES({.chain = "contrast amount=1.7"}), .tone = compute_contrast},
    {"gamma",
     TEST_CASES(
         {.chain = "contrast amount=1.2 | gamma gamma=0.1 | gamma gamma=2.2 | gamma gamma=0.6"}),
     .tone = compute_gamma},
    {"linear",
     TEST_CASES({.chain = "linear gain=1.5 offset=[-0.2,0.1]"},
                {.chain = "linear gain=[1.2,0.9,0.5,0.8] offset=[0,0.1,0.2]"}),
     .compute = compute_linear},
    {"grayscale", TEST_CASES({.chain = "linear gain=[1,0.9,0.8] | grayscale"}),
     .compute = compute_grayscale},
    {"saturation", TEST_CASES({.chain = "linear gain=[1,0.9,0.8] | saturation amount=1.6"}),
     .compute = compute_saturation},
    {"color_matrix",
     TEST_CASES({.chain = "color_matrix matrix=[[0.2,0.7,0.1,0.1],[1,0,-0.3,0],[0,0.5,0.6,-0.1]]"
                          " | color_matrix matrix=[[0,1,0],[0,0,1],[0.5,0.5,0]]"}),
     .compute = compute_color_matrix},
    {"blend",
     TEST_CASES(
         {.chain = "flip id=top | blend id=a inputs=[\"source\",\"top\"] opacity=0.6"
                   " | blend id=b inputs=[\"a\",\"top\"] mode=add opacity=0.3"
                   " | blend id=c inputs=[\"b\",\"source\",\"a\"] mode=subtract opacity=0.4"
                   " | blend id=d inputs=[\"c\",\"top\"] mode=difference opacity=0.2"
                   " | blend inputs=[\"d\",\"source\"] mode=overlay"},
         {.chain =
              "grayscale | flip id=gray | blend id=a inputs=[\"gray\",\"source\"] mode=multiply"
              " | blend id=b inputs=[\"a\",\"gray\"] mode=screen opacity=0.7"
              " | blend id=c inputs=[\"b\",\"source\"] mode=min opacity=0.5"
              " | blend inputs=[\"c\",\"gray\"] mode=max opacity=0.5 id=d"
              "  | linear id=divisor input=gray offset=0.001 | blend inputs=[\"d\",\"divisor\"] "
              "mode=divide opacity=0.002"}),
     .compute = compute_blend},
    {0},
};
