#include "plan/neighborhoods.h"

const weft_stage *weft_add_hysteresis(weft_builder *builder, const weft_stage *input) {
    weft_tile_kernel_call call = {
        .function = {"hysteresis", .file = "hysteresis.cl"},
        .tiling = {{builder->on_gpu ? 128 : 4096, 32},
                   .work_group_size = 128,
                   .scratch_size = WEFT_TILE_BOUNCE_SIZE,
                   .launch_count = 2,
                   .needs_full_image = true},
        .sample = WEFT_UNORM8,
        .width = weft_round_up(input->size[WEFT_X], 4),
    };
    const weft_stage *labels = weft_add_view(builder, weft_add_tile_kernel(builder, input, &call),
                                             (int[]){0, 0}, input->size);
    return weft_add_point_stage(
        builder, labels, 1,
        &(weft_function){"threshold", "tone.cl", .numbers = WEFT_FLOATS(0.25F)});
}
