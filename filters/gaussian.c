// The Gaussian blur, and the sharpening that is built on it.
#include "filters.h"

#include <math.h>

#define MAX_SIGMA 1000

// The coarse grid is within 1 level of 255, so this gain keeps an output within 2.
static constexpr double MAX_APPROXIMATION_GAIN = 2;

static double evaluate_gaussian(double distance) {
    return exp(-distance * distance / 2);
}

// Two Gaussians of sigma / sqrt(2) make one of sigma, and the first leaves so little detail that
// a coarse grid holds it all. So shrinking with one and enlarging with the other costs about six
// taps each way, whatever sigma is.
static const weft_stage *add_coarse_grid_blur(weft_builder *builder, const weft_stage *input,
                                              double sigma, weft_border border) {
    double pass_sigma =
        sigma * 0.9866 / M_SQRT2; // truncation at 3 sigma narrows a Gaussian by this factor
    double support_radius = 3.4 * pass_sigma;
    double step = 0.8 * sigma;
    weft_sampling downsampling[2];
    weft_sampling upsampling[2];
    for (int axis = 0; axis < 2; axis++) {
        int size = input->size[axis];
        int coarse_size = (int)ceil((size - 1 + 2 * support_radius) / step) + 1;
        downsampling[axis] =
            (weft_sampling){coarse_size,    -support_radius,  step, evaluate_gaussian, pass_sigma,
                            support_radius, .enlarges = false};
        upsampling[axis] = (weft_sampling){size,
                                           support_radius / step,
                                           1 / step,
                                           evaluate_gaussian,
                                           pass_sigma / step,
                                           support_radius / step,
                                           .enlarges = true};
    }
    return weft_add_resample(builder, weft_add_resample(builder, input, downsampling, border),
                             upsampling, WEFT_BORDER_REPEAT);
}

const weft_stage *weft_add_gaussian(weft_builder *builder, const weft_stage *input, double sigma,
                                    weft_border border, bool exact) {
    if (sigma == 0)
        return input;
    if (sigma > 4 && !exact)
        return add_coarse_grid_blur(builder, input, sigma, border);
    return weft_add_blur(builder, input, evaluate_gaussian, sigma, (int)ceil(3 * sigma), border);
}

// `gain` is the factor by which the node itself amplifies the blur's error.
static bool requires_exact_blur(const weft_builder *builder, const weft_node *node, double gain) {
    return builder->exact || gain * node->downstream_error_gain > MAX_APPROXIMATION_GAIN;
}

static const weft_stage *lower_gaussian_blur(weft_builder *builder, const weft_node *node,
                                             const weft_stage *const *inputs) {
    return weft_add_gaussian(builder, inputs[0], weft_node_get_number(node, "sigma"),
                             weft_node_get_border(node), requires_exact_blur(builder, node, 1));
}

const weft_filter weft_filter_gaussian_blur = {
    .name = "gaussian_blur",
    .summary = "blur smoothly",
    .definition = "Gaussian weights out to a radius of ceil(3 * sigma), normalised. Above sigma 4 "
                  "it uses a constant-time method that stays within 2 levels of 255, unless exact "
                  "results are requested or later nodes could amplify its error beyond that.",
    .example = "gaussian_blur sigma=2.5",
    .params = (const weft_param[]){{"sigma", WEFT_PARAM_NUMBER, "the standard deviation, in pixels",
                                    .max = MAX_SIGMA},
                                   WEFT_BORDER_PARAM,
                                   {0}},
    .lower = lower_gaussian_blur,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_unsharp(weft_builder *builder, const weft_node *node,
                                       const weft_stage *const *inputs) {
    double amount = weft_node_get_number(node, "amount");
    double threshold = weft_node_get_number(node, "threshold");
    // The amount multiplies the blur's error, and a threshold would turn it into a jump.
    bool exact = threshold > 0 || requires_exact_blur(builder, node, fabs(amount));
    const weft_stage *blurred = weft_add_gaussian(
        builder, inputs[0], weft_node_get_number(node, "sigma"), weft_node_get_border(node), exact);
    return weft_add_combine_stage(
        builder, (const weft_stage *[]){inputs[0], blurred}, 2, inputs[0]->channels,
        &(weft_function){"unsharp", "neighborhood.cl", .numbers = WEFT_FLOATS(amount, threshold)});
}

static double get_unsharp_gain(const weft_node *node) {
    return 1 + fabs(weft_node_get_number(node, "amount"));
}

const weft_filter weft_filter_unsharp = {
    .name = "unsharp",
    .summary = "sharpen",
    .definition = "v + amount * d, where d = v - gaussian_blur(v) and |d| >= threshold; v "
                  "elsewhere. Alpha stays as it is.",
    .example = "unsharp sigma=1.5 amount=1.5",
    .params =
        (const weft_param[]){
            {"sigma", WEFT_PARAM_NUMBER, "the size of detail, in pixels", "1", .max = MAX_SIGMA},
            {"amount", WEFT_PARAM_NUMBER, "how much detail to add", "1", .min = -WEFT_PARAM_LIMIT,
             .max = WEFT_PARAM_LIMIT},
            {"threshold", WEFT_PARAM_NUMBER, "smaller differences stay as they are; white is 1",
             "0", .max = 1},
            WEFT_BORDER_PARAM,
            {0}},
    .lower = lower_unsharp,
    .get_error_gain = get_unsharp_gain,
};
