// The code that reads a source's subsampled planes (upsample.cl under kernels/cpu and gpu), and
// writes the planes of an output (kernels/planes.cl).
#include "codegen/writer.h"
#include "plan/reductions.h"

void weft_write_upsample_value(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const struct weft_upsample_stage *upsample = &fused->stage->upsample;
    weft_access input = weft_get_access(w, fused->inputs[0]);
    // A CPU's vectors begin at even columns, except in a reduction. Saying so removes a branch.
    bool is_x_even = w->plan->schedule == WEFT_SCHEDULE_CPU && !weft_group_get_reduction(w->group);
    weft_code_fragment arguments = weft_format_fragment(
        "open_subsampled_plane(%s, ints + %d, %d, %d, floats + %d), %s, y", input.buffer.text,
        w->offsets[fused->inputs[0]].header, upsample->ratio[WEFT_X], upsample->ratio[WEFT_Y],
        w->offsets[m].numbers, is_x_even ? "x & -2" : "x");
    weft_code_fragment name = weft_get_value_name(m);
    if (upsample->is_jfif)
        weft_write_line(w, "const pixel %s = upsample_jfif(%s, %d);", name.text, arguments.text,
                        upsample->jfif_zero_level);
    else
        weft_write_line(w, "DECLARE_UPSAMPLED(%s, %s, load_%s, %d, %s)", name.text, arguments.text,
                        input.buffer.text, input.pixel_size, w->kernel->bounce_buffer);
}

static const struct weft_output_stage *get_output(const weft_writer *w) {
    return &weft_group_get_result(w->group)->output;
}

static bool is_subsampled(const int step[2]) {
    return step[WEFT_X] > 1 || step[WEFT_Y] > 1;
}

// The pixel to store in a plane, from `value`, which has all the channels of the output.
static weft_code_fragment format_plane_value(const weft_image_layout *layout, int plane_index,
                                             const char *value) {
    int first_channel = 0;
    for (int i = 0; i < plane_index; i++)
        first_channel += weft_order_describe(layout->planes[i].format.order)->channels;
    const weft_plane_layout *plane = &layout->planes[plane_index];
    weft_code_fragment channels = weft_format_fragment(
        "select_channels(%s, %d, %d, %d)", value, weft_image_layout_get_channel_count(layout),
        first_channel, weft_order_describe(plane->format.order)->channels);
    if (!plane->bit_depth)
        return channels;
    return weft_format_fragment("quantize_to_bit_depth(%s, %d, %d)", channels.text,
                                plane->bit_depth, plane->bit_shift);
}

// Stores `value` in either the subsampled planes or the others, at the image's position (x, y).
static void write_plane_stores(weft_writer *w, bool stores_chroma, const char *value, const char *x,
                               const char *y) {
    const weft_image_layout *layout = get_output(w)->layout;
    for (int i = 0; i < layout->plane_count; i++) {
        const int *step = layout->planes[i].step;
        if (is_subsampled(step) != stores_chroma)
            continue;
        weft_access access = weft_get_result_plane_access(w, i);
        const char *buffer = access.buffer.text;
        weft_code_fragment position =
            weft_format_fragment("%s, %s >> %d, %s >> %d, %d", buffer, x, step[WEFT_X] - 1, y,
                                 step[WEFT_Y] - 1, access.pixel_size);
        weft_code_fragment pixel = format_plane_value(layout, i, value);
        if (w->plan->schedule == WEFT_SCHEDULE_GPU)
            weft_write_line(w, "store_%s(get_pixel_address(%s), %s);", buffer, position.text,
                            pixel.text);
        else
            weft_write_line(w, "STORE_VECTOR(store_%s, %s, (columns.end - %s + %d) >> %d, %s)",
                            buffer, position.text, x, step[WEFT_X] - 1, step[WEFT_X] - 1,
                            pixel.text);
    }
}

// Computes the result at x and y, stores its full-size planes, and adds it to `sum`.
static void write_block_pixel(weft_writer *w) {
    weft_code_fragment name = weft_get_value_name(weft_get_result_index(w));
    const int *step = get_output(w)->chroma_step;
    weft_write_value(w, weft_get_result_index(w));
    write_plane_stores(w, false, name.text, "x", "y");
    weft_write_line(w, "sum = add_weighted(sum, %s, 1.0f / %d);", name.text,
                    step[WEFT_X] * step[WEFT_Y]);
}

