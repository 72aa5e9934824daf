// The kernel around a tile kernel's function: it takes one tile after another, and calls the
// function for each.
#include "codegen/writer.h"

enum { INPUT_STAGE, TILE_KERNEL_STAGE }; // indices in the group

static void write_includes(weft_writer *w) {
    weft_access input = weft_get_access(w, INPUT_STAGE);
    weft_write_line(w, "#define SAMPLE %s", input.sample_type);
    weft_write_line(w, "#define SAMPLE_SIZE %d", input.pixel_size / input.sample_count);
    weft_write_line(w, "#define CHANNELS %d",
                    weft_get_fused_stage(w, INPUT_STAGE)->stage->channels);
    weft_write_line(w, "#define INPUT_PIXEL_SIZE %d", input.pixel_size);
    weft_write_line(w, "#define OUTPUT_PIXEL_SIZE %d",
                    weft_get_access(w, weft_get_result_index(w)).pixel_size);
    weft_include_schedule_file(w, "tile_kernel.cl");
}

static void write_body(weft_writer *w) {
    const weft_stage *stage = weft_get_fused_stage(w, TILE_KERNEL_STAGE)->stage;
    weft_write_line(w, "DECLARE_LOCAL_MEMORY(local_memory);");
    weft_write_line(
        w, "FOR_EACH_TILE(index, ((global const weft_tile_schedule *)schedule_table)->tile_count, "
           "scratch) {");
    weft_string_buffer_printf(
        w->source,
        "        %s(open_tile_task(index, in0, ints + %d, out, ints + %d, schedule_table, "
        "scratch, local_memory, launch_index)",
        stage->tile_kernel.function.name, w->offsets[INPUT_STAGE].header,
        w->offsets[TILE_KERNEL_STAGE].header);
    weft_write_function_arguments(w, TILE_KERNEL_STAGE);
    weft_string_buffer_append_string(w->source, ");\n");
    weft_write_line(w, "}");
}

const weft_kernel_emitter weft_tile_kernel_emitter = {
    .entry = "weft_tile_kernel",
    .extra_parameters = ", global uchar *scratch, int launch_index",
    .write_includes = write_includes,
    .write_body = write_body,
};
