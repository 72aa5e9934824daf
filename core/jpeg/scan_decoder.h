// Decodes the scan of a JPEG file into planes on a device. A decoder serves one queue, and keeps
// its buffers from one file to the next.
#pragma once

#include "jpeg/programs.h"
#include "jpeg/scan_window.h"
#include "jpeg/tables.h"
#include "runtime/memory.h"

// Where the samples go. The strides are those of the frame.
typedef struct weft_jpeg_planes {
    cl_mem memory;
    jpeg_plane_offsets offsets; // multiples of 8, as the strides are
    cl_mem frame;               // the jpeg_frame, on the device
} weft_jpeg_planes;

// A zeroed one, with `programs` set, is ready for weft_scan_decoder_start.
typedef struct weft_scan_decoder {
    weft_jpeg_programs *programs;
    int core_count; // that the CPU schedule may use; the caller may change it at any time

    jpeg_mcu_layout layout;
    weft_scan_window window;
    int expected_restart_count;
    int next_mcu; // the first that is not transformed

    // The host's side of the device's buffers.
    weft_staging_buffer header_staging, scan_staging;
    weft_jpeg_coding table_coding; // from which `tables` was built
    weft_device_buffer tables, scan, state, scratch, coefficients;

    bool is_window_new;
    unsigned window_start;        // the position at which it was entered
    int stream_count;             // of the last chunk
    int initialized_stream_count; // for `table_coding`
} weft_scan_decoder;

// The bytes that a decoder holds, on the host and the device, for a file of `file_size` bytes.
size_t weft_scan_decoder_estimate_memory(const weft_device *device, const weft_jpeg_coding *coding,
                                         uint64_t file_size, int core_count);

// Begins at the first MCU. `coding` has a single scan, and `file` must stay open.
//
// This and the next function fail with WEFT_ERROR_IMAGE for any file that is not strictly
// well-formed, or that the device would decode slowly. libjpeg must then decide what it holds.
weft_status weft_scan_decoder_start(weft_scan_decoder *decoder, const weft_jpeg_coding *coding,
                                    weft_reader *file, weft_error *error);

// Decodes the next MCUs, up to the index `end`, and waits. After the last MCU, `window.offset` is
// the end of the EOI marker.
weft_status weft_scan_decoder_decode(weft_scan_decoder *decoder, int end,
                                     const weft_jpeg_planes *planes, weft_error *error);

// In place of weft_scan_decoder_start, for a file whose coefficients come from the host.
weft_status weft_scan_decoder_start_coefficients(weft_scan_decoder *decoder,
                                                 const weft_jpeg_coding *coding, weft_error *error);

// In place of weft_scan_decoder_decode. `coefficients` has the MCUs in the order of a scan, and
// each block in natural order.
weft_status weft_scan_decoder_transform(weft_scan_decoder *decoder, const short *coefficients,
                                        int end, const weft_jpeg_planes *planes, weft_error *error);

// For a reduced decode: what the MCUs so far add to the estimated mean square error, in 8-bit
// levels, of the red, green and blue of the shrunk image.
double weft_scan_decoder_get_error(const weft_scan_decoder *decoder);

// Frees the buffers, and leaves the decoder ready to use.
void weft_scan_decoder_trim(weft_scan_decoder *decoder);
