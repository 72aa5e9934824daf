#include "base/machine.h"
#include "runtime/runner_pool.h"
#include "runtime/runner_state.h"
#include "transcode/band_loop.h"
#include "transcode/transcoder_state.h"

#include <stdlib.h>

// Close `*result` afterwards, whatever the outcome.
static weft_status create_transcoder(const weft_transcode_job *job, weft_transcoder **result,
                                     weft_error *error) {
    weft_transcoder *transcoder = *result = calloc(1, sizeof *transcoder);
    if (!transcoder)
        return weft_fail_memory(error);
    int count = weft_transcode_job_get_output_count(job);
    weft_arena *arena = &transcoder->arena;
    transcoder->progress.job = job;
    transcoder->decoder_source.progress = &transcoder->progress;
    transcoder->outputs = WEFT_NEW(arena, weft_output_description, count);
    transcoder->encoder_sinks = WEFT_NEW(arena, weft_encoder_sink, count);
    transcoder->scan_sinks = WEFT_NEW(arena, weft_scan_sink, count);
    transcoder->block_transforms = WEFT_NEW(arena, weft_jpeg_block_transform, count);
    transcoder->output_views = WEFT_NEW(arena, weft_image_view, count);
    transcoder->band_sinks = WEFT_NEW(arena, weft_band_sink, count);
    if (arena->failed)
        return weft_fail_memory(error);
    transcoder->output_count = count;
    for (int i = 0; i < count; i++)
        transcoder->outputs[i].replaces_input = job->replacing_outputs >> i & 1;
    WEFT_TRY(weft_transcoder_read_header(transcoder, error));
    for (int i = 0; i < count; i++)
        transcoder->encoder_sinks[i] = (weft_encoder_sink){
            &transcoder->progress, i, &transcoder->outputs[i], .source = transcoder->source_info};
    weft_transcoder_connect_loop(transcoder);
    return WEFT_OK;
}

static void trim_workspace(void *workspace) {
    weft_jpeg_workspace_trim(workspace);
}

static void destroy_workspace(void *workspace) {
    weft_jpeg_workspace_destroy(workspace);
}

// The JPEG kernels and their buffers stay with the runner from one job to the next.
static weft_status attach_jpeg_workspace(weft_transcoder *transcoder, weft_runner *runner,
                                         weft_error *error) {
    weft_runner_attachment *attachment = &runner->attachment;
    if (!attachment->state)
        *attachment = (weft_runner_attachment){
            weft_jpeg_workspace_create(runner->workspace.device, runner->workspace.queue),
            trim_workspace, destroy_workspace};
    transcoder->jpeg_source = (weft_jpeg_source){.input = &transcoder->decoder_source,
                                                 .loop = &transcoder->loop,
                                                 .workspace = attachment->state};
    for (int i = 0; i < transcoder->output_count; i++)
        transcoder->scan_sinks[i] = (weft_scan_sink){.file = &transcoder->encoder_sinks[i],
                                                     .loop = &transcoder->loop,
                                                     .workspace = attachment->state};
    return attachment->state ? WEFT_OK : weft_fail_memory(error);
}

static weft_status plan_on_runner(weft_transcoder *transcoder, weft_runner *runner,
                                  weft_error *error) {
    transcoder->progress.tracer = weft_runner_get_tracer(runner);
    transcoder->loop.runner = runner;
    transcoder->loop.core_count = transcoder->progress.job->core_count;
    transcoder->loop.active_loop_count = transcoder->progress.job->active_job_count;
    if (!transcoder->needs_kernels)
        return WEFT_OK;
    WEFT_TRY(attach_jpeg_workspace(transcoder, runner, error));
    return weft_transcoder_select_input(transcoder, error);
}

weft_status weft_transcoder_open(weft_runner *runner, const weft_transcode_job *job,
                                 weft_transcoder **transcoder, weft_error *error) {
    weft_status status = create_transcoder(job, transcoder, error);
    if (status == WEFT_OK)
        status = plan_on_runner(*transcoder, runner, error);
    if (status != WEFT_OK) {
        weft_transcoder_close(*transcoder);
        *transcoder = nullptr;
    }
    return status;
}

