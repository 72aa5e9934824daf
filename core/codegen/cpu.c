// The CPU schedule: each worker follows the schedule table, switching between passes over rings of
// rows.
#include "codegen/writer.h"

static void write_includes(weft_writer *w) {
    weft_include_file(w, "cpu/rings.cl");
    if (weft_group_has_byte_permutation(w->group))
        weft_include_file(w, "cpu/byte_permutation.cl");
    if (weft_stage_is_planar_output(weft_group_get_result(w->group)))
        weft_include_file(w, "cpu/planar_store.cl");
    weft_include_stage_files(w);
}

static void write_load(weft_writer *w, int m) {
    weft_access access = weft_get_access(w, m);
    const char *buffer = access.buffer.text;
    weft_write_line(
        w, "const pixel %s = load_%s(get_load_address(%s_reader, x, y, %d, 2 * %s.stride));",
        weft_get_value_name(m).text, buffer, buffer, access.pixel_size, buffer);
}

static void write_pass(weft_writer *w, int m) {
    if (weft_get_fused_stage(w, m)->traits.needs_own_pass) {
        weft_get_stage_emitter(w, m)->write_pass(w, m);
        return;
    }
    weft_write_line(w, "global float *row = get_ring_row(ring%d, y);", m);
    weft_write_line(w, "ROLLED for (int x = ring%d.first; x < ring%d.last; x += LANES) {", m, m);
    weft_write_value(w, m);
    weft_write_line(w, "write_ring_pixel(ring%d, row, x, %s);", m, weft_get_value_name(m).text);
    weft_write_line(w, "}");
    weft_write_line(w, "repeat_edges(ring%d, y, 1);", m);
}

static void write_store(weft_writer *w) {
    int result = weft_get_result_index(w);
    int size = weft_get_access(w, result).pixel_size;
    weft_write_line(w, "int x = columns.begin;");
    if (weft_group_has_byte_permutation(w->group))
        weft_write_cpu_permutation(w);
    weft_write_line(w, "ROLLED for (; x < columns.end; x += LANES) {");
    weft_write_cpu_copy(w);
    weft_write_value(w, result);
    weft_write_line(w, "store_out(get_store_address(&self, out, columns, x, y, %d), %s);", size,
                    weft_get_value_name(result).text);
    weft_write_line(w, "}");
    weft_write_line(w, "finish_row(&self, out, columns, y, %d);", size);
}

static void write_body(weft_writer *w) {
    int count = w->group->stage_count;
    weft_write_line(w, "worker self = start_worker(schedule_table, scratch);");
    for (int i = 0; i < w->group->buffer_count; i++)
        weft_write_line(w, "const reader in%d_reader = open_reader(&self, in%d, %d);", i, i, i);
    if (w->group->permutation.maps_values)
        weft_write_cpu_permutation_tables(w);
    weft_write_line(w, "while (claim_next_tile(&self, %d)) {", count + 1);
    for (int m = 0; m < count; m++)
        if (weft_get_fused_stage(w, m)->is_materialized)
            weft_write_line(w, "const ring ring%d = open_ring(&self, %d, %d, ints + %d);", m, m,
                            weft_get_fused_stage(w, m)->stage->channels, w->offsets[m].header);
    weft_write_line(w, "const weft_span columns = self.spans[%d];", count);
    weft_write_line(w, "for (global const weft_cpu_step *next = self.first_step; next <= "
                       "self.last_step; next++) {");
    weft_write_line(w, "const int y = next->row;");
    for (int m = 0; m <= count; m++) {
        if (m < count && !weft_get_fused_stage(w, m)->is_materialized)
            continue;
        weft_begin_pass(w, m);
        weft_write_line(w, "if (next->pass == %d) {", m);
        if (m < count)
            write_pass(w, m);
        else if (weft_stage_is_planar_output(weft_group_get_result(w->group)))
            weft_write_cpu_planar_store(w);
        else
            write_store(w);
        weft_write_line(w, "}");
    }
    weft_write_line(w, "}");
    weft_write_line(w, "}");
}

const weft_kernel_emitter weft_cpu_emitter = {
    .entry = "weft_fused_kernel",
    .extra_parameters = ", global float *restrict scratch",
    .bounce_buffer = "self.bounce_buffer",
    .write_includes = write_includes,
    .write_body = write_body,
    .write_load = write_load,
};
