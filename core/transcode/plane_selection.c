#include "transcode/plane_selection.h"

#include "jpeg/programs.h"

// At other steps, such as those of 4:1:1, the kernels interpolate where libjpeg replicates.
bool weft_layout_matches_codec(const weft_image_layout *layout) {
    for (int p = 0; p < layout->plane_count; p++)
        if (layout->planes[p].step[WEFT_X] > 2 || layout->planes[p].step[WEFT_Y] > 2)
            return false;
    return layout->plane_count > 1;
}

bool weft_prefers_decode_kernels(const weft_jpeg_coding *coding, const weft_device *device) {
    constexpr int64_t MIN_PIXEL_COUNT = 1 << 17;
    return (int64_t)coding->width * coding->height >= MIN_PIXEL_COUNT &&
           weft_jpeg_is_device_supported(device);
}

static bool resizes_source(const weft_graph *graph) {
    for (const weft_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        if (node->filter->get_downscale_factor && node->inputs[0] == WEFT_NODE_SOURCE)
            return true;
    return false;
}

bool weft_prefers_source_planes(const weft_decoder_source *source, const weft_device *device) {
    const weft_transcode_job *job = source->progress->job;
    if (!job->graph || !source->decoder || source->info->orientation != 1 ||
        !weft_layout_matches_codec(&source->info->planar.layout))
        return false;
    // A CPU resamples interleaved 8-bit rows directly, which is faster than converting them first.
    return !device->shares_memory || !resizes_source(job->graph);
}

weft_output_forms weft_select_output_forms(const weft_transcode_job *job,
                                           const weft_device *device) {
    // The kernels round once where libjpeg rounds twice, so the planes differ by up to one level.
    if (!job->graph || job->exact)
        return (weft_output_forms){};
    const int64_t min_pixel_count = device->shares_memory ? 1 << 18 : 1 << 15;
    return (weft_output_forms){!device->shares_memory,
                               weft_jpeg_is_device_supported(device) ? min_pixel_count : 0};
}
