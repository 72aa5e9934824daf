// Filters that adapt to the image's histogram.
#include "filters.h"

#include "plan/source_depth.h"

#include <math.h>

#define PER_CHANNEL_PARAM                                                                          \
    {"per_channel", WEFT_PARAM_BOOLEAN,                                                            \
     "treat red, green and blue each by itself, which changes the colour balance",                 \
     .fallback = "false"}

#define COUNTING_DEFINITION                                                                        \
    "Values are counted rounded to 16 bits, or to about 3 digits outside "                         \
    "0..1. Fully transparent pixels do not count."

// `input` mapped by `mapping`, which reads the tables that `tabulate` makes of its histograms.
static const weft_stage *map_by_histogram(weft_builder *builder, const weft_stage *input,
                                          bool per_channel, const weft_function *tabulate,
                                          const char *mapping) {
    weft_reduction reduction = {.level_count = weft_stage_get_level_count(input),
                                .histogram_count = input->channels > 2 && per_channel ? 3 : 1};
    const weft_stage *inputs[] = {input, weft_add_reduction(builder, input, &reduction, tabulate)};
    return weft_add_combine_stage(
        builder, inputs, 2, input->channels,
        &(weft_function){mapping, "histogram.cl", .scope = WEFT_SCOPE_PIXEL, .separable = true,
                         .constants = WEFT_INTS(input->channels < 3, reduction.histogram_count,
                                                reduction.level_count)});
}

static weft_status check_percentiles(weft_node *node, weft_arena *, weft_error *error) {
    if (weft_node_get_number(node, "low") >= weft_node_get_number(node, "high"))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'low' (%g) must be below 'high' (%g)",
                         weft_node_get_number(node, "low"), weft_node_get_number(node, "high"));
    return WEFT_OK;
}

static const weft_stage *add_normalization(weft_builder *builder, const weft_stage *input,
                                           bool per_channel, double low_percentile,
                                           double high_percentile) {
    weft_function range = {
        "find_range", "histogram_tables.cl",
        .numbers = WEFT_FLOATS(round(1e4 * low_percentile), round(1e4 * (100 - high_percentile)))};
    return map_by_histogram(builder, input, per_channel, &range, "normalize_pixel");
}

static const weft_stage *lower_normalize(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    return add_normalization(builder, inputs[0], weft_node_get_integer(node, "per_channel"),
                             weft_node_get_number(node, "low"), weft_node_get_number(node, "high"));
}

const weft_filter weft_filter_normalize = {
    .name = "normalize",
    .summary = "stretch the values to fill the range: auto levels",
    .definition = "(v - black) / (white - black). Black is the minimum once the darkest low "
                  "percent are excluded, and white the maximum within the darkest high "
                  "percent. If they are equal, nothing changes. All colour channels count "
                  "together. " COUNTING_DEFINITION,
    .example = "normalize low=5 high=95",
    .params =
        (const weft_param[]){
            {"low", WEFT_PARAM_NUMBER, "the percentile that becomes black", "1", .max = 100},
            {"high", WEFT_PARAM_NUMBER, "the percentile that becomes white", "99", .max = 100},
            PER_CHANNEL_PARAM,
            {0}},
    .prepare = check_percentiles,
    .lower = lower_normalize,
};

static const weft_stage *lower_equalize(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    weft_function ranks = {"find_ranks", .file = "histogram_tables.cl"};
    if (inputs[0]->channels < 3 || weft_node_get_integer(node, "per_channel"))
        return map_by_histogram(builder, inputs[0], weft_node_get_integer(node, "per_channel"),
                                &ranks, "equalize_pixel");
    // So steep a curve would turn small differences between the channels into false colors.
    weft_reduction reduction = {
        .level_count = WEFT_LEVELS_UNBOUNDED, .histogram_count = 1, .luminance = true};
    const weft_stage *operands[] = {inputs[0],
                                    weft_add_reduction(builder, inputs[0], &reduction, &ranks)};
    return weft_add_combine_stage(builder, operands, 2, inputs[0]->channels,
                                  &(weft_function){"equalize_luminance", "histogram.cl",
                                                   .scope = WEFT_SCOPE_PIXEL,
                                                   .constants = WEFT_INTS(reduction.level_count)});
}

const weft_filter weft_filter_equalize = {
    .name = "equalize",
    .summary = "spread the values so that each is about equally common",
    .definition = "The fraction of the values that are at most v, with those equal to the darkest "
                  "left out, as in OpenCV's equalizeHist. An image of one value stays as it "
                  "is. In colour it maps the luminance, and every channel gains what that "
                  "does. " COUNTING_DEFINITION,
    .example = "equalize",
    .params = (const weft_param[]){PER_CHANNEL_PARAM, {0}},
    .lower = lower_equalize,
    .get_max_magnitude = weft_get_input_magnitude,
};

