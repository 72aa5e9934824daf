// Plans a job from its input's header: the request, the loop's source and sinks, and the memory.
#include "metadata/color_chunks.h"
#include "runtime/runner_state.h"
#include "transcode/plane_selection.h"
#include "transcode/targets.h"
#include "transcode/transcoder_state.h"

#include <inttypes.h>
#include <sys/param.h>

static constexpr size_t MAX_PERSISTENT_SIZE = 128 << 20; // every OpenCL device allows such a buffer

static const weft_graph *get_graph(const weft_transcode_job *job) {
    static weft_graph_output output = {.from = WEFT_NODE_SOURCE, .name = "output"};
    static const weft_graph identity = {
        .source_count = 1, .sources = {"source"}, .output_count = 1, .outputs = &output};
    return job->graph ? job->graph : &identity;
}

static weft_status open_input(weft_transcoder *transcoder, weft_source *source, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    const weft_pixels *pixels = job->input_pixels;
    if (pixels) {
        transcoder->input_view = weft_image_view_from_pixels(pixels, 0);
        transcoder->source_info = &job->input_info;
        *source = (weft_source){pixels->width, pixels->height, pixels->format, .orientation = 1};
        return WEFT_OK;
    }
    WEFT_TRY(weft_decoder_source_open(&transcoder->decoder_source, error));
    transcoder->source_info = &transcoder->decoder_source.info;
    const weft_image_info *info = transcoder->decoder_source.info;
    *source =
        (weft_source){info->width, info->height, info->format, .orientation = info->orientation};
    if (job->input_format)
        *job->input_format = info->file_format;
    return WEFT_OK;
}

// Describes the output of a job without a graph as its input, and returns whether that suffices.
static bool try_pass_through(weft_transcoder *transcoder) {
    const weft_transcode_job *job = transcoder->progress.job;
    const weft_source *source = &transcoder->request.sources[0];
    weft_output_description *output = &transcoder->outputs[0];
    output->shape =
        (weft_pixels){.width = source->width, .height = source->height, .format = source->format};
    output->has_extra_band = source->has_extra_band;
    if (!job->encode)
        return !job->input_pixels && source->orientation == 1;
    return job->input_pixels &&
           !weft_select_encoder_target(job->encode, job->input_info, output, &(weft_target){});
}

weft_status weft_transcoder_read_header(weft_transcoder *transcoder, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    if (get_graph(job)->source_count > 1)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the pipeline has %d inputs, so it cannot run on one file",
                         get_graph(job)->source_count);
    weft_request *request = &transcoder->request;
    weft_source *source = &request->sources[0];
    WEFT_TRY(open_input(transcoder, source, error));
    const weft_image_info *info = *transcoder->source_info;
    if (info) {
        source->has_extra_band = info->has_extra_band;
        source->profile = weft_metadata_resolve_profile(&transcoder->arena, info->metadata);
    }
    if (source->profile.size) // the decoder frees its own when it is rewound
        source->profile.data =
            weft_arena_copy(&transcoder->arena, source->profile.data, source->profile.size, 1);
    if (transcoder->arena.failed)
        return weft_fail_memory(error);
    request->exact = job->exact;
    request->persistent_memory_limit =
        MIN((job->max_memory ? job->max_memory : SIZE_MAX) / 4, MAX_PERSISTENT_SIZE);
    transcoder->needs_kernels = job->graph || !try_pass_through(transcoder);
    return WEFT_OK;
}

static weft_status check_output_sizes(const weft_transcoder *transcoder, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    uint64_t max_pixels =
        job->decode && job->decode->max_pixels ? job->decode->max_pixels : WEFT_DEFAULT_MAX_PIXELS;
    for (int i = 0; !job->input_pixels && i < transcoder->output_count; i++) {
        const weft_pixels *shape = &transcoder->outputs[i].shape;
        if ((uint64_t)shape->width * shape->height > max_pixels)
            return weft_fail(error, WEFT_ERROR_LIMIT,
                             "the output would be %dx%d, over the limit of %" PRIu64
                             " pixels ('max_pixels')",
                             shape->width, shape->height, max_pixels);
    }
    return WEFT_OK;
}

static weft_band_source get_band_source(weft_transcoder *transcoder) {
    const weft_band_storage full_image = {.location = WEFT_BAND_FULL_IMAGE};
    if (transcoder->progress.job->input_pixels)
        return (weft_band_source){full_image, .images = &transcoder->input_view};
    if (transcoder->input_form == WEFT_INPUT_REDUCED)
        return (weft_band_source){full_image, .images = &transcoder->reduced_source.view};
    return transcoder->input_form == WEFT_INPUT_SCAN
               ? weft_jpeg_source_get_band_source(&transcoder->jpeg_source)
               : weft_decoder_source_get_band_source(&transcoder->decoder_source);
}

