// What one of a job's outputs is, and how it relates to the input's file.
#pragma once

#include "codecs/jpeg/jpeg_coding.h"
#include "metadata/metadata.h"
#include "plan/plan.h"
#include "transcode/transcode_job.h"

typedef struct weft_output_description {
    weft_pixels shape;            // as interleaved pixels
    weft_planar_format planar;    // the planes that the encoder takes instead; zeroed if none
    weft_jpeg_coding scan_coding; // has components if kernels encode the output
    weft_geometry geometry;       // from the job's upright input
    bool has_new_profile;
    weft_bytes profile; // owned by the plan
    bool has_extra_band;
    bool is_alpha_consumed; // the graph itself removed the input's alpha
    bool replaces_input;
} weft_output_description;

// Updates all of `output` that follows from the plan.
void weft_output_description_update(weft_output_description *output, const weft_plan *plan,
                                    int index, weft_bytes source_profile);

// A copy of `source`, which may be nullptr, with the fields that relate it to `output`. The result
// may point to `metadata`.
weft_image_info weft_output_description_get_info(const weft_output_description *output,
                                                 const weft_image_info *source,
                                                 weft_metadata *metadata);
