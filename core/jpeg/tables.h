// Turns a JPEG file's coding parameters into the tables that the kernels read.
#pragma once

#include "../kernels/jpeg/decoding.h"
#include "../kernels/jpeg/encoding.h"
#include "codecs/jpeg/jpeg_coding.h"

jpeg_mcu_layout weft_jpeg_make_mcu_layout(const weft_jpeg_coding *coding);

// A frame for a full-size decode, with no strides yet.
void weft_jpeg_build_frame(const weft_jpeg_coding *coding, jpeg_frame *frame);

// Returns false if a Huffman table is invalid.
bool weft_jpeg_build_entropy_tables(const weft_jpeg_coding *coding, jpeg_entropy_tables *tables);

// The Huffman tables must be valid, and have a code for every symbol of 8-bit samples.
void weft_jpeg_build_encode_frame(const weft_jpeg_coding *coding, jpeg_encode_frame *frame);
