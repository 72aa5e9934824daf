// The kernel of a reduce stage: it clears, counts or tabulates, as its phase says. The other
// stages are loads and point functions, which give the pixels to count.
#include "codegen/writer.h"

static void write_load(weft_writer *w, int m) {
    weft_access access = weft_get_access(w, m);
    weft_write_line(w, "const pixel %s = load_%s(get_count_load_address(%s, x, y, %d, state));",
                    weft_get_value_name(m).text, access.buffer.text, access.buffer.text,
                    access.pixel_size);
}

static void write_counted_pixel(weft_writer *w, int counted) {
    weft_write_line(w, "INLINE pixel compute_counted_pixel(reduction_state state, int x, int y) {");
    weft_write_line(w, "global const int *ints = state.ints;");
    weft_write_line(w, "global const float *floats = state.floats;");
    for (int i = 0; i < w->group->buffer_count; i++)
        weft_write_line(w, "const buffer in%d = state.in[%d];", i, i);
    weft_write_value(w, counted);
    weft_write_line(w, "return %s;", weft_get_value_name(counted).text);
    weft_write_line(w, "}\n");
}

static void write_includes(weft_writer *w) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, weft_get_result_index(w));
    const weft_reduction *reduction = &fused->stage->reduction;
    weft_include_stage_files(w);
    for (int m = 0; m < weft_get_result_index(w); m++) // before any macro can touch a user's names
        weft_include_function(w, m);
    weft_write_line(w, "#define INPUT_COUNT %d", w->group->buffer_count);
    weft_write_line(w, "#define CHANNELS %d", fused->stage->inputs[0]->channels);
    weft_write_line(w, "#define LEVEL_COUNT %d", reduction->level_count);
    weft_write_line(w, "#define HISTOGRAM_COUNT %d", reduction->histogram_count);
    weft_write_line(w, "#define COUNTS_LUMINANCE %d", reduction->luminance);
    if (w->plan->schedule == WEFT_SCHEDULE_GPU) // each takes 8 bytes of local memory
        weft_write_line(w, "#define MAX_SLOTS %d",
                        w->plan->local_memory_size < WEFT_DEFAULT_LOCAL_MEMORY_SIZE ? 1024 : 2048);
    weft_include_schedule_file(w, "reduce.cl");
    write_counted_pixel(w, fused->inputs[0]);
}

static void write_body(weft_writer *w) {
    int m = weft_get_result_index(w);
    weft_write_line(w, "DECLARE_LOCAL_MEMORY(local_memory);");
    weft_write_line(
        w,
        "reduction_state state = open_reduction(out, ints, floats, %d, schedule_table, scratch);",
        w->offsets[m].header);
    for (int i = 0; i < w->group->buffer_count; i++)
        weft_write_line(w, "state.in[%d] = in%d;", i, i);
    weft_write_line(w, "if (phase == WEFT_PHASE_CLEAR)");
    weft_write_line(w, "    clear_counts(open_histogram(state, local_memory));");
    weft_write_line(w, "else if (phase == WEFT_PHASE_COUNT)");
    weft_write_line(w, "    count_rows(state, local_memory);");
    weft_write_line(w, "else");
    weft_string_buffer_printf(w->source, "        %s(open_histogram(state, local_memory)",
                              weft_get_fused_stage(w, m)->stage->reduction.function.name);
    weft_write_function_arguments(w, m);
    weft_string_buffer_append_string(w->source, ");\n");
}

const weft_kernel_emitter weft_reduction_emitter = {
    .entry = "weft_reduction_kernel",
    .extra_parameters = ", global uchar *scratch, int phase",
    .bounce_buffer = "state.scratch",
    .write_includes = write_includes,
    .write_body = write_body,
    .write_load = write_load,
};
