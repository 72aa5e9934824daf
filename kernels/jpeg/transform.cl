// From the coefficients of MCUs, with DC prediction undone, to samples in planes.

typedef struct plane_output {
    global uchar *samples;
    jpeg_plane_offsets offsets;
    global jpeg_scan_state *state; // for its error sums
} plane_output;

// This many MCUs stay in the first-level cache while each of their blocks takes its turn.
enum { MAX_RUN_LENGTH = 16 };

INLINE void transform_run(global const jpeg_frame *frame, global const short *blocks, int mcu,
                          int column, int row, int count, const plane_output *output) {
    global const jpeg_mcu_layout *layout = &frame->layout;
    const int mcu_size = 64 * layout->mcu_block_count;
    int8 errors = 0;
    ROLLED
    for (int block = 0; block < layout->mcu_block_count; block++) {
        const jpeg_block_position position = jpeg_locate_block(layout, column, row, block);
        const int c = position.component;
        const block_run run = {&frame->components[c],
                               blocks + 64 * block,
                               count,
                               mcu_size,
                               position,
                               c ? 1 : layout->luma_sampling[0],
                               output->samples + output->offsets.origins[c]};
        const int width = run.component->block_size[0], height = run.component->block_size[1];
        if (!frame->is_reduced)
            store_full_blocks(run);
        else if (width == 2 && height == 2)
            errors += store_reduced_blocks(run, layout->block_counts[c], 2, 2);
        else
            errors += store_reduced_blocks(run, layout->block_counts[c], width, height);
    }
    if (!frame->is_reduced)
        return;
    const long4 halves = CONVERT_VECTOR(long4, errors.lo) + CONVERT_VECTOR(long4, errors.hi);
    ulong sum = halves.s0 + halves.s1 + halves.s2 + halves.s3;
    ROLLED
    for (int i = 0; i < count; i++) {
        const float clip_error = sample_clipping(frame, blocks + i * mcu_size, mcu + i);
        sum += (long)(CLAMP(clip_error, 0.0f, 1e9f) * JPEG_ERROR_SCALE);
    }
    global uint *words = output->state->error_sums[mcu % JPEG_ERROR_SUM_COUNT];
    const uint high = (sum + atomic_add(&words[0], (uint)sum)) >> 32;
    if (UNLIKELY(high))
        atomic_add(&words[1], high);
}

INLINE void clear_blocks(global short *blocks, int count) {
    ROLLED
    for (int i = 0; i < 4 * count; i += 4) {
        UNROLLED
        for (int j = 0; j < 4; j++)
            BLOCK_ROW(int, blocks, i + j) = 0;
    }
}

// Transforms the MCUs of the image from `begin` up to `end`, whose coefficients start at `blocks`.
// With `clears`, it zeroes them while they are in the cache.
INLINE void transform_mcus(global const jpeg_frame *frame, global short *blocks, int begin, int end,
                           bool clears, const plane_output *output) {
    const int column_count = frame->layout.mcu_column_count;
    ROLLED
    for (int mcu = begin; mcu < end;) {
        const int row = mcu / column_count, column = mcu - row * column_count;
        const int count = MIN(MIN(end - mcu, column_count - column), MAX_RUN_LENGTH);
        transform_run(frame, blocks, mcu, column, row, count, output);
        if (clears)
            clear_blocks(blocks, count * frame->layout.mcu_block_count);
        blocks += 64 * count * frame->layout.mcu_block_count;
        mcu += count;
    }
}
