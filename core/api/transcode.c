// One encoded image through a pipeline to encoded outputs.
#include "api/file_job.h"
#include "api/pipeline.h"
#include "base/options.h"
#include "transcode/transcoder.h"

#include <unistd.h>
#include <weft/transcode.h>

typedef struct transcode_call {
    weft_transcode_job job;
    weft_decode_options decode;
    int device;
    weft_job_outputs outputs;
} transcode_call;

static weft_status read_arguments(transcode_call *call, const weft_pipeline *pipeline,
                                  int output_count, const weft_transcode_options *caller_options,
                                  weft_error *error) {
    WEFT_TRY(weft_pipeline_check_counts(pipeline, 1, output_count, error));
    weft_transcode_options options;
    weft_options_read(&options, sizeof options, caller_options);
    weft_options_read(&call->decode, sizeof call->decode, options.decode);
    for (int i = 0; i < output_count; i++)
        WEFT_TRY(weft_job_outputs_set_options(
            &call->outputs, i, &pipeline->graph->outputs[i].options, options.encode, error));
    call->device = options.device;
    call->job = (weft_transcode_job){.graph = pipeline->graph,
                                     .exact = options.exact,
                                     .decode = &call->decode,
                                     .max_memory = options.max_memory};
    weft_job_outputs_attach(&call->outputs, &call->job);
    return WEFT_OK;
}

weft_status weft_transcode(weft_context *context, const weft_pipeline *pipeline, const void *data,
                           size_t size, const weft_transcode_options *options,
                           weft_encoded *results, int result_count, weft_error *error) {
    WEFT_REQUIRE(results, error);
    for (int i = 0; i < result_count; i++)
        results[i] = (weft_encoded){};
    WEFT_REQUIRE(data, error);
    transcode_call call = {};
    WEFT_TRY(read_arguments(&call, pipeline, result_count, options, error));
    weft_file_format input_format = WEFT_FILE_DEFAULT;
    call.job.input = (weft_input){data, size, -1};
    call.job.input_format = &input_format;
    weft_status status = weft_transcode_job_run_in_context(context, call.device, call.job, error);
    for (int i = 0; i < result_count; i++) {
        weft_string_buffer *buffer = &call.outputs.buffers[i];
        weft_file_format format = call.outputs.encode[i].format;
        if (status == WEFT_OK)
            results[i] =
                (weft_encoded){buffer->data, buffer->length, format ? format : input_format};
        else
            weft_string_buffer_free(buffer);
    }
    return status;
}

weft_status weft_transcode_file(weft_context *context, const weft_pipeline *pipeline,
                                const char *input_path, const char *output_path,
                                const weft_transcode_options *options, weft_error *error) {
    WEFT_REQUIRE(input_path, error);
    WEFT_REQUIRE(output_path, error);
    transcode_call call = {.outputs = {.path = output_path, .input_file = &call.job.input}};
    WEFT_TRY(read_arguments(&call, pipeline, 1, options, error));
    struct stat input_info, output_info;
    if (stat(input_path, &input_info) == 0 && stat(output_path, &output_info) == 0 &&
        weft_is_same_file(&input_info, &output_info))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "%s is the input, which only a batch with 'in_place' may replace",
                         output_path);
    weft_status status = weft_input_open(input_path, &call.job.input, error);
    if (status == WEFT_OK) {
        status = weft_transcode_job_run_in_context(context, call.device, call.job, error);
        close(call.job.input.fd);
    }
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", input_path);
    return weft_staged_file_finish(&call.outputs.file, status, error);
}
