// References for the filters that move or resample pixels.
#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static reference_image copy_rectangle(const reference_image *in, int left, int top, int width,
                                      int height) {
    if (width < 1 || height < 1 || left + width > in->width || top + height > in->height)
        return (reference_image){};
    reference_image p = image_create(width, height, in->channels);
    FOR_EACH_PIXEL (&p, x, y)
        memcpy(get_pixel(&p, x, y), get_pixel(in, left + x, top + y), 4 * sizeof(double));
    return p;
}

static reference_image compute_crop(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    int margin = (int)get_number(c, "margin");
    int left = (int)get_number(c, "left");
    int top = (int)get_number(c, "top");
    if (margin)
        return copy_rectangle(in, margin, margin, in->width - 2 * margin, in->height - 2 * margin);
    return copy_rectangle(
        in, left, top, get_number(c, "width") ? (int)get_number(c, "width") : in->width - left,
        get_number(c, "height") ? (int)get_number(c, "height") : in->height - top);
}

static reference_image compute_flip(const filter_call *c) {
    reference_image p = image_copy(c->inputs[0]);
    bool is_horizontal = is_choice(c, "axis", "horizontal");
    FOR_EACH_PIXEL (&p, x, y)
        memcpy(get_pixel(&p, x, y),
               get_pixel(c->inputs[0], is_horizontal ? p.width - 1 - x : x,
                         is_horizontal ? y : p.height - 1 - y),
               4 * sizeof(double));
    return p;
}

static double sinc(double x) {
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

double get_kernel_weight(const filter_call *c, double signed_x) {
    double x = fabs(signed_x);
    if (is_choice(c, "kernel", "lanczos3"))
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    if (is_choice(c, "kernel", "linear"))
        return fmax(1 - x, 0);
    if (is_choice(c, "kernel", "box") || is_choice(c, "kernel", "nearest"))
        return signed_x > -0.5 + 1e-9 && signed_x <= 0.5 + 1e-9;
    if (x >= 2)
        return 0;
    if (is_choice(c, "kernel", "cubic"))
        return x < 1 ? 1.5 * pow(x, 3) - 2.5 * x * x + 1
                     : -0.5 * pow(x, 3) + 2.5 * x * x - 4 * x + 2;
    return x < 1 ? (7 * pow(x, 3) - 12 * x * x + 16.0 / 3) / 6
                 : (-7.0 / 3 * pow(x, 3) + 12 * x * x - 20 * x + 32.0 / 3) / 6;
}

// Scales the rows to `width`, and transposes, so that doing it twice scales both ways.
static reference_image scale_rows(const filter_call *c, const reference_image *in, int width) {
    reference_image p = image_create(in->height, width, in->channels);
    double ratio = (double)in->width / width;
    double stretch = is_choice(c, "kernel", "nearest") ? 1 : fmax(ratio, 1);
    for (int x = 0; x < width; x++) {
        double center = (x + 0.5) * ratio;
        double total = 0;
        for (int i = (int)floor(center - 4 * stretch); i < center + 4 * stretch; i++) {
            double weight = get_kernel_weight(c, (i + 0.5 - center) / stretch);
            total += weight;
            for (int y = 0; weight != 0 && y < in->height; y++)
                for (int k = 0; k < 4; k++)
                    get_pixel(&p, y, x)[k] += weight * get_bordered_pixel(c, in, i, y)[k];
        }
        for (int i = 0; i < 4 * in->height; i++)
            get_pixel(&p, 0, x)[i] /= total;
    }
    return p;
}

static void apply_transfer_function(const filter_call *c, reference_image *p,
                                    double (*curve)(double)) {
    if (get_number(c, "linear_light"))
        FOR_EACH_PIXEL (p, x, y)
            for (int k = 0; k < 3; k++)
                get_pixel(p, x, y)[k] = curve(get_pixel(p, x, y)[k]);
}

static int scale_dimension(const filter_call *c, int dimension, double factor) {
    if (!get_number(c, "enlarge"))
        factor = fmin(factor, 1);
    return weft_max((int)lround(dimension * factor + 1e-9), 1);
}

static reference_image compute_resize(const filter_call *c) {
    reference_image in = image_copy(c->inputs[0]);
    double x_scale = get_number(c, "width") / in.width;
    double y_scale = get_number(c, "height") / in.height;
    bool covers = x_scale && y_scale && is_choice(c, "fit", "cover");
    if (!x_scale || !y_scale)
        x_scale = y_scale = x_scale + y_scale + get_number(c, "scale");
    else if (!is_choice(c, "fit", "fill"))
        x_scale = y_scale = covers ? fmax(x_scale, y_scale) : fmin(x_scale, y_scale);

    bool averages = !is_choice(c, "kernel", "nearest");
    apply_transfer_function(c, &in, decode_srgb);
    if (averages)
        premultiply_image(&in);
    reference_image transposed = scale_rows(c, &in, scale_dimension(c, in.width, x_scale));
    reference_image scaled = scale_rows(c, &transposed, scale_dimension(c, in.height, y_scale));
    if (averages)
        unpremultiply_image(&scaled);
    apply_transfer_function(c, &scaled, encode_srgb);
    int width = covers ? weft_min(scaled.width, (int)get_number(c, "width")) : scaled.width;
    int height = covers ? weft_min(scaled.height, (int)get_number(c, "height")) : scaled.height;
    reference_image p = copy_rectangle(&scaled, (scaled.width - width) / 2,
                                       (scaled.height - height) / 2, width, height);
    free(in.values);
    free(transposed.values);
    free(scaled.values);
    return p;
}

const filter_reference geometry_references[] = {
    {"crop",
     TEST_CASES({.chain = "crop margin=2 | resize scale=0.9 kernel=linear | crop left=1 top=2"},
                {.chain = "flip | crop left=3 top=1 width=11 height=9"}),
     .compute = compute_crop},
    {"flip", TEST_CASES({.chain = "flip axis=vertical | invert | flip axis=horizontal"}),
     .compute = compute_flip},
    {"resize",
     TEST_CASES({.chain = "resize width=40 height=40"},
                {.chain = "resize scale=1.7 kernel=cubic border=mirror"},
                {.chain = "resize width=21 height=10 fit=cover kernel=mitchell enlarge=false "
                          "linear_light=true"},
                {.chain = "resize width=10 height=45 fit=fill kernel=box"},
                {.chain = "resize height=23 kernel=nearest | resize width=50 height=19 fit=cover "
                          "kernel=nearest"}),
     .compute = compute_resize},
    {0},
};
