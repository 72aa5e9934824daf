// Where a kernel's result is an input's own pixels, a CPU copies their bytes without decoding them.
#include "codegen/writer.h"

// Whether stage `m` is loaded from a buffer in the result's format.
static bool is_copyable(const weft_writer *w, int m) {
    const weft_storage *storage = w->plan->storage;
    return weft_get_fused_stage(w, m)->buffer >= 0 &&
           weft_pixel_format_equal(storage[weft_get_fused_stage(w, m)->stage->index].format,
                                   storage[weft_group_get_result(w->group)->index].format);
}

static bool is_row_remap(const weft_fused_stage *fused) {
    return weft_fused_stage_is(fused, WEFT_STAGE_REMAP) && !fused->stage->remap.transposed;
}

// A call of `function`, which takes remap `m`'s runs and its index of a row.
static weft_code_fragment format_run_length(const weft_writer *w, const char *function, int m) {
    return weft_format_fragment("%s(%s, %s[y], x, columns.end)", function,
                                weft_get_index_table(w, m, 2).text,
                                weft_get_index_table(w, m, WEFT_Y).text);
}

// Copies `count` pixels of stage `m`, which begin at `position` in it.
static void write_copy(weft_writer *w, weft_code_fragment count, int m,
                       weft_code_fragment position) {
    weft_access input = weft_get_access(w, m);
    weft_write_line(w, "const int copied = %s;", count.text);
    weft_write_line(w, "if (copied) {");
    weft_write_line(w,
                    "copy_vectors(get_pixel_address(out, x, y, %d), get_pixel_address(%s, %s, %d), "
                    "copied * %d);",
                    input.pixel_size, input.buffer.text, position.text, input.pixel_size,
                    input.pixel_size);
    weft_write_line(w, "x += copied - LANES;");
    weft_write_line(w, "continue;");
    weft_write_line(w, "}");
}

static void write_gather(weft_writer *w, int m) {
    weft_access input = weft_get_access(w, weft_get_fused_stage(w, m)->inputs[0]);
    weft_write_line(w, "if (try_gather_pixels(out, %s, x, y, columns.end, %s, %s, %s[y], %d))",
                    input.buffer.text, weft_get_index_table(w, m, WEFT_X).text,
                    weft_get_index_table(w, m, 2).text, weft_get_index_table(w, m, WEFT_Y).text,
                    input.pixel_size);
    weft_write_line(w, "    continue;");
}

static void write_fill(weft_writer *w, int m) {
    int size = weft_get_access(w, weft_get_result_index(w)).pixel_size;
    weft_write_line(w, "const int filled = %s;",
                    format_run_length(w, "count_background_pixels", m).text);
    weft_write_line(w, "if (filled) {");
    weft_write_line(w, "const pixel color = select_background((pixel){0}, -1, floats + %d);",
                    w->offsets[m].numbers);
    weft_write_line(w, "ROLLED for (int i = 0; i < filled; i += LANES)");
    weft_write_line(
        w, "    store_out(get_pixel_address(out, x + i, y, %d), convert_channel_count(color, %d));",
        size, weft_get_fused_stage(w, m)->stage->channels);
    weft_write_line(w, "x += filled - LANES;");
    weft_write_line(w, "continue;");
    weft_write_line(w, "}");
}

void weft_write_cpu_copy(weft_writer *w) {
    int m = weft_get_result_index(w);
    if (weft_fused_stage_is(weft_get_fused_stage(w, m), WEFT_STAGE_OUTPUT))
        m = weft_get_fused_stage(w, m)->inputs[0];
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    if (is_row_remap(fused) && fused->stage->remap.has_background)
        write_fill(w, m);
    if (is_copyable(w, m)) {
        write_copy(w, weft_format_fragment("(columns.end - x) & -LANES"), m,
                   weft_format_fragment("x, y"));
    } else if (is_row_remap(fused) && is_copyable(w, fused->inputs[0])) {
        write_copy(w, format_run_length(w, "count_contiguous_pixels", m), fused->inputs[0],
                   weft_format_fragment("%s[x], %s[y]", weft_get_index_table(w, m, WEFT_X).text,
                                        weft_get_index_table(w, m, WEFT_Y).text));
        if (!fused->stage->remap.has_background)
            write_gather(w, m);
    } else if (fused->buffer < 0 && weft_stage_get_function(fused->stage)->overlays &&
               is_copyable(w, fused->inputs[0])) {
        const weft_fused_stage *top = weft_get_fused_stage(w, fused->inputs[1]);
        const struct weft_remap_stage *remap = &top->stage->remap;
        if (is_row_remap(top) && remap->has_background && weft_stage_has_alpha(top->stage) &&
            remap->background[3] == 0)
            write_copy(w, format_run_length(w, "count_background_pixels", fused->inputs[1]),
                       fused->inputs[0], weft_format_fragment("x, y"));
    }
}
