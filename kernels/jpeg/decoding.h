// The structs and constants of JPEG decoding that the host and the kernels share. This file is
// both C and OpenCL C. Terms follow ITU-T T.81.
#pragma once

#ifndef __OPENCL_C_VERSION__
#include "mcu.h"
#endif

enum {
    JPEG_LOOKUP_BITS = 11,
    JPEG_HUFFMAN_TABLE_COUNT = 2 * JPEG_MAX_COMPONENTS,
    // The host removes byte stuffing, and replaces each restart marker and the end of the scan by
    // four bytes of 255 and a zero. No valid scan contains 32 one bits in a row.
    JPEG_MARKER_SIZE = 5,
    // A decoder may read this many bytes past the last position at which an MCU may start.
    JPEG_SCAN_PADDING = 2048,
};

// Flags of an MCU.
enum { JPEG_MCU_FOLLOWS_MARKER = 1, JPEG_MCU_IS_INVALID = 2 };

// A symbol is a 32-bit word that decodes one Huffman code together with the bits of its value:
//   bits 0 to 7     the length of both; 0 if there is no such symbol
//   bits 8 to 15    1 more than the run of zero coefficients before the value; 64 ends a block
//   bits 16 to 31   what to add, modulo 65536, to the code and value bits to get the value
// `run_size` is the code's entry in the Huffman table, and `is_positive` the first bit after it.
static inline unsigned jpeg_make_symbol(unsigned code, unsigned code_length, unsigned run_size,
                                        bool is_ac, bool is_positive) {
    unsigned size = run_size & 15, run = run_size >> 4;
    unsigned bias = (is_positive ? 0 : 1 - (1u << size)) - (code << size);
    return (code_length + size) | (is_ac && size == 0 && run != 15 ? 64 : run + 1) << 8 |
           bias << 16;
}

// A Huffman table in canonical form, for the symbols that the lookup table lacks.
typedef struct jpeg_canonical_table {
    int code_ends[17];     // for each length, the first code that is not assigned
    int value_offsets[17]; // added to a code of that length, the index in `values`
    unsigned char values[256];
} jpeg_canonical_table;

enum {
    // A CPU stream decodes this many symbols between checkpoints. A block has at least two.
    JPEG_SYMBOLS_PER_ROUND = 64,
    JPEG_ROUND_BLOCKS = JPEG_MAX_MCU_BLOCKS + JPEG_SYMBOLS_PER_ROUND / 2 + 1,
    JPEG_BLOCK_SLOTS = 128,
    JPEG_MAX_LOOKUP_LENGTH = 14, // four such symbols fit in the 56 bits of one load
};

// A slot is JPEG_BLOCK_SLOTS times a block's index, counted from the start of an MCU, plus a zigzag
// index. A symbol sets the slot that its run leads to. The slots from 63 on all stand for the last
// coefficient of their block, so that the end of a block needs no test.
typedef struct jpeg_transition {
    unsigned short coefficient;  // in natural order, counted from the start of the MCU
    unsigned short next_slot;    // from which the next run counts
    unsigned short table_offset; // of the next symbol's table in `symbols`
} __attribute__((aligned(8))) jpeg_transition;

typedef struct jpeg_entropy_tables {
    unsigned symbols[JPEG_HUFFMAN_TABLE_COUNT << JPEG_LOOKUP_BITS];
    // Entry 1 + i is for slot i. Entry i is therefore one whose `next_slot` is i.
    jpeg_transition transitions[1 + JPEG_BLOCK_SLOTS * JPEG_ROUND_BLOCKS];
    jpeg_canonical_table canonical[JPEG_HUFFMAN_TABLE_COUNT];
} jpeg_entropy_tables;

// A reduced plane has a margin of one block on each side, which repeats the pixels at the edge.
// These are the variants of a block along one axis.
enum { JPEG_MARGIN_BEFORE, JPEG_INNER_BLOCK, JPEG_LAST_BLOCK, JPEG_MARGIN_AFTER, JPEG_VARIANTS };

typedef struct jpeg_component {
    int quantization[64] JPEG_VECTOR_ALIGNED; // in natural order
    // The next three apply to a reduced decode. The matrices map frequencies to samples.
    float error_weights[64]; // of the squared coefficients, times JPEG_ERROR_SCALE
    float horizontal_matrices[JPEG_VARIANTS][2][8][8]; // [sample / 4][u][sample % 4], twice over
    float vertical_matrices[JPEG_VARIANTS][8][8];      // [sample][v]
    int block_size[2];                                 // samples that a block yields
    int stride;
} jpeg_component;

