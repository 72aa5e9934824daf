// Image stages: constant images that a pipeline brings with it.
#include "plan/builder.h"
#include "plan/stage_ops.h"

const weft_stage *weft_add_constant_image(weft_builder *builder, weft_shared_image *image,
                                          weft_bytes profile) {
    if (builder->status == WEFT_OK && !weft_shared_image_retain(builder->arena, image))
        builder->status = weft_fail_memory(builder->error);
    const weft_pixels *pixels = &image->pixels;
    return weft_add_stage(
        builder, &(weft_stage){.kind = WEFT_STAGE_IMAGE,
                               .size = {pixels->width, pixels->height},
                               .channels = weft_order_describe(pixels->format.order)->channels,
                               .profile = weft_builder_copy_bytes(builder, profile),
                               .format = pixels->format,
                               .image = image});
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.has_buffer = true};
}

static void describe_image(const weft_stage *, weft_string_buffer *text) {
    weft_string_buffer_append_string(text, "loaded image");
}

const weft_stage_ops weft_image_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_image,
};
