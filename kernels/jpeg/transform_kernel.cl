// Transforms the MCUs from `begin` up to `end`, as far as they are decoded. `coefficients` starts
// with the MCU `begin`, and a work-item takes `mcus_per_item` of them.
kernel void jpeg_transform(global const jpeg_frame *frame, global jpeg_scan_state *state,
                           global short *coefficients, int begin, int end, int mcus_per_item,
                           global uchar *samples, jpeg_plane_offsets offsets) {
    const int first = begin + (int)get_global_id(0) * mcus_per_item;
    const plane_output output = {samples, offsets, state};
    end = MIN(MIN(end, state->decoded_mcu_count), first + mcus_per_item);
    if (first < end && !state->is_irregular)
        transform_mcus(frame, coefficients + 64L * frame->layout.mcu_block_count * (first - begin),
                       first, end, false, &output);
}
