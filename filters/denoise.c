// Edge-preserving averages.
#include "filters.h"

#include "plan/neighborhoods.h"

#include <math.h>

enum { MAX_BILATERAL_RADIUS = 64 };

typedef const weft_stage *denoiser(weft_builder *builder, const weft_node *node,
                                   const weft_stage *input);

// The kernels weight by the last of 2 or 4 channels, so an extra band is filtered as a gray image.
static const weft_stage *filter_bands_separately(weft_builder *builder, const weft_node *node,
                                                 const weft_stage *input, denoiser *denoise) {
    const weft_stage *colors = denoise(builder, node, weft_add_without_extra_band(builder, input));
    if (!input->color.has_extra_band)
        return colors;
    return weft_add_with_extra_band(
        builder, colors, denoise(builder, node, weft_add_extra_band_as_gray(builder, input)));
}

static const weft_stage *add_bilateral(weft_builder *builder, const weft_node *node,
                                       const weft_stage *input) {
    double sigma_space = weft_node_get_number(node, "sigma_space");
    double sigma_color = weft_node_get_number(node, "sigma_color");
    weft_check_sample_param(builder, node, input, "sigma_color");
    int radius = weft_node_has_value(node, "radius") ? weft_node_get_integer(node, "radius")
                                                     : (int)ceil(2 * sigma_space);
    float half_widths[2 * MAX_BILATERAL_RADIUS + 1];
    for (int dy = -radius; dy <= radius; dy++)
        half_widths[dy + radius] = (float)floor(sqrt(radius * radius - dy * dy));
    weft_window window = {
        .radius = {radius, radius},
        .border = weft_node_get_border(node),
        .function = {"bilateral", "bilateral.cl", .scope = WEFT_SCOPE_PIXEL,
                     .constants = WEFT_INTS(input->channels),
                     .numbers = WEFT_FLOATS(radius, M_LOG2E / (2 * sigma_space * sigma_space),
                                            M_LOG2E / (2 * sigma_color * sigma_color *
                                                       weft_stage_get_color_channel_count(input))),
                     .table = {half_widths, 2 * radius + 1}},
    };
    return weft_add_window(builder, input, &window);
}

static const weft_stage *lower_bilateral(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    return filter_bands_separately(builder, node, inputs[0], add_bilateral);
}

const weft_filter weft_filter_bilateral = {
    .name = "bilateral",
    .summary = "smooth, but not across edges",
    .definition = "The mean of the disc around each pixel, weighted by alpha and by "
                  "exp(-s^2 / (2 * sigma_space^2) - d^2 / (2 * sigma_color^2)), where s is the "
                  "distance and d the root mean square of the colour channels' differences. OpenCV "
                  "adds those differences up instead, so for RGB its sigma is about three times "
                  "this one. Alpha stays as it is.",
    .example = "bilateral sigma_space=3 sigma_color=0.1",
    .params =
        (const weft_param[]){
            {"sigma_space", WEFT_PARAM_NUMBER, "how far to smooth, in pixels", "2", .min = 0.1,
             .max = MAX_BILATERAL_RADIUS / 2.0},
            {"sigma_color", WEFT_PARAM_NUMBER, "larger differences are edges; white is 1", "0.1",
             .min = 1e-6, .max = WEFT_PARAM_LIMIT},
            {"radius", WEFT_PARAM_INTEGER, "of the disc; 2 * sigma_space, rounded up, if left out",
             .optional = true, .min = 1, .max = MAX_BILATERAL_RADIUS},
            WEFT_BORDER_PARAM,
            {0}},
    .lower = lower_bilateral,
    .get_max_magnitude = weft_get_input_magnitude,
};

static const weft_stage *add_nl_means(weft_builder *builder, const weft_node *node,
                                      const weft_stage *input) {
    double strength = weft_node_get_number(node, "strength");
    weft_check_sample_param(builder, node, input, "strength");
    int patch_radius = weft_node_get_integer(node, "patch_radius");
    int sample_count =
        (2 * patch_radius + 1) * (2 * patch_radius + 1) * weft_stage_get_color_channel_count(input);
    return weft_add_patch_weighted_mean(
        builder, input, patch_radius, weft_node_get_integer(node, "search_radius"),
        M_LOG2E / (strength * strength * sample_count), weft_node_get_border(node));
}

static const weft_stage *lower_nl_means(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    return filter_bands_separately(builder, node, inputs[0], add_nl_means);
}

const weft_filter weft_filter_nl_means = {
    .name = "nl_means",
    .summary = "remove noise and keep texture",
    .definition = "Non-local means: the mean of the square within search_radius, weighted by alpha "
                  "and by exp(-d^2 / strength^2), where d is the root mean square difference "
                  "between the colours, times alpha, of the square patches around the two pixels. "
                  "strength is OpenCV's h over 255; no weight is rounded to 0, as small ones are "
                  "there. Alpha stays as it is.",
    .example = "nl_means strength=0.06",
    .params =
        (const weft_param[]){{"strength", WEFT_PARAM_NUMBER,
                              "about the noise's standard deviation; white is 1", "0.04",
                              .min = 1e-6, .max = WEFT_PARAM_LIMIT},
                             {"patch_radius", WEFT_PARAM_INTEGER,
                              "how much around two pixels is compared", "3", .max = 10},
                             {"search_radius", WEFT_PARAM_INTEGER,
                              "how far to look for similar pixels", "10", .min = 1, .max = 30},
                             WEFT_BORDER_PARAM,
                             {0}},
    .lower = lower_nl_means,
    .get_max_magnitude = weft_get_input_magnitude,
};
