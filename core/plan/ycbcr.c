#include "plan/ycbcr.h"

#include "base/matrix.h"

#include <math.h>

// A channel's code over the largest code is `value * gain + offset`, where the value is 0 to 1, or
// -0.5 to 0.5 for chroma. As loaded, that must be multiplied by `load_gain`.
typedef struct channel_coding {
    double gain, offset, load_gain;
} channel_coding;

// As in ITU-T H.273. Floating-point planes are coded as 8-bit ones are, without the rounding.
static channel_coding get_channel_coding(const weft_image_layout *layout,
                                         const weft_plane_layout *plane, int channel) {
    if (layout->color.range == WEFT_RANGE_EXTENDED) {
        const double level = (double)WEFT_EXTENDED_CODES_PER_LEVEL / INT16_MAX;
        return (channel_coding){255 * level, channel > 0 ? 0 : -128 * level, 1};
    }
    int sample_bits = plane->format.sample == WEFT_UNORM16 ? 16 : 8;
    int bit_depth = plane->bit_depth ? plane->bit_depth : sample_bits;
    double max_code = ldexp(1, bit_depth) - 1;
    double unit = ldexp(1, bit_depth - 8) / max_code;
    channel_coding coding = {
        .gain = 1, .load_gain = (ldexp(1, sample_bits) - 1) / ldexp(max_code, plane->bit_shift)};
    if (layout->color.model != WEFT_MODEL_YCBCR || channel == 3)
        return coding;
    coding.offset = channel > 0 ? 128 * unit : 0;
    if (layout->color.range == WEFT_RANGE_LIMITED) {
        coding.gain = (channel > 0 ? 224 : 219) * unit;
        coding.offset = (channel > 0 ? 128 : 16) * unit;
    }
    return coding;
}

// For r, g, b and a of a pixel, in which gray is repeated and a missing alpha is 1.
static void get_pixel_codings(const weft_image_layout *layout, channel_coding codings[4]) {
    channel_coding stored[4] = {};
    int count = 0;
    for (int i = 0; i < layout->plane_count; i++) {
        const weft_plane_layout *plane = &layout->planes[i];
        for (int k = 0; k < weft_order_describe(plane->format.order)->channels; k++, count++)
            stored[count] = get_channel_coding(layout, plane, count);
    }
    for (int c = 0; c < 3; c++)
        codings[c] = stored[count < 3 ? 0 : c];
    codings[3] = count == 2 || count == 4 ? stored[count - 1] : (channel_coding){1, 0, 1};
}

static weft_matrix get_encoding_matrix(const weft_color_description *color) {
    if (color->model != WEFT_MODEL_YCBCR)
        return (weft_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    static const double luma_weights[][2] = {[WEFT_MATRIX_BT601] = {0.299, 0.114},
                                             [WEFT_MATRIX_BT709] = {0.2126, 0.0722},
                                             [WEFT_MATRIX_BT2020] = {0.2627, 0.0593}};
    double red = luma_weights[color->matrix][0], blue = luma_weights[color->matrix][1];
    double green = 1 - red - blue;
    return (weft_matrix){{{red, green, blue},
                          {-red / (2 - 2 * blue), -green / (2 - 2 * blue), 0.5},
                          {0.5, -green / (2 - 2 * red), -blue / (2 - 2 * red)}}};
}

weft_channel_transform weft_compute_decoding_transform(const weft_image_layout *layout) {
    channel_coding codings[4];
    get_pixel_codings(layout, codings);
    weft_matrix encoding = get_encoding_matrix(&layout->color);
    weft_matrix matrix = weft_matrix_invert(&encoding);
    weft_channel_transform transform = {.coefficients[12] = (float)codings[3].load_gain};
    for (int row = 0; row < 3; row++) {
        double offset = 0;
        for (int c = 0; c < 3; c++) {
            double factor = matrix.elements[row][c] / codings[c].gain;
            transform.coefficients[4 * row + c] = (float)(factor * codings[c].load_gain);
            offset -= factor * codings[c].offset;
        }
        transform.coefficients[4 * row + 3] = (float)offset;
    }
    return transform;
}

weft_channel_transform weft_compute_encoding_transform(const weft_image_layout *layout) {
    channel_coding codings[4];
    get_pixel_codings(layout, codings);
    weft_matrix matrix = get_encoding_matrix(&layout->color);
    weft_channel_transform transform = {.coefficients[12] = 1};
    for (int row = 0; row < 3; row++) {
        for (int c = 0; c < 3; c++)
            transform.coefficients[4 * row + c] =
                (float)(matrix.elements[row][c] * codings[row].gain);
        transform.coefficients[4 * row + 3] = (float)codings[row].offset;
    }
    return transform;
}
