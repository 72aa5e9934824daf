// Deciding which files an in-place job still has to process.
//
// A new job resets the completion markers of its inputs before it replaces any. Listing the inputs
// takes time, so a start marker covers the interval until then: an empty file beside the first
// input, which tells a resumed run that the older completion markers belong to another job.
#pragma once

#include "batch/batch_internal.h"

// Creates the start marker of a new in-place job, or finds the one that a resumed job left.
weft_status weft_in_place_begin(weft_batch *batch, weft_error *error);

// Sets the result of each listed input that must not be processed again.
weft_status weft_in_place_classify_inputs(weft_batch *batch, weft_error *error);

// Resets the completion markers of earlier jobs, and removes the start marker.
void weft_in_place_reset_markers(weft_batch *batch);

// Removes the start marker if this batch created it and never ran.
void weft_in_place_cancel_start(const weft_batch *batch);
