// The compression parameters of a JPEG file, which a replacement inherits from its source.
#pragma once

#include "codecs/jpeg/jpeg.h"

enum { WEFT_JPEG_COLOR_COMPONENT_COUNT = 3 };

typedef struct weft_jpeg_parameters {
    uint8_t sampling_factors[WEFT_JPEG_COLOR_COMPONENT_COUNT][2];           // horizontal, vertical
    uint8_t quantization_tables[WEFT_JPEG_COLOR_COMPONENT_COUNT][DCTSIZE2]; // in natural order
    bool has_tables; // if false, `quality` scales the standard tables
    uint8_t quality;
    bool is_rgb; // the components are R, G and B, and not Y, Cb and Cr
    bool is_progressive, has_optimized_huffman_tables;
} weft_jpeg_parameters;

// Stores the parameters of the header in `jpeg` in info->codec_parameters, and sets info->planar.
// info->lossless must be set.
void weft_jpeg_describe_source(const struct jpeg_decompress_struct *jpeg, weft_image_info *info);

// The descriptor's inherit_options.
void weft_jpeg_inherit_options(weft_encode_options *options, const weft_image_info *source);

// The parameters of a new file. Both arguments may be nullptr.
weft_jpeg_parameters weft_jpeg_select_parameters(const weft_encode_options *explicit_options,
                                                 const weft_image_info *source);

// The planes of a file with three components and these parameters, if they are JFIF planes.
weft_planar_format weft_jpeg_get_planar_format(const weft_jpeg_parameters *parameters);

// Sets everything that jpeg_start_compress needs but the destination. May call the error handler.
void weft_jpeg_configure_compressor(j_compress_ptr jpeg, const weft_jpeg_parameters *parameters,
                                    const weft_pixels *shape, weft_resolution resolution);
