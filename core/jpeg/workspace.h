// The kernels and buffers for JPEG files that one queue keeps from file to file.
#pragma once

#include "jpeg/scan_decoder.h"
#include "jpeg/scan_encoder.h"

typedef struct weft_jpeg_workspace {
    weft_jpeg_programs programs;
    weft_scan_decoder decoder;
    weft_encode_workspace encoding;
    jpeg_frame frame; // of the file being decoded
    weft_device_buffer device_frame;
    weft_device_buffer planes; // that the decoder writes
} weft_jpeg_workspace;

// nullptr if memory ran out. `device` and `queue` must outlive it.
weft_jpeg_workspace *weft_jpeg_workspace_create(weft_device *device, weft_queue *queue);

// Accepts nullptr.
void weft_jpeg_workspace_destroy(weft_jpeg_workspace *workspace);

// Frees the buffers, and keeps the kernels.
void weft_jpeg_workspace_trim(weft_jpeg_workspace *workspace);

// Enqueues the copy of `frame` to `device_frame`.
weft_status weft_jpeg_workspace_upload_frame(weft_jpeg_workspace *workspace, weft_error *error);
