// The source, the sinks and the limits that a band loop is made of.
//
// The operations of a source or sink with host buffers may be called from any thread, one call at a
// time. Those of one with device buffers are called only by the thread that runs the loop. They
// enqueue their work on the runner's in-order queue, and need not wait for it.
#pragma once

#include "plan/band_format.h"
#include "runtime/image_view.h"
#include "runtime/runner.h"

typedef struct weft_source_operations {
    // For WEFT_BAND_HOST_BUFFER, where the loop owns the buffers and keeps the halos. Fills `band`
    // with the next rows of each plane. The loop reads every row, from top to bottom.
    weft_status (*read)(void *state, const weft_image_view *band, weft_error *error);

    // For WEFT_BAND_DEVICE_BUFFER, where the source owns the buffers. Sets `band` to a view that
    // contains `block_rows`, for the commands that are enqueued until the next call. Within a pass,
    // neither end of `block_rows` decreases, and consecutive spans may overlap or leave a gap. The
    // memory plan counts one buffer for the longest span.
    weft_status (*acquire)(void *state, weft_span block_rows, weft_image_view *band,
                           weft_error *error);
    // For WEFT_BAND_DEVICE_BUFFER. Is called after the last band, to check the rest of the input.
    weft_status (*finish)(void *state, weft_error *error);

    // Returns to the first row for another pass. It is never called once rows have been written.
    weft_status (*rewind)(void *state, weft_error *error);
} weft_source_operations;

typedef struct weft_sink_operations {
    // Consumes the next rows of each plane. They are in a buffer of the loop, and the sink may
    // modify them and their padding.
    weft_status (*write)(void *state, const weft_image_view *band, weft_error *error);
} weft_sink_operations;

typedef struct weft_band_source {
    weft_band_storage storage;
    const weft_source_operations *operations; // unless the location is WEFT_BAND_FULL_IMAGE
    void *state;
    // For WEFT_BAND_FULL_IMAGE, one for each of the plan's sources. Other locations support only
    // plans with one source.
    const weft_image_view *images;
} weft_band_source;

typedef struct weft_band_sink {
    weft_band_storage storage; // the block height must equal the target's row alignment
    const weft_sink_operations *operations; // unless the location is WEFT_BAND_FULL_IMAGE
    void *state;
    const weft_image_view *image; // for WEFT_BAND_FULL_IMAGE
} weft_band_sink;

typedef struct weft_band_loop {
    weft_runner *runner;
    weft_band_source source;
    const weft_band_sink *sinks; // one for each of the plan's outputs
    // The cores for all loops together. While some are idle, reading and writing get threads.
    int core_count;
    const _Atomic int *active_loop_count; // this one included; nullptr means 1
} weft_band_loop;

// This loop's share of the cores, at present.
static inline int weft_band_loop_get_core_count(const weft_band_loop *loop) {
    return weft_max(
        loop->core_count / weft_max(loop->active_loop_count ? *loop->active_loop_count : 1, 1), 1);
}

// The memory for one loop's bands and intermediate buffers.
typedef struct weft_band_limits {
    size_t memory;        // on the host and the device together
    size_t device_memory; // the part of that on the device
    // The source is first decoded into a temporary file, from which bands read in any order. It
    // must have one plane, in host buffers.
    bool spills_source;
} weft_band_limits;