typedef struct jpeg_frame {
    jpeg_component components[JPEG_MAX_COMPONENTS];
    jpeg_mcu_layout layout;
    int restart_interval; // in MCUs; `mcu_count` if there is none
    int is_reduced;
    // Clipping is measured in one of 2^clip_sample_shift MCUs. The weight is the part of a
    // block's variance that passes the resampling filter.
    int clip_sample_shift;
    float clip_variance_weight;
} jpeg_frame;

// Where a launch writes its planes, in one buffer.
typedef struct jpeg_plane_offsets {
    long origins[JPEG_MAX_COMPONENTS]; // the offset that row 0 would have
} jpeg_plane_offsets;

enum {
    // A reduced sample is a short: 128 levels below its value, times this. It is not clamped, since
    // the overshoot of a sharp edge cancels when the plane is resampled.
    JPEG_REDUCED_SAMPLE_SCALE = 64,
    // A reduced decode adds up the mean square errors of the MCUs, times this.
    JPEG_ERROR_SCALE = 4096,
    JPEG_ERROR_SUM_COUNT = 16, // that it is spread over, so that atomic additions seldom collide
};

// How far a scan has been decoded. The host sets it for each new window of the scan.
typedef struct jpeg_scan_state {
    unsigned position;     // in bits: the start of the first MCU that is not entropy-decoded
    unsigned end_position; // MCUs that start before it belong to the window
    int decoded_mcu_count;
    int dc_predictions[JPEG_MAX_COMPONENTS];
    unsigned subsequence_length; // in bits
    // Set for anything but a well-formed scan. The host then leaves the file to libjpeg.
    int is_irregular;
    unsigned error_sums[JPEG_ERROR_SUM_COUNT][2]; // of a reduced decode: low and high words
} jpeg_scan_state;

// --- The CPU schedule

enum {
    JPEG_INTERLEAVED_STREAMS = 4, // in one work-item
    JPEG_STREAM_BLOCKS = 4096,    // the capacity of a stream
    JPEG_STREAM_CHECKPOINTS = 1024,
};

// The steps of a launch. One work-item takes them all in a loop; several need a launch for each.
enum { JPEG_STEP_DECODE = 1, JPEG_STEP_JOIN = 2, JPEG_STEP_TRANSFORM = 4, JPEG_ALL_STEPS = 7 };

typedef struct jpeg_cursor {
    unsigned position;
    unsigned mcu, slot; // the MCU within the stream, and the next slot within the MCU
} jpeg_cursor;

// One subsequence of the scan, decoded from a guessed start.
typedef struct jpeg_stream {
    short coefficients[64 * JPEG_STREAM_BLOCKS] JPEG_VECTOR_ALIGNED;
    unsigned char mcu_flags[JPEG_STREAM_BLOCKS];
    jpeg_cursor checkpoints[JPEG_STREAM_CHECKPOINTS];
    int checkpoint_count;
    jpeg_cursor cursor;
    // After the join, its MCUs from `first_mcu` up to `end_mcu` are valid. Adding `mcu_offset`
    // gives their indices in the image.
    int first_mcu, end_mcu, mcu_offset;
    int cleared_end; // the transform has zeroed the MCUs from `first_mcu` up to this one
} jpeg_stream;

// --- The GPU schedule

enum {
    JPEG_GROUP_SIZE = 64,
    JPEG_GROUP_OVERLAP = 6, // the first work-items repeat the end of the group before
    JPEG_GROUP_SUBSEQUENCES = JPEG_GROUP_SIZE - JPEG_GROUP_OVERLAP,
};

enum { JPEG_PHASE_SYNCHRONIZE, JPEG_PHASE_CHAIN, JPEG_PHASE_WRITE };

// What a run of whole MCUs adds to the state of a decoder.
typedef struct jpeg_mcu_run {
    unsigned begin, end; // in bits
    int mcu_count;
    int has_marker;                   // which resets the DC predictions
    int dc_sums[JPEG_MAX_COMPONENTS]; // since the last marker
} jpeg_mcu_run;
