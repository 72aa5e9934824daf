// One image through a graph to its outputs. The input and the outputs are each either encoded or
// pixels in memory. Batches, weft_transcode and weft_image all run jobs. A job has no paths.
#pragma once

#include "codecs/encoder.h"
#include "graph/graph.h"

typedef struct weft_transcode_job {
    const weft_graph *graph; // nullptr for one output and no filters
    bool exact;

    // The input: an encoded image, unless `input_pixels` is set.
    weft_input input;
    const weft_decode_options *decode; // may be nullptr
    const weft_pixels *input_pixels;   // upright
    const weft_image_info *input_info; // the file that `input_pixels` came from, or nullptr

    // Encoded outputs, if `encode` is set.
    const weft_encode_options *encode; // one for each output
    uint64_t replacing_outputs;        // a bit for each output that replaces the input file
    bool to_pipe;                      // weft_output_can_patch is false for the outputs
    // Provides the destination of an output's bytes, when its first rows are ready.
    weft_status (*open_output)(void *user, int index, weft_output *output, weft_error *error);

    // Outputs in memory, otherwise. Sets the data and the stride of `pixels`. `info` relates the
    // output to the input's file, is valid only during the call, and has no metadata without a
    // file.
    weft_status (*allocate_output)(void *user, int index, const weft_image_info *info,
                                   weft_pixels *pixels, weft_error *error);

    // Receives the fraction of the input that has been read, and returns false to cancel. It may be
    // nullptr. This and `open_output` may be called from several threads at once.
    bool (*progress_callback)(void *user, double fraction);
    void *user;

    weft_loss_list *losses;         // for each output, or nullptr: what it lacks of the input
    weft_file_format *input_format; // is set to the input's, unless it is nullptr

    // The resources of all concurrent jobs together.
    size_t max_memory;                   // 0 for no limit
    int core_count;                      // idle cores decode and encode on threads
    const _Atomic int *active_job_count; // this one included; nullptr means 1
} weft_transcode_job;

static inline int weft_transcode_job_get_output_count(const weft_transcode_job *job) {
    return job->graph ? job->graph->output_count : 1;
}
