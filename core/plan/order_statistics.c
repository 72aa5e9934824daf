// Selecting a sample by rank is exact in any sample type, so a CPU works on stored integers.
#include "plan/neighborhoods.h"

#include "../kernels/scratch_layout.h"
#include "plan/integer_rows.h"

const weft_stage *weft_add_extremum(weft_builder *builder, const weft_stage *input,
                                    weft_reduce_op op, int radius, weft_border border) {
    if (radius == 0)
        return input;
    if (!weft_can_use_integer_rows(builder, input))
        return weft_add_sliding_window(builder, input, op, radius, border);
    return weft_add_integer_row_kernel(
        builder, input, radius, border,
        &(weft_function){"compute_box_extrema", "cpu/morphology.cl",
                         .constants = WEFT_INTS(op == WEFT_REDUCE_MAX)});
}

// The tile buffer of kernels/cpu/median_large.cl. A sorted one is kept small, to stay in the cache.
static weft_tile_kernel get_median_tiling(int radius, bool sorted) {
    int tile_size = sorted ? weft_max(3 * radius, 48) : weft_max(12 * radius, 128);
    int columns = tile_size + 2 * radius;
    int pixel_size = sorted ? 17 : 4; // a level and two 64-bit items, or up to 4 samples
    int capacity = get_median_capacity(columns * columns);
    return (weft_tile_kernel){{tile_size, tile_size},
                              .scratch_size = MEDIAN_STEP_TABLE_SIZE +
                                              MEDIAN_HISTOGRAM_SIZE * columns +
                                              capacity * pixel_size};
}

static const weft_stage *add_large_median(weft_builder *builder, const weft_stage *input,
                                          int radius, weft_border border) {
    weft_sample sample = weft_stage_get_narrowest_sample(input);
    weft_tile_kernel_call call = {{"compute_large_median", .file = "cpu/median_large.cl"},
                                  get_median_tiling(radius, sample != WEFT_UNORM8),
                                  radius,
                                  border,
                                  .sample = sample};
    if (builder->on_gpu) {
        call.function.file = "gpu/median_large.cl";
        call.tiling = (weft_tile_kernel){{MEDIAN_MAX_WORK_ITEMS, 32 + 2 * radius},
                                         .work_group_size = MEDIAN_MAX_WORK_ITEMS};
    }
    return weft_add_tile_kernel(builder, input, &call);
}

const weft_stage *weft_add_median(weft_builder *builder, const weft_stage *input, int radius,
                                  weft_border border) {
    static const char *const networks[] = {"compute_median_9", "compute_median_25",
                                           "compute_median_49"};

    if (radius == 0)
        return input;
    if (radius > WEFT_ARRAY_LENGTH(networks))
        return add_large_median(builder, input, radius, border);
    if (weft_can_use_integer_rows(builder, input))
        return weft_add_integer_row_kernel(
            builder, input, radius, border,
            &(weft_function){networks[radius - 1], .file = "cpu/median_small.cl"});
    weft_window window = {
        .radius = {radius, radius},
        .border = border,
        .function = {networks[radius - 1], "median_window.cl", .scope = WEFT_SCOPE_ALL_CHANNELS},
    };
    return weft_add_window(builder, input, &window);
}
