// Constants of stages that the host and the kernels share.
#pragma once

enum {
    WEFT_LANES = 16,               // pixels in a CPU's vector; tables are padded to a multiple
    WEFT_MAX_FUSED_STAGES = 48,    // in one kernel
    WEFT_MAX_BLUR_RADIUS = 16,     // wider blurs are resample stages
    WEFT_CPU_ROW_BLOCK = 2,        // rows that a vertical resampling computes from the same input
    WEFT_GPU_ROW_BLOCK = 4,        // the same on a GPU, where they are the elements of a float4
    WEFT_CPU_BLUR_ROWS = 8,        // rows that one pass of a vertical blur computes
    WEFT_CPU_CORRELATION_ROWS = 4, // the same for a linear window
    WEFT_SCRATCH_HEADER_SIZE = 64, // bytes before the work-groups' scratch, for a shared counter
};

// The ints that begin each stage's arguments.
enum {
    WEFT_HEADER_WIDTH,
    WEFT_HEADER_HEIGHT,
    WEFT_HEADER_EXTENT, // a radius, or a resampling's tap count
    WEFT_HEADER_SHIFT,
    WEFT_HEADER_BLOCK_ROWS,
    WEFT_HEADER_LENGTH,
};

// The elements of the long4 that follows each buffer argument, all in bytes.
enum { WEFT_BUFFER_ORIGIN, WEFT_BUFFER_STRIDE, WEFT_BUFFER_SIZE };

// The type of one vector of a remap's indices. For a contiguous run it is also the step.
enum { WEFT_RUN_DESCENDING = -1, WEFT_RUN_NONE, WEFT_RUN_ASCENDING, WEFT_RUN_BACKGROUND };

typedef enum weft_reduce_op { WEFT_REDUCE_MEAN, WEFT_REDUCE_MIN, WEFT_REDUCE_MAX } weft_reduce_op;

// The positions from `begin` up to, but excluding, `end`.
typedef struct weft_span {
    int begin, end;
} weft_span;
