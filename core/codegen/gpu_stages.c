// The code for each kind of stage on the GPU schedule, except resampling (gpu_resample.c).
#include "codegen/writer.h"

void weft_write_gpu_remap_value(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const struct weft_remap_stage *remap = &fused->stage->remap;
    weft_access input = weft_get_access(w, fused->inputs[0]);
    weft_code_fragment indices[] = {
        weft_format_fragment("%s[x]", weft_get_index_table(w, m, WEFT_X).text),
        weft_format_fragment("%s[y]", weft_get_index_table(w, m, WEFT_Y).text)};
    weft_code_fragment value = weft_format_fragment(
        "load_%s(get_pixel_address(%s, decode_remap_index(%s), decode_remap_index(%s), %d))",
        input.buffer.text, input.buffer.text, indices[remap->transposed].text,
        indices[!remap->transposed].text, input.pixel_size);
    if (remap->has_background)
        value = weft_format_fragment(
            "convert_channel_count(select_background(%s, %s | %s, floats + %d), %d)", value.text,
            indices[WEFT_X].text, indices[WEFT_Y].text, w->offsets[m].numbers,
            fused->stage->channels);
    weft_write_line(w, "const pixel %s = %s;", weft_get_value_name(m).text, value.text);
}

// A work-item takes a whole column of the tile.
static void write_vertical_blur(weft_writer *w, int m, const weft_tile *tile) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    int input = fused->inputs[0];
    int rows = tile->size[WEFT_Y];
    int radius = fused->stage->blur.stencil.radius[WEFT_Y];
    int channels = fused->stage->channels;
    weft_write_line(w, "FOR_EACH_CELL(%d, 1) {", tile->size[WEFT_X]);
    weft_write_line(w, "const int x = get_clamped_tile_x(tile%d, column);", m);
    weft_write_line(w, "float sums[%d][%d] = {{0}};", channels, rows);
    weft_write_line(w, "UNROLLED for (int i = 0; i < %d; i++) {", rows + 2 * radius);
    weft_write_line(w,
                    "const int y = int_clamp(tile%d.top + i + %d, schedule->rows[%d].begin, "
                    "schedule->rows[%d].end - 1);",
                    m, fused->stage->blur.stencil.shift[WEFT_Y] - radius, input, input);
    weft_write_value(w, input);
    weft_write_line(w, "const planes input = to_planes(%s, %d);", weft_get_value_name(input).text,
                    channels);
    weft_write_line(
        w, "FOR_EACH_CHANNEL(c, %d) ACCUMULATE_INPUT(sums[c], %d, i, input.at[c], taps, %d)",
        channels, rows, radius);
    weft_write_line(w, "}");
    weft_write_line(w, "FOR_EACH_CHANNEL(c, %d) UNROLLED for (int j = 0; j < %d; j++)", channels,
                    rows);
    weft_write_line(w, "    *get_cell_address(tile%d, column, j, c) = sums[c][j];", m);
    weft_write_line(w, "}");
}

void weft_write_gpu_blur_pass(weft_writer *w, int m) {
    const weft_tile *tile = &w->tiling.tiles[m];
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const weft_stage *stage = fused->stage;
    weft_write_line(w, "{");
    weft_write_line(w, "float taps[%d];", stage->blur.taps.count);
    weft_write_line(w, "UNROLLED for (int k = 0; k < %d; k++)", stage->blur.taps.count);
    weft_write_line(w, "    taps[k] = %s[k];", weft_get_float_table(w, m).text);
    if (stage->blur.axis == WEFT_Y)
        write_vertical_blur(w, m, tile);
    else
        weft_write_line(w, "BLUR_HORIZONTALLY(tile%d, tile%d, %d, %d, taps, %d)", m,
                        fused->inputs[0], tile->size[WEFT_Y], stage->blur.stencil.shift[WEFT_X],
                        stage->blur.stencil.radius[WEFT_X]);
    weft_write_line(w, "}");
}

// The input is cheap, so it is computed again at each step.
void weft_write_gpu_sliding_window_pass(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const struct weft_sliding_window_stage *window = &fused->stage->sliding_window;
    int input = fused->inputs[0];
    weft_write_line(w, "FOR_EACH_SCAN_STEP(scan, tile%d, %d, %s) {", m, window->axis,
                    weft_get_header_field(w, m, WEFT_HEADER_EXTENT).text);
    weft_write_line(w, "const int2 position = get_scan_position(scan, tile%d, %s);", m,
                    weft_get_header_field(w, m, WEFT_HEADER_SHIFT).text);
    weft_write_line(w, "const int x = int_clamp(position.x, 0, %s - 1);",
                    weft_get_header_field(w, input, WEFT_HEADER_WIDTH).text);
    weft_write_line(w,
                    "const int y = int_clamp(position.y, schedule->rows[%d].begin, "
                    "schedule->rows[%d].end - 1);",
                    input, input);
    w->materialized = 0;
    weft_write_value(w, input);
    weft_write_line(w, "scan.accumulator = accumulate_scan_step(scan, tile%d, %s, %d);", m,
                    weft_get_value_name(input).text, window->op);
    weft_write_line(w, "}");
}
