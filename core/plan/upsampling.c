#include "plan/upsampling.h"

#include "plan/stage_ops.h"

static weft_stage make_upsample_stage(const weft_stage *plane, const int size[2],
                                      const int ratio[2], const weft_chroma_siting siting[2]) {
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_UPSAMPLE, plane);
    for (int axis = 0; axis < 2; axis++) {
        bool is_cosited = siting[axis] == WEFT_SITING_COSITED;
        stage.size[axis] = size[axis];
        stage.upsample.ratio[axis] = ratio[axis];
        stage.upsample.far_weights[axis][0] = is_cosited ? 0 : 0.25F;
        stage.upsample.far_weights[axis][1] = is_cosited ? 0.5F : 0.25F;
    }
    return stage;
}

const weft_stage *weft_add_upsample(weft_builder *builder, const weft_stage *plane,
                                    const int size[2], const int ratio[2],
                                    const weft_chroma_siting siting[2]) {
    weft_stage stage = make_upsample_stage(plane, size, ratio, siting);
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_jfif_upsample(weft_builder *builder, const weft_stage *plane,
                                         const int size[2], const int ratio[2], bool is_chroma) {
    weft_stage stage = make_upsample_stage(
        plane, size, ratio, (weft_chroma_siting[]){WEFT_SITING_CENTER, WEFT_SITING_CENTER});
    stage.upsample.is_jfif = true;
    stage.upsample.jfif_zero_level = is_chroma ? 128 : 0;
    // libjpeg replicates the samples of so narrow a plane, along both axes.
    if (ratio[WEFT_X] == 2 && plane->size[WEFT_X] <= 2)
        memset(stage.upsample.far_weights, 0, sizeof stage.upsample.far_weights);
    return weft_add_stage(builder, &stage);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT, .is_cheap = true};
}

static void describe_upsample(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "upsample by %dx%d", stage->upsample.ratio[WEFT_X],
                              stage->upsample.ratio[WEFT_Y]);
}

static weft_span get_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    if (stage->upsample.ratio[axis] == 1)
        return span;
    return (weft_span){(span.begin + 1) / 2 - 1, span.end / 2 + 1};
}

static weft_stage_arguments get_arguments(const weft_stage *stage) {
    return (weft_stage_arguments){.numbers = {(const float *)stage->upsample.far_weights, 4}};
}

const weft_stage_ops weft_upsample_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_upsample,
    .get_input_span = get_input_span,
    .get_arguments = get_arguments,
};
