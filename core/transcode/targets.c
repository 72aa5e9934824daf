#include "transcode/targets.h"

#include "codecs/jpeg/jpeg_coded_data.h"
#include "runtime/runner_state.h"

static int get_channel_count(weft_pixel_format format) {
    return weft_order_describe(format.order)->channels;
}

bool weft_select_encoder_target(const weft_encode_options *options, const weft_image_info *source,
                                const weft_output_description *output, weft_target *target) {
    weft_metadata metadata;
    weft_image_info info = weft_output_description_get_info(output, source, &metadata);
    weft_pixel_format format = output->shape.format;
    weft_encoder_input input = weft_select_encoder_input(options, info.metadata ? &info : nullptr,
                                                         get_channel_count(format), format.sample);
    if (!input.flatten && weft_pixel_format_equal(input.format, format))
        return false;
    *target = (weft_target){.format = input.format, .flatten = input.flatten};
    memcpy(target->background, input.background, sizeof target->background);
    return true;
}

static weft_status prepare_request(weft_runner *runner, const weft_graph *graph,
                                   const weft_request *request, weft_output_description *outputs,
                                   weft_error *error) {
    weft_pixels shapes[WEFT_MAX_OUTPUTS];
    WEFT_TRY(weft_runner_prepare(runner, graph, request, shapes, error));
    for (int i = 0; i < graph->output_count; i++)
        weft_output_description_update(&outputs[i], weft_runner_get_plan(runner), i,
                                       request->sources[0].profile);
    return WEFT_OK;
}

// Makes `target` the planes that kernels or the encoder take, if there are any that `forms` allows.
static bool select_planar_target(const weft_encode_options *options, const weft_image_info *source,
                                 weft_output_forms forms, weft_output_description *output,
                                 weft_target *target) {
    weft_pixels shape = output->shape;
    shape.format = target->format.order ? target->format : shape.format;
    const bool allows_scan = forms.min_scan_pixel_count &&
                             (int64_t)shape.width * shape.height >= forms.min_scan_pixel_count;
    if (!allows_scan && !forms.allows_planes)
        return false;
    weft_metadata metadata;
    weft_image_info info = weft_output_description_get_info(output, source, &metadata);
    source = info.metadata ? &info : nullptr;
    const weft_jpeg_coding coding =
        allows_scan ? weft_jpeg_select_coding(options, source, &shape) : (weft_jpeg_coding){};
    if (coding.has_single_scan) {
        output->scan_coding = coding;
        target->row_alignment = 8 * coding.luma_sampling[1];
    }
    const weft_planar_format planar = weft_select_encoder_planes(options, source, &shape);
    if (!weft_layout_matches_codec(&planar.layout) ||
        !(coding.has_single_scan || forms.allows_planes))
        return coding.has_single_scan;
    output->shape = shape;
    output->planar = planar;
    target->layout = planar.layout;
    target->row_alignment = planar.row_alignment;
    return true;
}

weft_status weft_prepare_outputs(weft_runner *runner, const weft_graph *graph, weft_request request,
                                 const weft_image_info *source, const weft_encode_options *encode,
                                 weft_output_forms forms, weft_output_description *outputs,
                                 weft_error *error) {
    for (int i = 0; i < graph->output_count; i++) {
        outputs[i].planar = (weft_planar_format){};
        outputs[i].scan_coding = (weft_jpeg_coding){};
    }
    WEFT_TRY(prepare_request(runner, graph, &request, outputs, error));
    const weft_source *input = &request.sources[0];
    bool has_alpha = weft_has_alpha(get_channel_count(input->format)) && !input->has_extra_band;
    bool has_targets = false;
    for (int i = 0; i < graph->output_count; i++) {
        outputs[i].is_alpha_consumed =
            has_alpha && !weft_has_alpha(get_channel_count(outputs[i].shape.format));
        if (!encode)
            continue;
        weft_target *target = &request.targets[i];
        has_targets |= weft_select_encoder_target(&encode[i], source, &outputs[i], target);
        has_targets |= select_planar_target(&encode[i], source, forms, &outputs[i], target);
    }
    return has_targets ? prepare_request(runner, graph, &request, outputs, error) : WEFT_OK;
}

weft_status weft_prepare_for_encoders(weft_runner *runner, const weft_graph *graph,
                                      weft_request request, const weft_image_info *source,
                                      const weft_encode_options *encode, weft_pixels *shapes,
                                      weft_error *error) {
    weft_output_description outputs[WEFT_MAX_OUTPUTS] = {};
    WEFT_TRY(weft_prepare_outputs(runner, graph, request, source, encode, (weft_output_forms){},
                                  outputs, error));
    for (int i = 0; i < graph->output_count; i++)
        shapes[i] = outputs[i].shape;
    return WEFT_OK;
}