// The histograms of all cells together have at most this many bins, or 256 for each cell.
enum { MAX_CLAHE_BINS = 64 * WEFT_LEVELS_16 };

static int get_clahe_level_count(weft_builder *builder, const weft_node *node,
                                 const weft_stage *input) {
    if (weft_stage_get_source_depth(builder, input) == WEFT_UNORM8)
        return WEFT_LEVELS_8;
    int cell_count = weft_node_get_integer(node, "columns") * weft_node_get_integer(node, "rows");
    int level_count = WEFT_LEVELS_16;
    while (level_count * cell_count > MAX_CLAHE_BINS)
        level_count /= 2;
    return level_count;
}

static const weft_stage *lower_clahe(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    const weft_stage *input = inputs[0];
    weft_reduction reduction = {
        .cells = {weft_node_get_integer(node, "columns"), weft_node_get_integer(node, "rows")},
        .level_count = get_clahe_level_count(builder, node, input),
        .histogram_count = 1,
        .luminance = input->channels > 2};
    const weft_stage *curves = weft_add_reduction(
        builder, input, &reduction,
        &(weft_function){"find_limited_ranks", "histogram_tables.cl",
                         .numbers = WEFT_FLOATS(weft_node_get_number(node, "clip_limit"))});
    const int *cells = curves->reduction.cells;
    bool gray = input->channels < 3;
    bool interpolates = reduction.level_count < WEFT_LEVELS_16 &&
                        !(gray && weft_stage_get_level_count(input) == WEFT_LEVELS_8);
    weft_function mapping = {"equalize_locally",
                             "histogram.cl",
                             .scope = WEFT_SCOPE_PIXEL,
                             .positional = true,
                             .constants = WEFT_INTS(gray, reduction.level_count, interpolates),
                             .numbers = WEFT_FLOATS(cells[WEFT_X], cells[WEFT_Y],
                                                    (double)cells[WEFT_X] / input->size[WEFT_X],
                                                    (double)cells[WEFT_Y] / input->size[WEFT_Y])};
    return weft_add_combine_stage(builder, (const weft_stage *[]){input, curves}, 2,
                                  input->channels, &mapping);
}

const weft_filter weft_filter_clahe = {
    .name = "clahe",
    .summary = "raise local contrast: contrast-limited adaptive histogram equalization",
    .definition =
        "Each cell of a grid counts its luminance, without fully transparent pixels: in 256 levels "
        "for an 8-bit image, and otherwise in 65536, or as many fewer as the grid has more than 64 "
        "cells. Where a 256th of the range holds more than clip_limit times its share of the "
        "pixels, its counts are scaled down, and the excess is spread evenly over all levels. The "
        "cell's curve is the fraction at or below each level, interpolated linearly below 65536 "
        "levels. A pixel blends the curves of the four nearest cells' centres, and every colour "
        "channel gains what the luminance does. Unlike OpenCV, it pads no image to fit the grid, "
        "measures from pixels' centres and does not round the limit, and clip_limit has the same "
        "effect at every depth.",
    .example = "clahe clip_limit=3",
    .params =
        (const weft_param[]){
            {"clip_limit", WEFT_PARAM_NUMBER, "how much contrast may grow; 256 is without limit",
             "2", .max = 256},
            {"columns", WEFT_PARAM_INTEGER, "cells across", "8", .min = 1, .max = 64},
            {"rows", WEFT_PARAM_INTEGER, "cells down", "8", .min = 1, .max = 64},
            {0}},
    .lower = lower_clahe,
    .get_max_magnitude = weft_get_input_magnitude,
};

const weft_stage *weft_add_otsu_threshold(weft_builder *builder, const weft_stage *input,
                                          double max_magnitude) {
    // The histogram covers 0..1, which is sufficient for overshoot. Otsu's split does not depend on
    // the scale, so samples that may lie far outside are mapped into that range first.
    enum { MAX_OVERSHOOT_MAGNITUDE = 4 };
    if (max_magnitude > MAX_OVERSHOOT_MAGNITUDE ||
        weft_stage_get_source_depth(builder, input) == WEFT_FLOAT)
        input = add_normalization(builder, input, false, 0, 100);
    weft_reduction reduction = {.level_count =
                                    weft_min(weft_stage_get_level_count(input), WEFT_LEVELS_16),
                                .histogram_count = 1};
    weft_function level = {"find_otsu_level", .file = "histogram_tables.cl"};
    const weft_stage *inputs[] = {input, weft_add_reduction(builder, input, &reduction, &level)};
    return weft_add_combine_stage(builder, inputs, 2, input->channels,
                                  &(weft_function){"threshold_by_table", .file = "histogram.cl"});
}