void weft_transcoder_close(weft_transcoder *transcoder) {
    if (!transcoder)
        return;
    for (int i = 0; i < transcoder->output_count; i++) {
        weft_scan_sink_close(&transcoder->scan_sinks[i]);
        weft_encoder_sink_close(&transcoder->encoder_sinks[i]);
    }
    weft_decoder_source_close(&transcoder->decoder_source);
    weft_arena_free(&transcoder->arena);
    free(transcoder);
}

const weft_image_info *weft_transcoder_get_source_info(const weft_transcoder *transcoder) {
    return *transcoder->source_info;
}

weft_memory_need weft_transcoder_get_memory_need(const weft_transcoder *transcoder) {
    return transcoder->need;
}

static weft_status allocate_outputs(weft_transcoder *transcoder, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    for (int i = 0; i < transcoder->output_count; i++) {
        weft_metadata metadata;
        weft_image_info info = weft_output_description_get_info(
            &transcoder->outputs[i], *transcoder->source_info, &metadata);
        weft_pixels pixels = transcoder->outputs[i].shape;
        WEFT_TRY(job->allocate_output(job->user, i, &info, &pixels, error));
        transcoder->output_views[i] = weft_image_view_from_pixels(&pixels, 0);
    }
    return WEFT_OK;
}

static weft_status transfer_rows(weft_transcoder *transcoder, size_t quota, weft_error *error) {
    const weft_band_loop *loop = &transcoder->loop;
    if (transcoder->input_form == WEFT_INPUT_BLOCKS)
        return weft_transcoder_copy_blocks(transcoder, error);
    if (transcoder->needs_kernels)
        return weft_band_loop_run(
            loop, weft_memory_plan_get_limits(&transcoder->memory_plan, quota), error);
    if (loop->source.images)
        return loop->sinks[0].operations->write(loop->sinks[0].state, loop->source.images, error);
    return loop->source.operations->read(loop->source.state, loop->sinks[0].image, error);
}

weft_status weft_transcoder_run(weft_transcoder *transcoder, size_t memory_quota,
                                weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    if (transcoder->input_form == WEFT_INPUT_REDUCED)
        WEFT_TRY(weft_transcoder_decode_reduced(transcoder, error));
    if (!job->encode)
        WEFT_TRY(allocate_outputs(transcoder, error));
    WEFT_TRY(transfer_rows(transcoder, memory_quota, error));
    for (int i = 0; i < transcoder->output_count; i++) {
        if (job->encode)
            WEFT_TRY(weft_encoder_sink_finish(&transcoder->encoder_sinks[i], error));
        if (job->losses && !job->input_pixels)
            weft_loss_list_append(&job->losses[i],
                                  weft_decoder_get_losses(transcoder->decoder_source.decoder));
    }
    return WEFT_OK;
}

static size_t get_entire_budget(const weft_transcode_job *job) {
    return job->max_memory ? job->max_memory : SIZE_MAX;
}

weft_status weft_transcode_job_run(weft_runner *runner, const weft_transcode_job *job,
                                   weft_error *error) {
    weft_transcoder *transcoder;
    weft_status status = weft_transcoder_open(runner, job, &transcoder, error);
    if (status == WEFT_OK)
        status = weft_transcoder_run(transcoder, get_entire_budget(job), error);
    weft_transcoder_close(transcoder);
    return status;
}

weft_status weft_transcode_job_run_in_context(weft_context *context, int device,
                                              weft_transcode_job job, weft_error *error) {
    WEFT_REQUIRE(context, error);
    weft_transcoder *transcoder;
    weft_runner *runner = nullptr;
    weft_status status = create_transcoder(&job, &transcoder, error);
    if (status == WEFT_OK && transcoder->needs_kernels)
        status = weft_runner_acquire(context, device, &runner, error);
    if (runner) {
        bool has_codec = job.encode || !job.input_pixels;
        job.core_count = has_codec ? weft_machine_get_limits().cores : 1;
        job.active_job_count = weft_runner_pool_get_borrowed_count(runner);
        status = plan_on_runner(transcoder, runner, error);
    }
    if (status == WEFT_OK)
        status = weft_transcoder_run(transcoder, get_entire_budget(&job), error);
    weft_transcoder_close(transcoder);
    if (runner)
        weft_runner_release(runner);
    return status;
}
