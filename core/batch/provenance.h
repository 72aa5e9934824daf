// Records which input and settings produced an output, so that resuming skips or replaces only
// weft's own, unmodified output of the same input. The record is the extended attribute
// user.weft.origin or, where the file system has no attributes, an entry in the journal. It is the
// same in every process and on every machine.
#pragma once

#include "base/paths.h"
#include "batch/batch_internal.h"
#include "batch/provenance_kind.h"
#include "codecs/decoder.h"

// The input's part of a provenance record. It is stored on disk.
typedef struct weft_input_identity {
    uint64_t status_hash;  // of the location, size and mtime; a match avoids reading the file
    uint64_t content_hash; // sampled
    int64_t mtime_ns;
    uint64_t source_hash; // of the location and capture date, which editing the file preserves
} weft_input_identity;

// Hashes everything that the batch does to an input. The options must be resolved.
uint64_t weft_hash_batch_settings(const weft_batch *batch);

// Identifies the job's input, which is open as `input`. `image` may be nullptr if it has no header.
bool weft_identify_input(const weft_job *job, weft_input input, const weft_image_info *image,
                         weft_input_identity *identity);

// Records the provenance of the complete file `fd`, which is about to be renamed to `path`. If that
// fails, a later run treats the file as a collision.
void weft_provenance_write(const weft_batch *batch, const weft_input_identity *input, int fd,
                           const char *path);

// Classifies the regular file at `path`, which is an output path of `job`.
weft_status weft_provenance_check(weft_batch *batch, const weft_job *job, const char *path,
                                  const struct stat *info, weft_provenance *provenance,
                                  weft_error *error);
