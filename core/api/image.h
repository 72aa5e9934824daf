// The definition of the public weft_image.
#pragma once

#include "metadata/metadata.h"
#include "runtime/memory.h"
#include "transcode/transcode_job.h"

#include <sys/stat.h>
#include <weft/image.h>

// What decides whether an image may be saved over the file that it was loaded from.
typedef struct weft_source_file {
    const char *path; // canonical; nullptr if the image was not loaded from a path
    struct stat status;
    weft_decode_options decode;
    weft_loss_list losses; // the file's content that the image does not hold
} weft_source_file;

struct weft_image {
    weft_pixels pixels;
    weft_staging_buffer memory;
    weft_queue *queue; // that mapped the memory, if it is pinned

    weft_arena arena;
    weft_image_info source; // its file, and the geometry from there; `metadata` is nullptr if none
    weft_metadata metadata;
    weft_source_file source_file;
    weft_encode_options defaults;
};

// The file that the image came from, or nullptr.
static inline const weft_image_info *weft_image_get_source_info(const weft_image *image) {
    return image && image->source.metadata ? &image->source : nullptr;
}

// Runs `job` with a new image for each of its outputs, which inherits `source_file` unless that is
// nullptr. `results` start as nullptr, and are so again after a failure.
weft_status weft_image_run_job(weft_context *context, weft_transcode_job job,
                               const weft_source_file *source_file, weft_image **results,
                               weft_error *error);
