#include "codegen/codegen.h"

#include "base/error.h"
#include "codegen/writer.h"
#include "plan/reductions.h"
#include "plan/tile_kernels.h"

static const weft_kernel_emitter *select_emitter(const weft_plan *plan,
                                                 const weft_fusion_group *group) {
    if (weft_group_get_tile_kernel(group))
        return &weft_tile_kernel_emitter;
    if (weft_group_get_reduction(group))
        return &weft_reduction_emitter;
    return plan->schedule == WEFT_SCHEDULE_CPU ? &weft_cpu_emitter : &weft_gpu_emitter;
}

static void write_library(weft_writer *w) {
    if (w->plan->schedule == WEFT_SCHEDULE_GPU)
        weft_write_line(w, "#define WEFT_WORK_GROUP_SIZE %d", w->work_group_size);
    weft_include_file(w, "stage_constants.h");
    weft_include_schedule_file(w, "lanes.cl");
    weft_include_file(w, "pixel.cl");
    weft_include_file(w, "buffer.cl");
    weft_include_schedule_file(w, "samples.cl");
    weft_write_access_functions(w);
    w->kernel->write_includes(w);
    for (int m = 0; m < w->group->stage_count; m++)
        weft_include_function(w, m);
}

static void write_kernel(weft_writer *w) {
    int plane_count = weft_stage_get_plane_count(weft_group_get_result(w->group));
    weft_write_line(w, "kernel void %s(", w->kernel->entry);
    for (int i = 0; i < w->group->buffer_count; i++)
        weft_write_line(w, "    global const uchar *restrict in%d_data, long4 in%d_layout,", i, i);
    for (int i = 0; i < plane_count; i++) {
        weft_code_fragment name = weft_get_result_plane_access(w, i).buffer;
        weft_write_line(w, "    global uchar *restrict %s_data, long4 %s_layout,", name.text,
                        name.text);
    }
    weft_write_line(w, "    global const int *restrict ints, global const float *restrict floats,");
    weft_write_line(w, "    global const int *restrict schedule_table%s) {",
                    w->kernel->extra_parameters);
    for (int i = 0; i < w->group->buffer_count; i++)
        weft_write_line(w, "const buffer in%d = open_buffer(in%d_data, in%d_layout);", i, i, i);
    for (int i = 0; i < plane_count; i++) {
        weft_code_fragment name = weft_get_result_plane_access(w, i).buffer;
        weft_write_line(w, "const buffer %s = open_buffer(%s_data, %s_layout);", name.text,
                        name.text, name.text);
    }
    w->kernel->write_body(w);
    weft_write_line(w, "}");
}

weft_status weft_generate_kernel(const weft_plan *plan, const weft_fusion_group *group,
                                 int work_group_size, weft_kernel_code *code, weft_error *error) {
    weft_writer w = {.plan = plan,
                     .group = group,
                     .kernel = select_emitter(plan, group),
                     .work_group_size = work_group_size,
                     .source = &code->source};
    *code = (weft_kernel_code){.entry = w.kernel->entry};
    weft_group_format_label(group, code->label, sizeof code->label);
    weft_write_argument_table(&w, &code->table);
    write_library(&w);
    write_kernel(&w);
    bool failed = w.included.failed || code->source.failed || code->table.failed;
    weft_string_buffer_free(&w.included);
    return failed ? weft_fail_memory(error) : WEFT_OK;
}

void weft_kernel_code_free(weft_kernel_code *code) {
    weft_string_buffer_free(&code->source);
    weft_string_buffer_free(&code->table);
}
