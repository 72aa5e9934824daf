// Encoding on a CPU: each work-item encodes a run of MCUs as one segment, in a part of the result
// that would hold the longest possible codes.
kernel void jpeg_encode(global const jpeg_encode_frame *restrict frame, global const uchar *luma,
                        global const uchar *cb, global const uchar *cr, jpeg_encode_range range,
                        global jpeg_encode_result *result) {
    global const jpeg_mcu_layout *layout = &frame->layout;
    const plane_input input = make_plane_input(frame, luma, cb, cr, &range);
    const int segment = get_global_id(0), block_count = layout->mcu_block_count;
    const long mcu_count = range.end - range.begin;
    const int begin = range.begin + mcu_count * segment / range.segment_count;
    const int end = range.begin + mcu_count * (segment + 1) / range.segment_count;
    const uint offset = result->size + (begin - range.begin) * block_count * JPEG_MAX_BLOCK_BYTES +
                        segment * JPEG_SEGMENT_PADDING;

    int predictions[JPEG_MAX_COMPONENTS] = {0, 0, 0};
    ROLLED
    for (int c = 0; c < layout->component_count; c++)
        predictions[c] = compute_dc_prediction(&input, &range, c, begin, 0);
    global uchar *start = (global uchar *)result + offset;
    bit_writer writer = {start, 0, 0};
    int row = begin / layout->mcu_column_count, column = begin % layout->mcu_column_count;
    ROLLED
    for (int mcu = begin; mcu < end; mcu++) {
        // The transforms of an MCU come first, so that they overlap one another.
        quantized_block blocks[JPEG_MAX_MCU_BLOCKS];
        ROLLED
        for (int i = 0; i < block_count; i++)
            quantize_block(&input, jpeg_locate_block(layout, column, row, i),
                           i ? blocks[i - 1].values[0] : 0, &blocks[i]);
        ROLLED
        for (int i = 0; i < block_count; i++) {
            int c = jpeg_get_block_component(layout, i);
            write_block(&writer, frame, c, &blocks[i], predictions[c]);
            predictions[c] = blocks[i].values[0];
        }
        if (++column == layout->mcu_column_count) {
            column = 0;
            row++;
        }
    }
    ((global jpeg_segment *)(result + 1))[segment] =
        (jpeg_segment){offset, 8 * (writer.next - start) + writer.count};
    for (int c = 0; c < JPEG_MAX_COMPONENTS && end == range.end && begin < end; c++)
        result->dc_predictions[c] = predictions[c];
}
