// The provenance record of version 0.1: one hash of the settings and of the input's size and mtime.
#pragma once

#include "base/paths.h"
#include "batch/batch_internal.h"
#include "batch/provenance_kind.h"

// The equivalent of weft_hash_batch_settings. It covers the paths of named files, not their
// content.
uint64_t weft_legacy_hash_batch_settings(const weft_batch *batch);

// Classifies the output that `info` describes, whose record is `recorded_hash`.
weft_provenance weft_legacy_provenance_check(const weft_batch *batch, const weft_job *job,
                                             uint64_t recorded_hash, const struct stat *info);
