// Following where a batch's time goes.
#pragma once

#include <weft/status.h>

// Each worker has these four tracks. Spans on one track never overlap, though one may hold others.
typedef enum weft_trace_track {
    WEFT_TRACE_FILES,  // each input from start to end, and within it each wait for the device
    WEFT_TRACE_DECODE, // each band of rows
    WEFT_TRACE_DEVICE, // each kernel and transfer, as the device timed it
    WEFT_TRACE_ENCODE,
} weft_trace_track;

typedef struct weft_trace_span {
    const char *name;  // the input's path, a step such as "decode", or a kernel's nodes
    const char *input; // the path of the file in hand
    int worker;        // from 0
    weft_trace_track track;
    int64_t start, end; // in nanoseconds of CLOCK_MONOTONIC
} weft_trace_span;

// Called as each span ends, from several threads at once. `span` is valid during the call.
typedef void weft_trace_callback(void *user, const weft_trace_span *span);
