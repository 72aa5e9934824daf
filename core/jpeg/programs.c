#include "jpeg/programs.h"

#include "../kernels/jpeg/decoding.h"
#include "../kernels/jpeg/encoding.h"
#include "base/embedded.h"
#include "base/error.h"

#include <stdio.h>

enum { MAX_FILES = 10 };

typedef struct program_description {
    const char *entry;
    int gpu_group_size;
    // Under kernels/jpeg, after the common ones: for the CPU schedule, and for the GPU schedule.
    const char *files[2][MAX_FILES];
} program_description;

#define TRANSFORM_FILES                                                                            \
    "decoding.h", "dct.cl", "full_blocks.cl", "reduced_blocks.cl", "clipping.cl", "transform.cl"

static const program_description descriptions[WEFT_JPEG_PROGRAM_COUNT] = {
    [WEFT_JPEG_DECODE] = {"jpeg_decode",
                          JPEG_GROUP_SIZE,
                          {{TRANSFORM_FILES, "symbol.cl", "decode_cpu.cl"},
                           {"decoding.h", "symbol.cl", "decode_gpu.cl"}}},
    [WEFT_JPEG_TRANSFORM] = {"jpeg_transform",
                             JPEG_GROUP_SIZE,
                             {{TRANSFORM_FILES, "transform_kernel.cl"},
                              {TRANSFORM_FILES, "transform_kernel.cl"}}},
    [WEFT_JPEG_ENCODE] =
        {"jpeg_encode",
         JPEG_ENCODE_GROUP_SIZE,
         {{"encoding.h", "dct.cl", "bit_writer_cpu.cl", "encode_block.cl", "encode_cpu.cl"},
          {"encoding.h", "dct.cl", "bit_writer_gpu.cl", "encode_block.cl", "encode_gpu.cl"}}},
};

bool weft_jpeg_is_device_supported(const weft_device *device) {
    return !device->gpu_schedule || device->max_group_size >= JPEG_ENCODE_GROUP_SIZE;
}

int weft_jpeg_get_group_size(const weft_device *device, weft_jpeg_program program) {
    return device->gpu_schedule ? descriptions[program].gpu_group_size : 1;
}

static void append_file(weft_string_buffer *source, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "jpeg/%s", name);
    weft_string_buffer_printf(source, "#line 1 \"%s\"\n%s", path,
                              weft_embedded_get_text(weft_embedded_kernels, path));
}

static weft_status create_kernel(weft_jpeg_programs *programs, weft_jpeg_program program,
                                 weft_error *error) {
    const program_description *description = &descriptions[program];
    weft_string_buffer source = {};
    append_file(&source, "vectors.cl");
    append_file(&source, "mcu.h");
    for (const char *const *file = description->files[programs->device->gpu_schedule]; *file;
         file++)
        append_file(&source, *file);
    weft_status status =
        source.failed ? weft_fail_memory(error)
                      : weft_kernel_create(programs->device, source.data, description->entry,
                                           description->entry, &programs->kernels[program], error);
    weft_string_buffer_free(&source);
    return status;
}

weft_status weft_jpeg_launch(weft_jpeg_programs *programs, weft_jpeg_program program,
                             int group_count, const weft_argument *arguments, int argument_count,
                             weft_error *error) {
    if (!programs->kernels[program])
        WEFT_TRY(create_kernel(programs, program, error));
    const weft_launch launch = {
        .arguments = arguments,
        .argument_count = argument_count,
        .groups = {group_count, 1},
        .group_size = {weft_jpeg_get_group_size(programs->device, program), 1},
    };
    return weft_queue_launch(programs->queue, programs->kernels[program], &launch, error);
}

void weft_jpeg_programs_free(weft_jpeg_programs *programs) {
    for (int i = 0; i < WEFT_JPEG_PROGRAM_COUNT; i++) {
        weft_kernel_destroy(programs->kernels[i]);
        programs->kernels[i] = nullptr;
    }
}
