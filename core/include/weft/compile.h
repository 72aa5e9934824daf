// Compiling ahead of time, so that a later run finds its programs in the cache.
#pragma once

#include <weft/codec.h>
#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>

// The images to compile for. With neither formats nor files: rgb8, rgba8 and gray8.
typedef struct weft_precompile_options {
    size_t struct_size;                     // sizeof(weft_precompile_options)
    const weft_pixel_format *pixel_formats; // of those that image files have
    int pixel_format_count;
    const char *const *files; // the paths of sample images
    int file_count;
    weft_file_format format; // of the outputs, if not the pipeline's own
    bool exact;              // as the batch will have it
} weft_precompile_options;

// Runs the pipeline over sample images on each of the context's devices, and drops the results.
// `options` may be NULL.
WEFT_API weft_status weft_compile_pipeline(weft_context *context, const weft_pipeline *pipeline,
                                           const weft_precompile_options *options,
                                           weft_error *error);

typedef struct weft_compile_options {
    size_t struct_size;         // sizeof(weft_compile_options)
    const char *const *defines; // each "NAME" or "NAME=TEXT"
    int define_count;
    const char *const *include_dirs;
    int include_dir_count;
} weft_compile_options;

typedef struct weft_compiled {
    char *log;             // the compiler's warnings; may be empty
    char *kernels;         // their names, separated by semicolons
    unsigned char *binary; // for clCreateProgramWithBinary on this device
    size_t binary_size;
} weft_compiled;

// Builds an OpenCL C file for one of the context's devices, and loads the binary again to validate
// it. The cache gets the program, and each of its kernels that the `kernel` filter could run. No
// kernel is run. `options` may be NULL. On success, free `compiled` with weft_compiled_free.
WEFT_API weft_status weft_compile_file(weft_context *context, int device, const char *path,
                                       const weft_compile_options *options, weft_compiled *compiled,
                                       weft_error *error);
WEFT_API void weft_compiled_free(weft_compiled *compiled);
