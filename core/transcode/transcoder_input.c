// Selects how a job's input is read, from the fastest form to the most general, and runs the forms
// that do not go through the band loop.
#include "runtime/runner_state.h"
#include "transcode/lossless_transform.h"
#include "transcode/plane_selection.h"
#include "transcode/targets.h"
#include "transcode/transcoder_state.h"

#include <sys/param.h>

static const weft_input_form full_size_forms[] = {WEFT_INPUT_SCAN, WEFT_INPUT_PLANES,
                                                  WEFT_INPUT_ROWS};

static bool is_form_possible(const weft_transcoder *transcoder, weft_input_form form) {
    const weft_device *device = transcoder->loop.runner->workspace.device;
    const weft_jpeg_source *jpeg = &transcoder->jpeg_source;
    if (form == WEFT_INPUT_SCAN)
        return weft_prefers_decode_kernels(&jpeg->coding, device) && jpeg->coding.has_single_scan &&
               !jpeg->is_irregular;
    return form == WEFT_INPUT_ROWS ||
           weft_prefers_source_planes(&transcoder->decoder_source, device);
}

// A later form may fit in less memory: interleaved rows can go through a spill file.
static weft_status plan_full_size(weft_transcoder *transcoder, weft_error *error) {
    weft_status status = WEFT_ERROR_LIMIT;
    for (int i = 0; status == WEFT_ERROR_LIMIT && i < WEFT_ARRAY_LENGTH(full_size_forms); i++)
        if (is_form_possible(transcoder, full_size_forms[i]))
            status = weft_transcoder_plan(transcoder, full_size_forms[i], error);
    return status;
}

// Sets `*is_planned` unless there is no such reduction, or it does not fit.
static weft_status plan_reduced(weft_transcoder *transcoder, int attempt, bool *is_planned,
                                weft_error *error) {
    const weft_jpeg_source *jpeg = &transcoder->jpeg_source;
    *is_planned =
        weft_prefers_decode_kernels(&jpeg->coding, transcoder->loop.runner->workspace.device) &&
        weft_reduced_source_propose(&transcoder->reduced_source, jpeg, attempt,
                                    &transcoder->request);
    if (!*is_planned)
        return WEFT_OK;
    weft_status status = weft_transcoder_plan(transcoder, WEFT_INPUT_REDUCED, error);
    *is_planned = status == WEFT_OK;
    return status == WEFT_ERROR_LIMIT ? WEFT_OK : status;
}

static void raise_need(weft_transcoder *transcoder) {
    const weft_memory_need need = transcoder->memory_plan.need;
    transcoder->need.minimum = MAX(transcoder->need.minimum, need.minimum);
    transcoder->need.preferred = MAX(transcoder->need.preferred, need.preferred);
}

// The need of a reduced input covers whatever replaces it if its error is too large, so that the
// result does not depend on the quota. Planning those takes time, which ample memory saves.
static weft_status add_fallback_needs(weft_transcoder *transcoder, weft_error *error) {
    constexpr size_t AMPLE_BYTES_PER_PIXEL = 16;
    const weft_transcode_job *job = transcoder->progress.job;
    const weft_source *source = &transcoder->request.sources[0];
    const size_t ample_size =
        transcoder->need.preferred + AMPLE_BYTES_PER_PIXEL * source->width * source->height;
    const weft_memory_plan *plan = &transcoder->memory_plan;
    if (ample_size <= MIN(plan->max_memory, plan->device_memory) / weft_max(job->core_count, 1)) {
        const size_t quota = weft_memory_plan_get_quota(plan, ample_size);
        transcoder->need = (weft_memory_need){quota, quota};
        return WEFT_OK;
    }
    WEFT_TRY(plan_full_size(transcoder, error));
    raise_need(transcoder);
    for (int attempt = WEFT_JPEG_REDUCTION_ATTEMPTS - 1; attempt >= 0; attempt--) {
        bool is_planned = false;
        WEFT_TRY(plan_reduced(transcoder, attempt, &is_planned, error));
        if (is_planned)
            raise_need(transcoder);
    }
    return WEFT_OK;
}

