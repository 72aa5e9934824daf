// A JPEG scan as the source of a band loop. Kernels decode it into planes on the device.
#pragma once

#include "jpeg/workspace.h"
#include "transcode/band_buffer.h"
#include "transcode/decoder_source.h"

// It is ready once the fields before `format` are set.
typedef struct weft_jpeg_source {
    weft_decoder_source *input;
    const weft_band_loop *loop;
    weft_jpeg_workspace *workspace;
    weft_jpeg_coding coding;

    weft_band_format format;
    weft_band_buffer
        buffer; // in the workspace's `planes`; it has no capacity before the first band
    int next_mcu_row;
    bool is_irregular; // the kernels have rejected the scan, so libjpeg decodes it
} weft_jpeg_source;

// The bytes that the kernels' buffers take, besides the planes.
size_t weft_jpeg_source_get_memory(const weft_jpeg_source *source);

// For a file with a single scan, at full size.
weft_band_source weft_jpeg_source_get_band_source(weft_jpeg_source *source);

// Starts the workspace's decoder at the first MCU, with the workspace's frame.
weft_status weft_jpeg_source_start_scan(weft_jpeg_source *source, weft_error *error);

// Decodes the rows of MCUs up to `end_row` into `planes`, and after the last checks the rest of the
// file. If it sets `is_irregular`, it succeeds without having done so.
weft_status weft_jpeg_source_decode_rows(weft_jpeg_source *source, int end_row,
                                         jpeg_plane_offsets offsets, weft_error *error);
