// Measures the error that a reduced decode makes by not clamping each pixel.

// The chroma under column `x` of the luma block `block`, by the triangle filter of a full decode.
// It repeats the edges of the MCU.
INLINE float8 upsample_column(global const jpeg_mcu_layout *layout, const int8 columns[8],
                              int block, int x) {
    const int shift = layout->luma_sampling[0] - 1;
    const int position = ((block & shift) * 8 + x) >> shift;
    const int neighbor = CLAMP(position + shift * (x % 2 * 2 - 1), 0, 7);
    const float8 column = CONVERT_VECTOR(float8, 3 * columns[position] + columns[neighbor]) * 0.25f;
    if (layout->luma_sampling[1] == 1)
        return column;
    return block >> shift ? 0.75f * column.s44556677 + 0.25f * column.s35465767
                          : 0.75f * column.s00112233 + 0.25f * column.s01021324;
}

// A full decode clamps Y, Cb and Cr and then R, G and B at each pixel, which a reduced one cannot
// do. Returns the mean square error that this causes in the resampled MCU.
COLD float measure_clipping(global const jpeg_frame *frame, global const short *blocks) {
    const int luma_count = frame->layout.luma_block_count;
    int8 columns[JPEG_MAX_MCU_BLOCKS][8];
    ROLLED
    for (int block = 0; block < frame->layout.mcu_block_count; block++)
        reconstruct_block(&frame->components[jpeg_get_block_component(&frame->layout, block)],
                          blocks + 64 * block, columns[block]);
    float error = 0;
    ROLLED
    for (int block = 0; block < luma_count; block++) {
        // Of the unclamped color, and of what clamping changes.
        float8 sums[3] = {0, 0, 0}, changes[3] = {0, 0, 0}, squares = 0;
        ROLLED
        for (int x = 0; x < 8; x++) {
            float8 planes[2][3], colors[2][3]; // unclamped, clamped
            UNROLLED
            for (int c = 0; c < 3; c++) {
                if (c == 0)
                    planes[0][c] = CONVERT_VECTOR(float8, columns[block][x]);
                else if (frame->layout.component_count == 1)
                    planes[0][c] = 128;
                else
                    planes[0][c] =
                        upsample_column(&frame->layout, columns[luma_count + c - 1], block, x);
                planes[1][c] = CLAMP(planes[0][c], 0.0f, 255.0f);
            }
            UNROLLED
            for (int i = 0; i < 2; i++) {
                float8 cb = planes[i][1] - 128, cr = planes[i][2] - 128;
                colors[i][0] = planes[i][0] + 1.402f * cr;
                colors[i][1] = planes[i][0] - 0.344136f * cb - 0.714136f * cr;
                colors[i][2] = planes[i][0] + 1.772f * cb;
            }
            UNROLLED
            for (int c = 0; c < 3; c++) {
                float8 change = CLAMP(colors[1][c], 0.0f, 255.0f) - colors[0][c];
                sums[c] += colors[0][c];
                changes[c] += change;
                squares += change * change;
            }
        }
        float variance = sum_lanes(squares) / 64;
        UNROLLED
        for (int c = 0; c < 3; c++) {
            // The result of a reduced decode is clamped too, which changes the mean.
            float mean = sum_lanes(sums[c]) / 64, change = sum_lanes(changes[c]) / 64;
            float difference = mean + change - CLAMP(mean, 0.0f, 255.0f);
            error += difference * difference;
            variance -= change * change;
        }
        error += variance * frame->clip_variance_weight;
    }
    return error / (3 * luma_count);
}

// The error of an MCU, weighted to stand for the MCUs that are not measured. A hash of its index
// picks the sample, so that no periodic pattern avoids it.
INLINE float sample_clipping(global const jpeg_frame *frame, global const short *blocks, int mcu) {
    const uint period = 1 << frame->clip_sample_shift;
    uint hash = (mcu + 1) * 0x9E3779B1u;
    hash = (hash ^ hash >> 15) * 0x85EBCA6Bu;
    return UNLIKELY((hash >> 16 & (period - 1)) == 0) ? measure_clipping(frame, blocks) * period
                                                      : 0;
}
