// From an encoded image through a pipeline to encoded outputs, as the command line does: band
// by band, and decoding a JPEG at a reduced size where that is enough. While cores are idle, it
// decodes and encodes on threads of its own. Threads may share the context and the pipeline.
#pragma once

#include <weft/codec.h>
#include <weft/context.h>
#include <weft/pipeline.h>

typedef struct weft_transcode_options {
    size_t struct_size;                // sizeof(weft_transcode_options)
    const weft_decode_options *decode; // may be NULL
    const weft_encode_options *encode; // what is set here overrides the pipeline's; may be NULL
    size_t max_memory;                 // for pixels, codecs, overlays and scratch; 0 for no limit
    int device;                        // an index among the context's devices
    bool exact;                        // no approximations
} weft_transcode_options;

// For a pipeline of one output, which is written as by weft_image_save and must not be the input's
// own file. `options` may be NULL.
WEFT_API weft_status weft_transcode_file(weft_context *context, const weft_pipeline *pipeline,
                                         const char *input_path, const char *output_path,
                                         const weft_transcode_options *options, weft_error *error);

typedef struct weft_encoded {
    void *data; // free it with weft_free
    size_t size;
    weft_file_format format;
} weft_encoded;

// Fills in one of `results` for each of the pipeline's `result_count` outputs, or zeroes them all
// and fails.
WEFT_API weft_status weft_transcode(weft_context *context, const weft_pipeline *pipeline,
                                    const void *data, size_t size,
                                    const weft_transcode_options *options, weft_encoded *results,
                                    int result_count, weft_error *error);