// Sets `*is_planned` if every output can be made from the input's blocks, within the memory limit.
static weft_status plan_lossless(weft_transcoder *transcoder, bool *is_planned, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    const weft_jpeg_coding *coding = &transcoder->jpeg_source.coding;
    const weft_image_info *info = *transcoder->source_info;
    *is_planned = job->graph && !job->graph->image_bytes && coding->component_count && job->encode;
    for (int i = 0; *is_planned && i < transcoder->output_count; i++)
        *is_planned = weft_output_may_be_lossless(&job->encode[i], info);
    if (!*is_planned)
        return WEFT_OK;
    WEFT_TRY(weft_prepare_outputs(transcoder->loop.runner, job->graph, transcoder->request, info,
                                  nullptr, (weft_output_forms){}, transcoder->outputs, error));
    for (int i = 0; *is_planned && i < transcoder->output_count; i++) {
        transcoder->block_transforms[i].coding = *coding;
        *is_planned = weft_find_block_transform(weft_runner_get_plan(transcoder->loop.runner), i,
                                                &transcoder->outputs[i], &job->encode[i], info,
                                                &transcoder->block_transforms[i]);
    }
    // The coefficients of the input, and of each output.
    const size_t size = (transcoder->output_count + 1) * weft_jpeg_get_coefficients_size(coding);
    *is_planned &= !job->max_memory || size <= job->max_memory;
    if (*is_planned) {
        transcoder->input_form = WEFT_INPUT_BLOCKS;
        transcoder->need = (weft_memory_need){size, size};
    }
    return WEFT_OK;
}

weft_status weft_transcoder_select_input(weft_transcoder *transcoder, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    if (job->graph && !job->input_pixels)
        transcoder->jpeg_source.coding =
            weft_jpeg_decoder_get_coding(transcoder->decoder_source.decoder);
    bool is_planned = false;
    WEFT_TRY(plan_reduced(transcoder, 0, &is_planned, error));
    if (is_planned) {
        raise_need(transcoder);
        return add_fallback_needs(transcoder, error);
    }
    if (transcoder->input_form != WEFT_INPUT_REDUCED) // which leaves its planes in the request
        WEFT_TRY(plan_lossless(transcoder, &is_planned, error));
    if (is_planned)
        return WEFT_OK;
    WEFT_TRY(plan_full_size(transcoder, error));
    raise_need(transcoder);
    return WEFT_OK;
}

weft_status weft_transcoder_decode_reduced(weft_transcoder *transcoder, weft_error *error) {
    // The next scale has about a tenth of the error.
    constexpr double MAX_EXCESS_TO_RETRY = 12;
    for (int attempt = 1;; attempt++) {
        double excess = 0;
        WEFT_TRY(weft_reduced_source_decode(&transcoder->reduced_source, &transcoder->jpeg_source,
                                            &excess, error));
        if (excess <= 1)
            return WEFT_OK;
        bool is_planned = false;
        if (excess <= MAX_EXCESS_TO_RETRY)
            WEFT_TRY(plan_reduced(transcoder, attempt, &is_planned, error));
        if (!is_planned)
            return plan_full_size(transcoder, error);
    }
}

weft_status weft_transcoder_copy_blocks(weft_transcoder *transcoder, weft_error *error) {
    weft_decoder *decoder = transcoder->decoder_source.decoder;
    weft_jpeg_coding coding;
    int64_t start = weft_clock_get_ns();
    WEFT_TRY(weft_tracer_end_span(
        transcoder->progress.tracer, WEFT_TRACE_DECODE, "decode", start,
        weft_jpeg_decoder_load_coefficients(decoder, &coding, &(bool){}, error)));
    if (!coding.component_count)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "the JPEG file is damaged: a component has no quantization table");
    for (int i = 0; i < transcoder->output_count; i++) {
        transcoder->block_transforms[i].decoder = decoder;
        transcoder->block_transforms[i].coding = coding;
        WEFT_TRY(weft_encoder_sink_open(&transcoder->encoder_sinks[i],
                                        &transcoder->block_transforms[i], error));
    }
    return WEFT_OK;
}