static weft_band_sink get_band_sink(weft_transcoder *transcoder, int index) {
    if (!transcoder->progress.job->encode)
        return (weft_band_sink){{.location = WEFT_BAND_FULL_IMAGE},
                                .image = &transcoder->output_views[index]};
    return transcoder->outputs[index].scan_coding.component_count
               ? weft_scan_sink_get_band_sink(&transcoder->scan_sinks[index])
               : weft_encoder_sink_get_band_sink(&transcoder->encoder_sinks[index]);
}

void weft_transcoder_connect_loop(weft_transcoder *transcoder) {
    transcoder->loop.source = get_band_source(transcoder);
    for (int i = 0; i < transcoder->output_count; i++)
        transcoder->band_sinks[i] = get_band_sink(transcoder, i);
    transcoder->loop.sinks = transcoder->band_sinks;
}

static size_t get_input_memory(const weft_transcoder *transcoder) {
    if (transcoder->progress.job->input_pixels)
        return 0;
    const size_t size = transcoder->decoder_source.info->memory_size;
    if (transcoder->input_form == WEFT_INPUT_REDUCED)
        return size + weft_reduced_source_get_memory(&transcoder->reduced_source,
                                                     &transcoder->jpeg_source);
    return size + (transcoder->input_form == WEFT_INPUT_SCAN
                       ? weft_jpeg_source_get_memory(&transcoder->jpeg_source)
                       : 0);
}

static size_t get_output_memory(const weft_transcoder *transcoder) {
    size_t size = 0, shared_size = 0;
    for (int i = 0; transcoder->progress.job->encode && i < transcoder->output_count; i++) {
        size += weft_encoder_sink_get_memory(&transcoder->encoder_sinks[i]);
        if (transcoder->outputs[i].scan_coding.component_count)
            shared_size = MAX(shared_size, weft_scan_sink_get_memory(&transcoder->scan_sinks[i]));
    }
    return size + shared_size;
}

static weft_status plan_outputs(weft_transcoder *transcoder, weft_output_forms forms,
                                weft_memory_budget budget, weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    WEFT_TRY(weft_prepare_outputs(transcoder->loop.runner, get_graph(job), transcoder->request,
                                  *transcoder->source_info, job->encode, forms, transcoder->outputs,
                                  error));
    for (int i = 0; job->input_pixels && i < transcoder->output_count; i++)
        transcoder->outputs[i].geometry.preserves_values = false; // the caller may have edited them
    WEFT_TRY(check_output_sizes(transcoder, error));
    weft_transcoder_connect_loop(transcoder);
    budget.codec_size += get_output_memory(transcoder);
    return weft_memory_plan_create(&transcoder->loop, budget, &transcoder->memory_plan, error);
}

weft_status weft_transcoder_plan(weft_transcoder *transcoder, weft_input_form form,
                                 weft_error *error) {
    const weft_transcode_job *job = transcoder->progress.job;
    transcoder->input_form = form;
    const weft_memory_budget budget = {job->max_memory, get_input_memory(transcoder),
                                       get_graph(job)->image_bytes};
    WEFT_TRY(weft_memory_budget_check(budget, error)); // since planning decodes the overlays

    weft_decoder_source *source = &transcoder->decoder_source;
    const bool reads_planes = form == WEFT_INPUT_PLANES || form == WEFT_INPUT_SCAN;
    source->planar = reads_planes ? source->info->planar : (weft_planar_format){};
    weft_source *description = &transcoder->request.sources[0];
    const weft_reduced_source *reduced =
        form == WEFT_INPUT_REDUCED ? &transcoder->reduced_source : &(weft_reduced_source){};
    description->layout = reads_planes ? source->planar.layout : reduced->layout;
    memcpy(description->reduced_planes, reduced->planes, sizeof reduced->planes);
    weft_output_forms forms =
        weft_select_output_forms(job, transcoder->loop.runner->workspace.device);
    weft_status status = plan_outputs(transcoder, forms, budget, error);
    // The last form leaves out the encoding kernels too, whose buffers may be what does not fit.
    if (status == WEFT_ERROR_LIMIT && form == WEFT_INPUT_ROWS)
        status = plan_outputs(transcoder, (weft_output_forms){}, budget, error);
    return status;
}
