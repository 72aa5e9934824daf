// Parameters whose meaning depends on the image.
#include "filters.h"

#include "plan/source_depth.h"
#include "plan/srgb_colors.h"

#include <math.h>

void weft_value_get_color(weft_builder *builder, const weft_value *value, const weft_stage *image,
                          float rgba[4]) {
    for (int c = 0; c < 4; c++)
        rgba[c] = (float)value->numbers[c];
    if (value->is_srgb)
        weft_convert_srgb_color(builder, image, rgba);
}

void weft_node_get_background(weft_builder *builder, const weft_node *node, const weft_stage *input,
                              float background[4]) {
    const weft_value *value = weft_node_get_value(node, "background");
    const weft_value fallback = {.numbers = (double[]){0, 0, 0, !weft_stage_has_alpha(input)}};
    weft_value_get_color(builder, value->is_present ? value : &fallback, input, background);
}

void weft_check_sample_scale(weft_builder *builder, const weft_stage *input, const char *name,
                             double value, double max_magnitude) {
    // The factor of 2 allows for overshoot, and still catches every integer from 2 on.
    if (fabs(value) < 2 * max_magnitude ||
        weft_stage_get_source_depth(builder, input) == WEFT_FLOAT)
        return;
    weft_builder_reject(builder,
                        "'%s' is %g, but its range for this image is %.3g to %.3g, since white is "
                        "1; %g of 255 is %.3g",
                        name, value, max_magnitude > 1 ? -max_magnitude : 0, max_magnitude, value,
                        value / 255);
}

void weft_check_sample_param(weft_builder *builder, const weft_node *node, const weft_stage *input,
                             const char *name) {
    weft_check_sample_scale(builder, input, name, weft_node_get_number(node, name),
                            node->max_input_magnitude);
}

void weft_check_offset(weft_builder *builder, const weft_node *node, const weft_stage *input,
                       double offset, double gain) {
    if (builder->final_sample && weft_sample_describe(builder->final_sample)->high > 0)
        weft_check_sample_scale(builder, input, "offset", offset,
                                fmax(gain * node->max_input_magnitude, 1));
}
