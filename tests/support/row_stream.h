// Streams interleaved images in memory through the band loop, as codecs would.
#pragma once

#include "transcode/band_loop.h"

typedef struct row_reader {
    const weft_pixels *image;
    int next_row, rewind_count;
} row_reader;

typedef struct row_writer {
    const weft_pixels *image;
    int next_row, max_band_height;
} row_writer;

// Each resets its argument's counters.
weft_band_source make_row_source(row_reader *reader);
weft_band_sink make_row_sink(row_writer *writer);

// Runs the prepared plan in as little memory as it allows, to within a factor of three, so that
// some runs are double-buffered. With `is_alone`, the loop has idle cores for threads, and may
// spill.
void run_in_small_bands(weft_runner *runner, const weft_pixels *source, const weft_pixels *outputs,
                        bool is_alone);
