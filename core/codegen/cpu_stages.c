// The code for each kind of stage on the CPU schedule.
#include "codegen/writer.h"

// The 16 pixels of a remap that begin at (x, y), and run along its input's rows.
static weft_code_fragment format_remapped_pixels(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    weft_access input = weft_get_access(w, fused->inputs[0]);
    int along = fused->stage->remap.transposed;
    weft_code_fragment indices =
        weft_format_fragment("%s + %c", weft_get_index_table(w, m, along).text, "xy"[along]);
    weft_code_fragment run =
        weft_format_fragment("%s[%c / LANES * 2]", weft_get_index_table(w, m, 2).text, "xy"[along]);
    weft_code_fragment row =
        weft_format_fragment("%s[%c]", weft_get_index_table(w, m, !along).text, "xy"[!along]);
    const char *in = input.buffer.text;
    weft_code_fragment prefetch_offset =
        along ? weft_format_fragment("%s * %d", run.text, WEFT_LANES * input.pixel_size + 64)
              : weft_format_fragment("2 * %s.stride", in);
    weft_code_fragment pixels = weft_format_fragment(
        "reverse_if_descending(load_%s(get_remapped_address(&self, %s_reader, %s, %s, %s, %d, "
        "%s)), %s)",
        in, in, indices.text, run.text, row.text, input.pixel_size, prefetch_offset.text, run.text);
    if (!fused->stage->remap.has_background)
        return pixels;
    return weft_format_fragment("select_background(%s, UNALIGNED(int, %s) | %s, floats + %d)",
                                pixels.text, indices.text, row.text, w->offsets[m].numbers);
}

void weft_write_cpu_remap_value(weft_writer *w, int m) {
    weft_write_line(w, "const pixel %s = convert_channel_count(%s, %d);",
                    weft_get_value_name(m).text, format_remapped_pixels(w, m).text,
                    weft_get_fused_stage(w, m)->stage->channels);
}

void weft_write_cpu_transpose_pass(weft_writer *w, int m) {
    weft_write_line(w, "TRANSPOSE_ROWS(ring%d, y, %s)", m, format_remapped_pixels(w, m).text);
}

void weft_write_cpu_correlation_pass(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const int *radius = fused->stage->window.stencil.radius;
    const int *shift = fused->stage->window.stencil.shift;
    weft_write_line(w, "correlate(ring%d, ring%d, y, %d, %d, %d, %d, floats[%d], %s);", m,
                    fused->inputs[0], shift[WEFT_X] - radius[WEFT_X],
                    shift[WEFT_Y] - radius[WEFT_Y], 2 * radius[WEFT_X] + 1, 2 * radius[WEFT_Y] + 1,
                    w->offsets[m].numbers, weft_get_float_table(w, m).text);
}

void weft_write_cpu_blur_pass(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    weft_write_line(w, "blur_%s(ring%d, ring%d, y, %s, %s, %s);",
                    fused->stage->blur.axis == WEFT_X ? "horizontally" : "vertically", m,
                    fused->inputs[0], weft_get_header_field(w, m, WEFT_HEADER_SHIFT).text,
                    weft_get_float_table(w, m).text,
                    weft_get_header_field(w, m, WEFT_HEADER_EXTENT).text);
}

void weft_write_cpu_resample_pass(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    int input = fused->inputs[0];
    int channels = fused->stage->channels;
    weft_code_fragment tap_count = weft_get_header_field(w, m, WEFT_HEADER_EXTENT);
    weft_code_fragment weights =
        weft_format_fragment("%s, %s, %s", weft_get_index_table(w, m, 0).text,
                             weft_get_float_table(w, m).text, tap_count.text);
    if (fused->stage->resample.axis == WEFT_X) {
        weft_write_line(w, "resample_horizontally(&self, ring%d, ring%d, y, %s);", m, input,
                        weights.text);
    } else if (fused->is_direct) {
        weft_access access = weft_get_access(w, input);
        weft_write_line(w, "RESAMPLE_ROWS(ring%d, y, %s, %d,", m, weights.text,
                        access.sample_count);
        weft_write_line(w,
                        "              read_interleaved_%s(get_tap_address(%s_reader, left, x, "
                        "row, %d, %s), %d),",
                        access.sample_type, access.buffer.text, access.pixel_size, tap_count.text,
                        access.sample_count);
        weft_write_line(w, "              decode_%s(deinterleave_planes(sums, %d)))",
                        access.buffer.text, access.sample_count);
    } else {
        weft_write_line(w, "RESAMPLE_ROWS(ring%d, y, %s, %d,", m, weights.text, channels);
        weft_write_line(
            w,
            "              to_planes(read_ring_pixel(ring%d, x, row), %d), from_planes(sums, %d))",
            input, channels, channels);
    }
}

void weft_write_cpu_sliding_window_pass(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const struct weft_sliding_window_stage *window = &fused->stage->sliding_window;
    weft_code_fragment arguments =
        weft_format_fragment("ring%d, ring%d, y, %s, %s, %d", m, fused->inputs[0],
                             weft_get_header_field(w, m, WEFT_HEADER_SHIFT).text,
                             weft_get_header_field(w, m, WEFT_HEADER_EXTENT).text, window->op);
    if (window->axis == WEFT_X)
        weft_write_line(w, "slide_window_horizontally(&self, %s);", arguments.text);
    else
        weft_write_line(w, "slide_window_vertically(%s, %s);", arguments.text,
                        weft_get_header_field(w, m, WEFT_HEADER_BLOCK_ROWS).text);
}
