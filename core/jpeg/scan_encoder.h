// Encodes planes on a device into the scan of a JPEG file. The bytes equal those that libjpeg makes
// of the same planes.
#pragma once

#include "jpeg/programs.h"
#include "jpeg/stuffer.h"
#include "jpeg/tables.h"
#include "runtime/memory.h"

// The buffers that the encoders of one queue share. A zeroed one, with `programs` set, is ready.
typedef struct weft_encode_workspace {
    weft_jpeg_programs *programs;
    int core_count; // that the CPU schedule may use; the caller may change it at any time
    weft_device_buffer frame, result;
    weft_staging_buffer result_staging;
    jpeg_encode_frame uploaded_frame;
    jpeg_encode_result initial_result;
    weft_staging_buffer stuffed; // in ordinary memory
} weft_encode_workspace;

typedef struct weft_scan_encoder {
    jpeg_encode_frame frame;
    jpeg_encode_range range; // of the last launch
    size_t bytes_per_mcu;    // a generous estimate
    weft_stuffer stuffer;
} weft_scan_encoder;

typedef struct weft_jpeg_plane_binding {
    cl_mem memory;
    int64_t origin, stride; // `origin` is the offset that row 0 would have
} weft_jpeg_plane_binding;

// The bytes that a workspace holds, on the host and the device.
size_t weft_encode_workspace_estimate_memory(const weft_device *device,
                                             const weft_jpeg_coding *coding, int core_count);

void weft_scan_encoder_start(weft_scan_encoder *encoder, const weft_jpeg_coding *coding);

// Encodes some of the next MCUs before the index `end`, and waits. `range.end` tells how far it
// got, and `bytes` is valid until the workspace is used again. The last MCU is followed by padding
// bits.
weft_status weft_scan_encoder_encode(weft_scan_encoder *encoder, weft_encode_workspace *workspace,
                                     const weft_jpeg_plane_binding *planes, int end,
                                     weft_bytes *bytes, weft_error *error);

// Frees the buffers, and leaves the workspace ready to use.
void weft_encode_workspace_trim(weft_encode_workspace *workspace);
