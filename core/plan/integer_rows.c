#include "plan/integer_rows.h"

#include "../kernels/scratch_layout.h"

const weft_stage *weft_add_integer_row_kernel(weft_builder *builder, const weft_stage *input,
                                              int radius, weft_border border,
                                              const weft_function *function) {
    weft_sample sample = weft_stage_get_narrowest_sample(input);
    int size = weft_sample_describe(sample)->size;
    // A few short rows fit the L1 cache. Many rows never do, and long ones amortize their halo.
    int row_bytes = radius < 16 ? 2048 : 4096;
    int width = weft_get_even_tile_width(input->size[WEFT_X],
                                         weft_max(row_bytes / size / input->channels, 4 * radius));
    int pitch = get_integer_row_pitch(width, radius, input->channels) * size;
    weft_tile_kernel tiling = {{width, 96 + 16 * radius}, .scratch_size = (2 * radius + 3) * pitch};
    return weft_add_tile_kernel(
        builder, input,
        &(weft_tile_kernel_call){*function, tiling, radius, border, .sample = sample});
}
