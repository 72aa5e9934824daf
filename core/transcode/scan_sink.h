// Kernels that encode a JPEG's scan, as a sink of a band loop.
#pragma once

#include "jpeg/workspace.h"
#include "transcode/encoder_sink.h"

// It is ready once the fields before `scan_encoder` are set.
typedef struct weft_scan_sink {
    weft_encoder_sink *file; // whose output has a `scan_coding`
    const weft_band_loop *loop;
    weft_jpeg_workspace *workspace;
    weft_scan_encoder *scan_encoder;
} weft_scan_sink;

// The bytes that the kernels' buffers take. All sinks of a loop share them.
size_t weft_scan_sink_get_memory(const weft_scan_sink *sink);

weft_band_sink weft_scan_sink_get_band_sink(weft_scan_sink *sink);

void weft_scan_sink_close(weft_scan_sink *sink);