void weft_write_cpu_planar_store(weft_writer *w) {
    const int *step = get_output(w)->chroma_step;
    weft_write_line(w, "const int top = y;");
    weft_write_line(
        w, "ROLLED for (int left = columns.begin; left < columns.end; left += %d * LANES) {",
        step[WEFT_X]);
    weft_write_line(w, "pixel first_sum = {0}, sum = {0};");
    weft_write_line(
        w, "ROLLED for (int x = left; x < int_min(left + %d * LANES, columns.end); x += LANES) {",
        step[WEFT_X]);
    weft_write_line(w, "sum = (pixel){0};");
    weft_write_line(w, "UNROLLED for (int row = 0; row < %d; row++) {", step[WEFT_Y]);
    weft_write_line(w, "const int y = int_min(top + row, %s - 1);",
                    weft_get_header_field(w, weft_get_result_index(w), WEFT_HEADER_HEIGHT).text);
    write_block_pixel(w);
    weft_write_line(w, "}");
    weft_write_line(w, "if (x == left)");
    weft_write_line(w, "    first_sum = sum;");
    weft_write_line(w, "}");
    if (step[WEFT_X] > 1)
        weft_write_line(w, "sum = add_column_pairs(first_sum, sum, columns.end - left);");
    write_plane_stores(w, true, "sum", "left", "top");
    weft_write_line(w, "}");
}

void weft_write_gpu_planar_tile_store(weft_writer *w) {
    const int *step = get_output(w)->chroma_step;
    int result = weft_get_result_index(w);
    weft_write_line(w, "FOR_EACH_CELL(%d, %d) {", w->tiling.size[WEFT_X] / step[WEFT_X],
                    w->tiling.size[WEFT_Y] / step[WEFT_Y]);
    weft_write_line(w,
                    "const int left = tile_origin.x + column * %d, top = tile_origin.y + row * %d;",
                    step[WEFT_X], step[WEFT_Y]);
    weft_write_line(w, "const int right = %s, bottom = schedule->rows[%d].end;",
                    weft_get_header_field(w, result, WEFT_HEADER_WIDTH).text, result);
    weft_write_line(w, "if (left >= right || top >= bottom)");
    weft_write_line(w, "    break;");
    weft_write_line(w, "pixel sum = {0};");
    weft_write_line(w, "ROLLED for (int i = 0; i < %d; i++) {", step[WEFT_X] * step[WEFT_Y]);
    weft_write_line(
        w,
        "const int x = int_min(left + i %% %d, right - 1), y = int_min(top + i / %d, bottom - 1);",
        step[WEFT_X], step[WEFT_X]);
    write_block_pixel(w);
    weft_write_line(w, "}");
    write_plane_stores(w, true, "sum", "left", "top");
    weft_write_line(w, "}");
}

// Each work-item has one column, so those that share chroma exchange it through local memory.
void weft_write_gpu_planar_block_store(weft_writer *w, int m) {
    const int *step = get_output(w)->chroma_step;
    weft_code_fragment name = weft_get_value_name(weft_get_result_index(w));
    weft_write_line(w, "if (x < right) {");
    weft_write_line(w, "UNROLLED for (int row = 0; row < %d; row++) {", WEFT_GPU_ROW_BLOCK);
    weft_write_gpu_block_value(w, m);
    weft_write_line(w, "if (y == top + row) {");
    write_plane_stores(w, false, name.text, "x", "y");
    weft_write_line(w, "}");
    weft_write_line(w, "CHROMA_AT(x - left, row) = (float2)(%s.g, %s.b);", name.text, name.text);
    weft_write_line(w, "}");
    weft_write_line(w, "}");
    if (!is_subsampled(step))
        return;
    weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
    weft_write_line(w, "for (int y = top; y < top + %d; y += %d) {", WEFT_GPU_ROW_BLOCK,
                    step[WEFT_Y]);
    weft_write_line(w, "if (x == int_min(x | %d, right - 1) && y >= first_row && y < end_row) {",
                    step[WEFT_X] - 1);
    weft_write_line(w,
                    "const pixel mean = AVERAGE_CHROMA((x & -%d) - left, x - left, y - top, "
                    "int_min(y + %d, end_row - 1) - top);",
                    step[WEFT_X], step[WEFT_Y] - 1);
    write_plane_stores(w, true, "mean", "x", "y");
    weft_write_line(w, "}");
    weft_write_line(w, "}");
    weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
}
