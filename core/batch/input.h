// Creating the job for one path: its file type, its location and its shard.
#pragma once

#include "batch/batch_internal.h"

#include <sys/stat.h>

// `relative_offset` is as in weft_job. `is_named` is false for a file that was found in a
// directory.
weft_status weft_batch_add_file(weft_batch *batch, const char *path, int relative_offset,
                                bool is_named, const struct stat *info, weft_error *error);

// Reads a pipe to its end; "-" is standard input.
weft_status weft_batch_add_pipe(weft_batch *batch, const char *path, weft_error *error);

// Adds a path whose result is already known, and copies `reason`.
weft_status weft_batch_add_result(weft_batch *batch, const char *path, int relative_offset,
                                  weft_batch_outcome outcome, const char *reason,
                                  weft_error *error);
