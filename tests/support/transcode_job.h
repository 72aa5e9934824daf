// Runs a chain on an encoded image as a batch would, from memory to memory.
#pragma once

#include "support/image_fixtures.h"
#include "transcode/transcoder.h"

// Its pixels and file live in get_fixture_arena.
typedef struct job_result {
    weft_pixels pixels; // an encoded output is decoded into them
    weft_bytes file;
    int source_plane_count, output_plane_count;
    bool has_reduced_source;
    size_t host_band_size, device_band_size; // bytes in the runner's buffers
} job_result;

weft_status try_run_job(weft_context *context, const char *chain, weft_transcode_job job,
                        job_result *result, weft_error *error);

// Fails the test unless the job succeeds.
job_result run_job(weft_context *context, const char *chain, weft_transcode_job job);

// Between two 8-bit images of one size. It is infinite if they are equal.
double compute_psnr(weft_pixels a, weft_pixels b);
