// The GPU schedule: a work-group fills the tiles of its materialized stages in turn, and then the
// result's.
#include "codegen/writer.h"

static void write_includes(weft_writer *w) {
    int resample = weft_group_find_last_resample(w->group);
    weft_include_file(w, "gpu_schedule.h");
    if (resample >= 0)
        weft_include_gpu_resampling(w, resample);
    weft_include_file(w, "gpu/tiles.cl");
    if (weft_stage_is_planar_output(weft_group_get_result(w->group)))
        weft_include_file(w, "gpu/planar_store.cl");
    weft_include_stage_files(w);
    for (int m = 0; m < w->group->stage_count; m++) {
        const weft_fused_stage *fused = weft_get_fused_stage(w, m);
        if (fused->traits.input_access == WEFT_ACCESS_BUFFER_WINDOW) {
            weft_access input = weft_get_access(w, fused->inputs[0]);
            weft_write_line(w, "#define WINDOW_LOAD load_%s", input.buffer.text);
            weft_write_line(w, "#define WINDOW_PIXEL_SIZE %d", input.pixel_size);
            weft_write_line(w, "#define WINDOW_CHANNELS %d", fused->stage->channels);
            weft_include_file(w, "gpu/buffer_window.cl");
            return;
        }
    }
    weft_include_file(w, "gpu/window.cl");
}

static void write_load(weft_writer *w, int m) {
    weft_access access = weft_get_access(w, m);
    weft_write_line(w, "const pixel %s = load_%s(get_pixel_address(%s, x, y, %d));",
                    weft_get_value_name(m).text, access.buffer.text, access.buffer.text,
                    access.pixel_size);
}

// Whether a window reads this stage's tile, and so its cells outside the image.
static bool is_read_by_window(const weft_writer *w, int m) {
    for (int other = m + 1; other < w->group->stage_count; other++)
        if (weft_fused_stage_is(weft_get_fused_stage(w, other), WEFT_STAGE_WINDOW) &&
            weft_get_fused_stage(w, other)->inputs[0] == m)
            return true;
    return false;
}

static void write_pass(weft_writer *w, int m) {
    const weft_tile *tile = &w->tiling.tiles[m];
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    if (tile->float_count)
        weft_write_line(w, "local float cells%d[%d];", m, tile->float_count);
    weft_write_line(
        w,
        "const tile tile%d = open_tile(cells%d + %d, tile_origin + (int2)(%d, %d), %d, %d, %d, %d, "
        "ints + %d, schedule->rows[%d]);",
        m, tile->float_count ? m : fused->inputs[0], tile->offset, tile->origin[WEFT_X],
        tile->origin[WEFT_Y], tile->size[WEFT_X], tile->size[WEFT_Y], tile->pitch,
        fused->stage->channels, w->offsets[m].header, m);
    if (!fused->traits.needs_own_pass) {
        weft_write_line(w, "FOR_EACH_CELL(%d, %d) {", tile->size[WEFT_X], tile->size[WEFT_Y]);
        weft_write_line(w,
                        "const int x = get_clamped_tile_x(tile%d, column), y = "
                        "get_clamped_tile_y(tile%d, row);",
                        m, m);
        weft_write_value(w, m);
        weft_write_line(w, "write_tile_pixel(tile%d, column, row, %s);", m,
                        weft_get_value_name(m).text);
        weft_write_line(w, "}");
    } else {
        weft_get_stage_emitter(w, m)->write_pass(w, m);
        if (is_read_by_window(w, m)) {
            weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
            weft_write_line(w, "repeat_edges(tile%d);", m);
        }
    }
    weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
}

static void write_tile_store(weft_writer *w) {
    int result = weft_get_result_index(w);
    weft_write_line(w, "FOR_EACH_CELL(%d, %d) {", w->tiling.size[WEFT_X], w->tiling.size[WEFT_Y]);
    weft_write_line(w, "const int x = tile_origin.x + column, y = tile_origin.y + row;");
    weft_write_line(w, "if (x >= %s || y >= schedule->rows[%d].end)",
                    weft_get_header_field(w, result, WEFT_HEADER_WIDTH).text, result);
    weft_write_line(w, "    break;");
    weft_write_value(w, result);
    weft_write_line(w, "store_out(get_pixel_address(out, x, y, %d), %s);",
                    weft_get_access(w, result).pixel_size, weft_get_value_name(result).text);
    weft_write_line(w, "}");
}

static void write_tiled_body(weft_writer *w) {
    int result = weft_get_result_index(w);
    weft_group_compute_tiling(w->plan, w->group, &w->tiling);
    weft_write_line(w,
                    "const int2 tile_origin = (int2)(get_group_id(0) * %d, "
                    "schedule->rows[%d].begin + get_group_id(1) * %d);",
                    w->tiling.size[WEFT_X], result, w->tiling.size[WEFT_Y]);
    for (int m = 0; m <= result; m++)
        if (weft_get_fused_stage(w, m)->is_materialized) {
            weft_begin_pass(w, m);
            write_pass(w, m);
        }
    weft_begin_pass(w, result + 1);
    if (weft_stage_is_planar_output(weft_group_get_result(w->group)))
        weft_write_gpu_planar_tile_store(w);
    else
        write_tile_store(w);
}

static void write_body(weft_writer *w) {
    int resample = weft_group_find_last_resample(w->group);
    weft_write_line(w, "global const weft_gpu_schedule *schedule =");
    weft_write_line(w, "    (global const weft_gpu_schedule *)schedule_table;");
    if (resample < 0)
        write_tiled_body(w);
    else
        weft_write_gpu_resampling(w, resample);
}

const weft_kernel_emitter weft_gpu_emitter = {
    .entry = "weft_fused_kernel",
    .extra_parameters = "",
    .bounce_buffer = "0",
    .write_includes = write_includes,
    .write_body = write_body,
    .write_load = write_load,
};
