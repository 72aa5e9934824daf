// The parts of a job that come from the arguments of one library call: paths and encoder options.
#pragma once

#include "transcode/staged_file.h"
#include "transcode/transcode_job.h"

// Opens a regular file, whose `fd` the caller closes. A failure's message does not name it.
weft_status weft_input_open(const char *path, weft_input *input, weft_error *error);

// The destinations of a job's encoded outputs.
typedef struct weft_job_outputs {
    const char *path;             // of the only output; nullptr if the outputs go to `buffers`
    const weft_input *input_file; // or nullptr; a new file is no more readable than it
    weft_staged_file file;
    weft_encode_options encode[WEFT_MAX_OUTPUTS];
    weft_string_buffer buffers[WEFT_MAX_OUTPUTS];
} weft_job_outputs;

// Sets and checks the options of output `index`: `defaults`, overridden by the public options
// `requested`, which may be nullptr, and by the format that the path's extension names.
weft_status weft_job_outputs_set_options(weft_job_outputs *outputs, int index,
                                         const weft_encode_options *defaults,
                                         const weft_encode_options *requested, weft_error *error);

// Directs the job's outputs to `outputs`, and sets its `user` to that.
void weft_job_outputs_attach(weft_job_outputs *outputs, weft_transcode_job *job);
