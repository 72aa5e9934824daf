// The operations that differ by a stage's kind. Each kind's table is in the file that creates such
// stages; codegen/emitters.c has the corresponding table of code generators.
#pragma once

#include "base/string_buffer.h"
#include "plan/stage.h"

#include <weft/context.h>

// How a stage reaches its inputs within a kernel. An input is materialized if a pass of its own
// leaves it in a ring of rows (CPU) or a tile of local memory (GPU).
typedef enum weft_input_access : uint8_t {
    WEFT_ACCESS_INLINE,                 // as an expression, at the stage's own position
    WEFT_ACCESS_INLINE_IF_CHEAP,        // inline if the input is cheap, and else materialized
    WEFT_ACCESS_RECOMPUTED,             // inline at many positions, so the input must be cheap
    WEFT_ACCESS_MATERIALIZED,           // from the input's ring or tile
    WEFT_ACCESS_DIRECT_OR_MATERIALIZED, // direct, if the input is in a buffer anyway
    WEFT_ACCESS_DIRECT,                 // from the input's buffer, at positions of its own
    WEFT_ACCESS_BUFFER_WINDOW,          // from the input's buffer, within its stencil
} weft_input_access;

typedef struct weft_fusion_traits {
    weft_input_access input_access;
    bool has_buffer;     // its pixels are in a buffer without any kernel's work
    bool ends_kernel;    // it is always stored
    bool is_cheap;       // it may be computed again wherever it is used
    bool needs_own_pass; // its code works on whole blocks, and so cannot be an expression
    // For the CPU schedule:
    int block_rows;        // rows that its pass computes at once; 0 means 1
    bool is_block_aligned; // blocks begin at multiples of `block_rows`
    bool needs_transpose_buffer;
} weft_fusion_traits;

// What a kernel reads at run time to compute a stage, besides its size.
typedef struct weft_stage_arguments {
    int extent, shift, block_rows; // as in kernels/stage_constants.h
    weft_floats numbers;           // their count is compiled in
    weft_floats table;
    weft_ints index_tables[3];
} weft_stage_arguments;

// Only `get_fusion_traits` and `describe` are required.
typedef struct weft_stage_ops {
    weft_fusion_traits (*get_fusion_traits)(const weft_stage *stage, weft_schedule schedule);
    // Appends a few words for `weft explain`.
    void (*describe)(const weft_stage *stage, weft_string_buffer *text);
    const weft_function *(*get_function)(const weft_stage *stage);
    weft_stencil (*get_stencil)(const weft_stage *stage);
    // The default follows from the stencil.
    weft_span (*get_input_span)(const weft_stage *stage, weft_axis axis, weft_span span);
    // The default has the function's numbers and table, and the stencil's horizontal extent.
    weft_stage_arguments (*get_arguments)(const weft_stage *stage);
    // Bytes of device memory that the stage keeps from band to band, in place of an image.
    size_t (*get_state_size)(const weft_stage *stage);
} weft_stage_ops;

extern const weft_stage_ops weft_source_ops, weft_image_ops, weft_output_ops, weft_upsample_ops,
    weft_point_ops, weft_window_ops, weft_blur_ops, weft_resample_ops, weft_sliding_window_ops,
    weft_tile_kernel_ops, weft_reduce_ops, weft_view_ops, weft_remap_ops, weft_warp_ops,
    weft_external_kernel_ops;

weft_fusion_traits weft_stage_get_fusion_traits(const weft_stage *stage, weft_schedule schedule);
void weft_stage_describe(const weft_stage *stage, weft_string_buffer *text);

// A zeroed function, if the stage has none.
const weft_function *weft_stage_get_function(const weft_stage *stage);

// Zeroed, if the stage has none.
weft_stencil weft_stage_get_stencil(const weft_stage *stage);

// The positions along `axis` that a stage reads of its inputs to compute `span`. They may lie
// outside the input, whose edge is repeated there.
weft_span weft_stage_get_input_span(const weft_stage *stage, weft_axis axis, weft_span span);

// The input positions that a remap's `indices` within `span` select.
weft_span weft_remap_get_index_span(const weft_ints *indices, weft_span span);

weft_stage_arguments weft_stage_get_arguments(const weft_stage *stage);
size_t weft_stage_get_state_size(const weft_stage *stage);

static inline const char *weft_axis_get_adverb(weft_axis axis) {
    return axis == WEFT_X ? "horizontally" : "vertically";
}
