// External kernel stages: a user's kernel on OpenCL images (runtime/external_kernel.c runs them).
#include "plan/builder.h"
#include "plan/stage_ops.h"

const weft_stage *weft_add_external_kernel(weft_builder *builder, const weft_stage *input,
                                           int channels, const weft_external_kernel *kernel) {
    const weft_stage *rgba = weft_add_channel_conversion(builder, input, 4);
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_EXTERNAL_KERNEL, rgba);
    stage.geometry.kind = kernel->radius < 0 ? WEFT_GEOMETRY_UNKNOWN : WEFT_GEOMETRY_IDENTITY;
    stage.external_kernel =
        (weft_external_kernel){weft_builder_copy_string(builder, kernel->source),
                               weft_builder_copy_string(builder, kernel->entry),
                               weft_builder_copy_floats(builder, kernel->numbers), kernel->radius};
    return weft_add_channel_conversion(builder, weft_add_stage(builder, &stage), channels);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT, .ends_kernel = true};
}

static void describe_external_kernel(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "kernel %s, on OpenCL images", stage->external_kernel.entry);
}

static weft_stencil get_stencil(const weft_stage *stage) {
    int radius = stage->external_kernel.radius;
    if (radius < 0)
        return (weft_stencil){.radius = {stage->size[WEFT_X], stage->size[WEFT_Y]}};
    return (weft_stencil){.radius = {radius, radius}};
}

const weft_stage_ops weft_external_kernel_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_external_kernel,
    .get_stencil = get_stencil,
};
