// What the code generator's files share. Generated code always calls the current position x and y.
// The parameter `m` is always the index of a stage within the fusion group.
#pragma once

#include "plan/fusion_group.h"
#include "plan/gpu_schedule.h"

typedef struct weft_writer weft_writer;

// Short text, returned by value so that it can be an argument of weft_write_line.
typedef struct weft_code_fragment {
    char text[512];
} weft_code_fragment;

// Where a stage's weft_stage_arguments are in the table. Those that it does not have are 0.
typedef struct weft_argument_offsets {
    int header;  // as in kernels/stage_constants.h
    int numbers; // the first of them
    int table;   // this and the following hold the offset of an array
    int index_tables[3];
    int permutation_blocks; // for the result of a byte permutation
} weft_argument_offsets;

// The outer structure of one type of kernel.
typedef struct weft_kernel_emitter {
    const char *entry;
    const char *extra_parameters; // after the ones that every kernel has
    const char *bounce_buffer;    // on a CPU, an expression for WEFT_BOUNCE_SIZE bytes of scratch
    void (*write_includes)(weft_writer *w);
    void (*write_body)(weft_writer *w);
    // Declares the value of a stage that is loaded from a buffer.
    void (*write_load)(weft_writer *w, int m);
} weft_kernel_emitter;

extern const weft_kernel_emitter weft_cpu_emitter, weft_gpu_emitter, weft_tile_kernel_emitter,
    weft_reduction_emitter;

// The code for one kind of stage on one schedule.
typedef struct weft_stage_emitter {
    // Declares `const pixel NAME`, its value at x and y.
    void (*write_value)(weft_writer *w, int m);
    // Fills its ring or tile, if its traits say that it needs a pass of its own.
    void (*write_pass)(weft_writer *w, int m);
    const char *file; // under kernels/, which that code needs
} weft_stage_emitter;

struct weft_writer {
    const weft_plan *plan;
    const weft_fusion_group *group;
    const weft_kernel_emitter *kernel;
    int work_group_size;
    weft_string_buffer *source;
    int indent_level;
    weft_string_buffer included; // the files and texts so far, each followed by a NUL
    weft_argument_offsets offsets[WEFT_MAX_FUSED_STAGES];
    weft_tiling tiling; // of a GPU kernel that has tiles
    // Bit sets of stages, for the scope being written:
    uint64_t declared;     // whose values it has
    uint64_t materialized; // that it reads from their rings or tiles
};

// --- writer.c

weft_code_fragment weft_format_fragment(const char *format, ...) WEFT_PRINTF(1);

// Writes an indented line. One that ends in "{" opens a level, and one that begins with "}" closes
// it.
void weft_write_line(weft_writer *w, const char *format, ...) WEFT_PRINTF(2);

// Writes a file of kernels/, after the ones that it includes, unless it is there already. One
// that kernels/ itself lacks is the schedule's own. Both accept nullptr.
void weft_include_file(weft_writer *w, const char *file);
void weft_include_text(weft_writer *w, const char *text);

// Writes a file of kernels/cpu or kernels/gpu, whichever is the schedule's.
void weft_include_schedule_file(weft_writer *w, const char *file);

// Writes the source of stage `m`'s function, if the kernel computes it.
void weft_include_function(weft_writer *w, int m);

static inline const weft_fused_stage *weft_get_fused_stage(const weft_writer *w, int m) {
    return &w->group->stages[m];
}

static inline int weft_get_result_index(const weft_writer *w) {
    return weft_group_get_result_index(w->group);
}

static inline weft_code_fragment weft_get_value_name(int m) {
    return weft_format_fragment("value%d", m);
}

// --- emitters.c

const weft_stage_emitter *weft_get_stage_emitter(const weft_writer *w, int m);

// Writes the files that the emitters of the computed stages need.
void weft_include_stage_files(weft_writer *w);

// --- argument_table.c

// Lays out every stage's arguments, and writes them to `table`.
void weft_write_argument_table(weft_writer *w, weft_string_buffer *table);

// Expressions for one of the WEFT_HEADER_ fields, and for pointers to the arrays.
weft_code_fragment weft_get_header_field(const weft_writer *w, int m, int field);
weft_code_fragment weft_get_float_table(const weft_writer *w, int m);
weft_code_fragment weft_get_index_table(const weft_writer *w, int m, int index);

// The constants and numbers of stage `m`'s function, each after a comma.
void weft_write_function_arguments(weft_writer *w, int m);

// --- access.c

// How the pixels in a buffer are reached.
typedef struct weft_access {
    weft_code_fragment buffer; // "inN", "out" or "outN", which also ends its functions' names
    weft_pixel_format format;
    const char *sample_type;
    int sample_count; // in a pixel
    int pixel_size;   // in bytes
} weft_access;

// For a stage that is loaded, or is the result.
weft_access weft_get_access(const weft_writer *w, int m);
weft_access weft_get_result_plane_access(const weft_writer *w, int plane_index);

// Writes load_inN(at), with decode_inN(planes) for unpacked types, and store_out(at, pixel) for
// each plane of the result.
void weft_write_access_functions(weft_writer *w);

// --- values.c

// Starts a scope for the pass of stage `m`, in which every other materialized stage is read.
void weft_begin_pass(weft_writer *w, int m);

// Declares `const pixel NAME`, stage `m`'s value at x and y, and whatever that takes.
void weft_write_value(weft_writer *w, int m);

// The emitters that are the same on both schedules.
void weft_write_output_value(weft_writer *w, int m);
void weft_write_point_value(weft_writer *w, int m);
void weft_write_window_value(weft_writer *w, int m);
void weft_write_warp_value(weft_writer *w, int m);

// --- planes.c

void weft_write_upsample_value(weft_writer *w, int m);

// The stores of a planar output: on a CPU, the rows from y on that share a row of chroma; on a GPU,
// a work-group's tile, or the block of rows of the resample stage `m` at column x.
void weft_write_cpu_planar_store(weft_writer *w);
void weft_write_gpu_planar_tile_store(weft_writer *w);
void weft_write_gpu_planar_block_store(weft_writer *w, int m);

// --- cpu_stages.c, gpu_stages.c

void weft_write_cpu_remap_value(weft_writer *w, int m);
void weft_write_cpu_transpose_pass(weft_writer *w, int m);
void weft_write_cpu_correlation_pass(weft_writer *w, int m);
void weft_write_cpu_blur_pass(weft_writer *w, int m);
void weft_write_cpu_resample_pass(weft_writer *w, int m);
void weft_write_cpu_sliding_window_pass(weft_writer *w, int m);

void weft_write_gpu_remap_value(weft_writer *w, int m);
void weft_write_gpu_blur_pass(weft_writer *w, int m);
void weft_write_gpu_sliding_window_pass(weft_writer *w, int m);

// --- cpu_copies.c

// In the loop that stores a row, copies whatever needs no computing, and continues after it.
void weft_write_cpu_copy(weft_writer *w);

// --- cpu_byte_permutation.c

// Computes the lookup tables, before the first tile.
void weft_write_cpu_permutation_tables(weft_writer *w);

// Computes the start of row y, and sets x to where that ends.
void weft_write_cpu_permutation(weft_writer *w);

// --- gpu_resample.c, for a kernel whose last resample stage is `m`

void weft_include_gpu_resampling(weft_writer *w, int m);
void weft_write_gpu_resampling(weft_writer *w, int m);

// Declares y, and the result's value in row `row` of the block at column x.
void weft_write_gpu_block_value(weft_writer *w, int m);
