#include "transcode/lossless_transform.h"

#include <math.h>
#include <stdlib.h>

bool weft_output_may_be_lossless(const weft_encode_options *options,
                                 const weft_image_info *source) {
    return (options->format ? options->format : source->file_format) == WEFT_FILE_JPEG &&
           !options->quality && !options->subsampling;
}

static bool is_consecutive(weft_ints indices) {
    for (int i = 1; i < indices.count; i++)
        if (abs(indices.values[i] - indices.values[0]) != i ||
            abs(indices.values[i] - indices.values[i - 1]) != 1)
            return false;
    return true;
}

// Given that the output only copies samples: whether it neither repeats nor skips any.
static bool moves_rigidly(const weft_stage *output) {
    for (const weft_stage *stage = output; stage->input_count > 0; stage = stage->inputs[0])
        if (stage->kind == WEFT_STAGE_REMAP && !(is_consecutive(stage->remap.indices[WEFT_X]) &&
                                                 is_consecutive(stage->remap.indices[WEFT_Y])))
            return false;
    return true;
}

bool weft_find_block_transform(const weft_plan *plan, int index,
                               const weft_output_description *output,
                               const weft_encode_options *options, const weft_image_info *source,
                               weft_jpeg_block_transform *transform) {
    // A copy in which nothing moves is a request to compress the file again.
    const bool is_plain_copy =
        output->geometry.kind == WEFT_GEOMETRY_IDENTITY && !output->replaces_input;
    if (!output->geometry.preserves_values || output->geometry.kind == WEFT_GEOMETRY_UNKNOWN ||
        is_plain_copy || !moves_rigidly(plan->outputs[index]))
        return false;
    weft_metadata metadata;
    const weft_image_info info = weft_output_description_get_info(output, source, &metadata);
    if (!weft_jpeg_select_coding(options, &info, &output->shape).component_count)
        return false;

    const weft_geometry to_upright =
        weft_orientation_get_geometry(source->orientation, (int[]){source->width, source->height});
    const weft_geometry to_output = weft_geometry_compose(&to_upright, &output->geometry);
    const weft_geometry to_stored = weft_geometry_invert(&to_output);
    const double (*matrix)[3] = to_stored.matrix.elements;
    const bool is_identity = to_stored.kind == WEFT_GEOMETRY_IDENTITY;
    transform->is_transposed = !is_identity && fabs(matrix[0][1]) > 0.5;
    for (int axis = 0; axis < 2; axis++) {
        const int stored_axis = axis ^ transform->is_transposed;
        const double direction = is_identity ? 1 : matrix[stored_axis][axis];
        const double origin = is_identity ? 0 : matrix[stored_axis][2];
        transform->is_reversed[axis] = direction < 0;
        transform->origin[axis] = (int)lround(origin);
        if (fabs(fabs(direction) - 1) > 1e-9 || fabs(origin - transform->origin[axis]) > 1e-6 ||
            transform->origin[axis] % (8 * transform->coding.luma_sampling[stored_axis]))
            return false;
    }
    return true;
}
