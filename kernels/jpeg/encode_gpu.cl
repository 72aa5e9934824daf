// Encoding on a GPU: each work-item counts the bits of one block, a prefix sum gives it a position,
// and it writes them. A work-group makes one segment, in a part of the result that it allocates.
kernel __attribute__((reqd_work_group_size(JPEG_ENCODE_GROUP_SIZE, 1, 1))) void
jpeg_encode(global const jpeg_encode_frame *frame, global const uchar *luma, global const uchar *cb,
            global const uchar *cr, jpeg_encode_range range, global jpeg_encode_result *result) {
    local uint bit_counts[JPEG_ENCODE_GROUP_SIZE], offset;
    global const jpeg_mcu_layout *layout = &frame->layout;
    const plane_input input = make_plane_input(frame, luma, cb, cr, &range);
    const int item = get_local_id(0);
    const int mcu = range.begin + get_global_id(0) / layout->mcu_block_count;
    const int index = get_global_id(0) % layout->mcu_block_count;
    const jpeg_block_position position = jpeg_locate_block(layout, mcu % layout->mcu_column_count,
                                                           mcu / layout->mcu_column_count, index);

    quantized_block block;
    int prediction = 0;
    bit_writer counter = {0, 0, 0};
    if (mcu < range.end) {
        prediction = compute_dc_prediction(&input, &range, position.component, mcu, index);
        quantize_block(&input, position, prediction, &block);
        write_block(&counter, frame, position.component, &block, prediction);
        if (mcu == range.end - 1 && index >= layout->luma_block_count - 1)
            result->dc_predictions[position.component] = block.values[0];
    }
    bit_counts[item] = counter.position;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint start = 0, total = 0;
    for (int i = 0; i < JPEG_ENCODE_GROUP_SIZE; i++) {
        start = i == item ? total : start;
        total += bit_counts[i];
    }
    const uint word_count = (total + 31) / 32;
    if (item == 0) {
        offset = atomic_add(&result->size, 4 * word_count);
        ((global jpeg_segment *)(result + 1))[get_group_id(0)] = (jpeg_segment){offset, total};
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    bit_writer writer = {(global uint *)result + offset / 4, start, 0};
    for (uint i = item; i < word_count; i += JPEG_ENCODE_GROUP_SIZE)
        writer.words[i] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (mcu < range.end) {
        write_block(&writer, frame, position.component, &block, prediction);
        flush_word(&writer);
    }
}
