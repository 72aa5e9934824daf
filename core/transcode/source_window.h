// The region of a source that is in memory for the current band. It slides down a sequential
// source and keeps the halo, or is read from a spill file.
#pragma once

#include "plan/bands.h"
#include "transcode/band_buffer.h"
#include "transcode/band_loop_parts.h"

// One thread at a time. It is ready once the fields up to `spill_fd` are set.
typedef struct weft_source_window {
    const weft_band_source *source;
    weft_band_format format;
    int buffer_count;
    weft_band_buffer buffers[2]; // unused if the source owns its buffers
    int spill_fd;                // -1 unless the source has been spilled

    int current_buffer;
    weft_span block_rows; // that the current buffer holds
    weft_image_view view; // of those rows
} weft_source_window;

// Reads the entire source into a spill file.
weft_status weft_source_window_spill(weft_source_window *window, weft_error *error);

// Makes `view` contain `region`. With two buffers, the previous view's pixels stay valid.
weft_status weft_source_window_move(weft_source_window *window, weft_region region,
                                    weft_error *error);

// Reads the rows that no band needed, since the file may be damaged or have a trailer there.
weft_status weft_source_window_drain(weft_source_window *window, weft_error *error);

void weft_source_window_close(weft_source_window *window);
