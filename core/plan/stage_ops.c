#include "plan/stage_ops.h"

static const weft_stage_ops *const ops_by_kind[WEFT_STAGE_KIND_COUNT] = {
    [WEFT_STAGE_SOURCE] = &weft_source_ops,
    [WEFT_STAGE_IMAGE] = &weft_image_ops,
    [WEFT_STAGE_OUTPUT] = &weft_output_ops,
    [WEFT_STAGE_UPSAMPLE] = &weft_upsample_ops,
    [WEFT_STAGE_POINT] = &weft_point_ops,
    [WEFT_STAGE_WINDOW] = &weft_window_ops,
    [WEFT_STAGE_BLUR] = &weft_blur_ops,
    [WEFT_STAGE_RESAMPLE] = &weft_resample_ops,
    [WEFT_STAGE_SLIDING_WINDOW] = &weft_sliding_window_ops,
    [WEFT_STAGE_TILE_KERNEL] = &weft_tile_kernel_ops,
    [WEFT_STAGE_REDUCE] = &weft_reduce_ops,
    [WEFT_STAGE_VIEW] = &weft_view_ops,
    [WEFT_STAGE_REMAP] = &weft_remap_ops,
    [WEFT_STAGE_WARP] = &weft_warp_ops,
    [WEFT_STAGE_EXTERNAL_KERNEL] = &weft_external_kernel_ops,
};

weft_fusion_traits weft_stage_get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    weft_fusion_traits traits = ops_by_kind[stage->kind]->get_fusion_traits(stage, schedule);
    traits.block_rows = weft_max(traits.block_rows, 1);
    return traits;
}

void weft_stage_describe(const weft_stage *stage, weft_string_buffer *text) {
    ops_by_kind[stage->kind]->describe(stage, text);
}

const weft_function *weft_stage_get_function(const weft_stage *stage) {
    static const weft_function no_function = {};
    const weft_stage_ops *ops = ops_by_kind[stage->kind];
    return ops->get_function ? ops->get_function(stage) : &no_function;
}

weft_stencil weft_stage_get_stencil(const weft_stage *stage) {
    const weft_stage_ops *ops = ops_by_kind[stage->kind];
    return ops->get_stencil ? ops->get_stencil(stage) : (weft_stencil){};
}

weft_span weft_stage_get_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    const weft_stage_ops *ops = ops_by_kind[stage->kind];
    if (ops->get_input_span)
        return ops->get_input_span(stage, axis, span);
    weft_stencil stencil = weft_stage_get_stencil(stage);
    return (weft_span){span.begin + stencil.shift[axis] - stencil.radius[axis],
                       span.end + stencil.shift[axis] + stencil.radius[axis]};
}

weft_stage_arguments weft_stage_get_arguments(const weft_stage *stage) {
    const weft_stage_ops *ops = ops_by_kind[stage->kind];
    if (ops->get_arguments)
        return ops->get_arguments(stage);
    const weft_function *function = weft_stage_get_function(stage);
    weft_stencil stencil = weft_stage_get_stencil(stage);
    return (weft_stage_arguments){.extent = stencil.radius[WEFT_X],
                                  .shift = stencil.shift[WEFT_X],
                                  .numbers = function->numbers,
                                  .table = function->table};
}

size_t weft_stage_get_state_size(const weft_stage *stage) {
    const weft_stage_ops *ops = ops_by_kind[stage->kind];
    return ops->get_state_size ? ops->get_state_size(stage) : 0;
}

size_t weft_stage_get_table_size(const weft_stage *stage) {
    weft_stage_arguments arguments = weft_stage_get_arguments(stage);
    size_t word_count = arguments.table.count;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(arguments.index_tables); i++)
        word_count += arguments.index_tables[i].count;
    return weft_stage_get_state_size(stage) + 2 * word_count * sizeof(float);
}
