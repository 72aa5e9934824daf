#include "plan/neighborhoods.h"

#include "../kernels/scratch_layout.h"
#include "plan/integer_rows.h"

// Whether a CPU can go straight from stored samples to the output's, with sums in 32 bits.
static bool can_sum_integers(const weft_builder *builder, const weft_stage *input, int radius) {
    weft_sample sample = weft_stage_get_narrowest_sample(input);
    if (!weft_can_use_integer_rows(builder, input) || sample != builder->final_sample ||
        input->color.has_extra_band)
        return false;
    bool bytes = sample == WEFT_UNORM8 && !weft_has_alpha(input->channels);
    return bytes || 2 * radius + 1 < 256;
}

const weft_stage *weft_add_box_mean(weft_builder *builder, const weft_stage *input, int radius,
                                    weft_border border) {
    if (radius == 0)
        return input;
    if (!can_sum_integers(builder, input, radius))
        return weft_add_sliding_window(builder, input, WEFT_REDUCE_MEAN, radius, border);
    if (radius <= 2 && builder->final_sample == WEFT_UNORM8 && !weft_has_alpha(input->channels))
        return weft_add_integer_row_kernel(
            builder, input, radius, border,
            &(weft_function){"compute_small_box_means", "cpu/box_small.cl",
                             .constants = WEFT_INTS(2 * radius + 1)});
    int width = weft_get_even_tile_width(input->size[WEFT_X],
                                         weft_max(2048 / input->channels, 12 * radius));
    int pitch = get_box_pitch(width, radius, input->channels) + 2 * WEFT_LANES;
    weft_tile_kernel_call call = {
        .function = {"compute_box_means", "cpu/box.cl",
                     .constants = WEFT_INTS(radius <= 2 ? 2 * radius + 1 : 0)},
        .tiling = {{width, 64 + 16 * radius},
                   .scratch_size =
                       BOX_ROW_COUNT * pitch * (int)sizeof(uint32_t) + WEFT_TILE_BOUNCE_SIZE},
        .radius = radius,
        .border = border,
        .sample = builder->final_sample,
    };
    return weft_add_tile_kernel(builder, input, &call);
}
