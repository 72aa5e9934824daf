// The structs and constants of JPEG encoding that the host and the kernels share. This file is
// both C and OpenCL C.
#pragma once

#ifndef __OPENCL_C_VERSION__
#include "mcu.h"
#endif

enum {
    // 64 codes of 16 bits, each with a value of 11.
    JPEG_MAX_BLOCK_BYTES = 64 * (16 + 11) / 8,
    JPEG_SEGMENT_PADDING = 8, // a segment's last word may reach this far past its end
    JPEG_MAX_VALUE = 2047,    // of a coefficient, or a difference of DC values
    JPEG_ENCODE_GROUP_SIZE = 128,
};

// A Huffman code, with room for the bits of its value.
typedef struct jpeg_code {
    unsigned bits, length;
} __attribute__((aligned(8))) jpeg_code;

typedef struct jpeg_value_code {
    unsigned short bits, size;
} __attribute__((aligned(4))) jpeg_value_code;

typedef struct jpeg_encode_component {
    // Of 8 times the quantization steps, in natural order. Each is slightly too large, so that a
    // quotient halfway between two integers is rounded away from zero.
    float reciprocals[64] JPEG_VECTOR_ALIGNED;
    jpeg_code dc_codes[16], ac_codes[256]; // by the entry in the Huffman table
} jpeg_encode_component;

typedef struct jpeg_encode_frame {
    jpeg_encode_component components[JPEG_MAX_COMPONENTS];
    jpeg_mcu_layout layout;
    unsigned char natural_indices[64];                   // by zigzag index
    jpeg_value_code value_codes[2 * JPEG_MAX_VALUE + 1]; // from -JPEG_MAX_VALUE on
} jpeg_encode_frame;

// One launch encodes the MCUs from `begin` up to `end`, in segments that the host joins.
typedef struct jpeg_encode_range {
    long origins[JPEG_MAX_COMPONENTS], strides[JPEG_MAX_COMPONENTS]; // of the planes
    int begin, end;
    int dc_predictions[JPEG_MAX_COMPONENTS]; // before `begin`
    int segment_count;
} jpeg_encode_range;

// Codes without byte stuffing.
typedef struct jpeg_segment {
    unsigned offset; // from the start of the result, in bytes
    unsigned bit_count;
} jpeg_segment;

// A result starts with this, which the segments' descriptions and then their bits follow.
typedef struct jpeg_encode_result {
    unsigned size; // of all that; the host sets it to where the bits start
    int dc_predictions[JPEG_MAX_COMPONENTS]; // after `end`
} jpeg_encode_result;
