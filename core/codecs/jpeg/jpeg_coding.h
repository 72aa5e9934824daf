// The coding parameters of a JPEG file whose scan or coefficients are processed outside libjpeg:
// 8 bits, gray or YCbCr, with luma sampled once or twice as densely as chroma along each axis.
#pragma once

#include <stdint.h>

typedef struct weft_huffman_table {
    uint8_t code_counts[17]; // by code length
    uint8_t values[256];     // in the order of their codes
} weft_huffman_table;

typedef struct weft_jpeg_coding {
    int width, height;
    int component_count; // 1 or 3; 0 if the file is of another kind
    int luma_sampling[2];
    uint16_t quantization[3][64]; // in natural order

    // Whether the file is one sequential, Huffman-coded scan, to which the other fields apply.
    bool has_single_scan;
    int restart_interval;                    // in MCUs, or 0
    weft_huffman_table huffman_tables[3][2]; // DC, AC
    uint64_t scan_offset;                    // of the entropy-coded data, in a file that is read
} weft_jpeg_coding;

struct jpeg_decompress_struct;
struct jpeg_compress_struct;

// After jpeg_read_header, or after jpeg_read_coefficients for a file with several scans.
weft_jpeg_coding weft_jpeg_get_decompress_coding(struct jpeg_decompress_struct *jpeg);

// Once the parameters of `jpeg` are set.
weft_jpeg_coding weft_jpeg_get_compress_coding(const struct jpeg_compress_struct *jpeg);
