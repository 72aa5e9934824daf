// The band loop: passes an image from a source through a runner's prepared plan to sinks, one band
// of rows at a time. If memory allows, the next band is read and the previous one is written while
// the device filters the current one.
#pragma once

#include "transcode/band_loop_parts.h"

// An operation's failure stops the loop, and is returned unchanged. If no split is within `limits`,
// it fails with WEFT_ERROR_LIMIT before it calls any operation.
weft_status weft_band_loop_run(const weft_band_loop *loop, weft_band_limits limits,
                               weft_error *error);

// Runs the prepared plan between interleaved images in host memory, which may overlap. It uses a
// single band if the device's memory allows.
weft_status weft_band_loop_run_pixels(weft_runner *runner, const weft_pixels *sources,
                                      const weft_pixels *outputs, weft_error *error);
