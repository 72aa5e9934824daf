#include "plan/srgb_colors.h"

#include "color/color_space.h"

void weft_builder_free_scratch(weft_builder *builder, weft_arena *scratch) {
    if (scratch->failed)
        builder->status = weft_fail_memory(builder->error);
    weft_arena_free(scratch);
}

void weft_convert_srgb_color(weft_builder *builder, const weft_stage *image, float rgb[3]) {
    weft_arena scratch = {};
    if (!weft_profile_convert_srgb_color(&scratch, image->profile, rgb))
        weft_builder_reject(builder,
                            "the image's ICC profile has no conversion from sRGB for the colour "
                            "%g,%g,%g; convert the image with to_srgb first",
                            rgb[0], rgb[1], rgb[2]);
    weft_builder_free_scratch(builder, &scratch);
}

const weft_stage *weft_add_flatten_over_srgb(weft_builder *builder, const weft_stage *input,
                                             const float background[3]) {
    float samples[] = {background[0], background[1], background[2]};
    weft_convert_srgb_color(builder, input, samples);
    return weft_add_flatten(builder, input, samples);
}
