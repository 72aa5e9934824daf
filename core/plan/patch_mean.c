#include "plan/neighborhoods.h"

#include "../kernels/scratch_layout.h"

// For the planes of kernels/nl_means.cl.
static weft_tile_kernel get_tiling(const weft_builder *builder, int channels, int patch_radius,
                                   int radius) {
    int width = builder->on_gpu ? NL_MEANS_GPU_TILE_WIDTH : NL_MEANS_CPU_TILE_WIDTH;
    int height = NL_MEANS_TILE_HEIGHT;
    int pitch = get_nl_means_pitch(width, radius, WEFT_LANES);
    int rows = channels * (height + 2 * radius) + 2 * (height + patch_radius);
    int floats = pitch * rows + 4 * width * height + 5 * WEFT_LANES;
    return (weft_tile_kernel){
        {width, height}, .work_group_size = 256, .scratch_size = floats * (int)sizeof(float)};
}

const weft_stage *weft_add_patch_weighted_mean(weft_builder *builder, const weft_stage *input,
                                               int patch_radius, int search_radius, double falloff,
                                               weft_border border) {
    int radius = patch_radius + search_radius;
    weft_tile_kernel_call call = {
        .function = {"nl_means", "nl_means.cl", .constants = WEFT_INTS(patch_radius),
                     .numbers = WEFT_FLOATS(falloff)},
        .tiling = get_tiling(builder, input->channels, patch_radius, radius),
        .radius = radius,
        .border = border,
    };
    return weft_add_tile_kernel(builder, input, &call);
}
