// Flips, transposes and crops a JPEG image without loss, by rearranging its coefficients.
#pragma once

#include "codecs/jpeg/jpeg.h"
#include "codecs/jpeg/jpeg_coded_data.h"

// In place of jpeg_start_compress, for a compressor that is configured for the result. It replaces
// the sampling and the quantization tables, and may call the error handler.
void weft_jpeg_start_transformed(j_compress_ptr jpeg, const weft_jpeg_block_transform *transform);
