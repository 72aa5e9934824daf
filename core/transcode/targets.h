// Plans a graph so that each output has the pixel format that its encoder takes.
#pragma once

#include "runtime/runner.h"
#include "transcode/output_description.h"
#include "transcode/plane_selection.h"

// If the encoder does not take the output's present format, sets `target` to the form that it does
// take and returns true. `source` may be nullptr.
bool weft_select_encoder_target(const weft_encode_options *options, const weft_image_info *source,
                                const weft_output_description *output, weft_target *target);

// Prepares `runner`, and updates each of `outputs`. If `encode` is nullptr, the outputs keep the
// formats that the graph produces. Otherwise they take the first of `forms` that their encoder
// does.
weft_status weft_prepare_outputs(weft_runner *runner, const weft_graph *graph, weft_request request,
                                 const weft_image_info *source, const weft_encode_options *encode,
                                 weft_output_forms forms, weft_output_description *outputs,
                                 weft_error *error);

// The same for interleaved outputs that replace nothing, of which only the shapes are needed.
weft_status weft_prepare_for_encoders(weft_runner *runner, const weft_graph *graph,
                                      weft_request request, const weft_image_info *source,
                                      const weft_encode_options *encode, weft_pixels *shapes,
                                      weft_error *error);
