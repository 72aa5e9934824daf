// The code generators for each kind of stage, on each schedule. Kinds that are absent are only
// loaded, or have a weft_kernel_emitter of their own.
#include "codegen/writer.h"

static const struct {
    weft_stage_emitter cpu, gpu;
} emitters_by_kind[WEFT_STAGE_KIND_COUNT] = {
    [WEFT_STAGE_OUTPUT] = {.cpu = {.write_value = weft_write_output_value},
                           .gpu = {.write_value = weft_write_output_value}},
    [WEFT_STAGE_UPSAMPLE] = {.cpu = {weft_write_upsample_value, .file = "cpu/upsample.cl"},
                             .gpu = {weft_write_upsample_value, .file = "gpu/upsample.cl"}},
    [WEFT_STAGE_POINT] = {.cpu = {.write_value = weft_write_point_value},
                          .gpu = {.write_value = weft_write_point_value}},
    [WEFT_STAGE_WINDOW] = {.cpu = {weft_write_window_value, weft_write_cpu_correlation_pass,
                                   "cpu/correlate.cl"},
                           .gpu = {.write_value = weft_write_window_value}},
    [WEFT_STAGE_BLUR] = {.cpu = {.write_pass = weft_write_cpu_blur_pass, "cpu/blur.cl"},
                         .gpu = {.write_pass = weft_write_gpu_blur_pass, "gpu/blur.cl"}},
    // On a GPU, it is the outer structure of its kernel (gpu_resample.c).
    [WEFT_STAGE_RESAMPLE] = {.cpu = {.write_pass = weft_write_cpu_resample_pass,
                                     "cpu/resample.cl"}},
    [WEFT_STAGE_SLIDING_WINDOW] = {.cpu = {.write_pass = weft_write_cpu_sliding_window_pass,
                                           "cpu/sliding_window.cl"},
                                   .gpu = {.write_pass = weft_write_gpu_sliding_window_pass,
                                           "gpu/sliding_window.cl"}},
    [WEFT_STAGE_REMAP] = {.cpu = {weft_write_cpu_remap_value, weft_write_cpu_transpose_pass,
                                  "cpu/remap.cl"},
                          .gpu = {.write_value = weft_write_gpu_remap_value}},
    [WEFT_STAGE_WARP] = {.cpu = {.write_value = weft_write_warp_value},
                         .gpu = {.write_value = weft_write_warp_value}},
};

const weft_stage_emitter *weft_get_stage_emitter(const weft_writer *w, int m) {
    weft_stage_kind kind = weft_get_fused_stage(w, m)->stage->kind;
    return w->plan->schedule == WEFT_SCHEDULE_CPU ? &emitters_by_kind[kind].cpu
                                                  : &emitters_by_kind[kind].gpu;
}

void weft_include_stage_files(weft_writer *w) {
    for (int m = 0; m < w->group->stage_count; m++)
        if (weft_get_fused_stage(w, m)->buffer < 0)
            weft_include_file(w, weft_get_stage_emitter(w, m)->file);
}
