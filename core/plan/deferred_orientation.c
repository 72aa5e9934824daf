// A photo that is stored rotated can be shrunk as it is stored, and oriented afterwards. That moves
// fewer pixels, and lets the file's rows stream through.
#include "plan/sources.h"

// The same sampling, of an input of `size` positions that runs the other way.
static weft_sampling reverse_sampling(weft_sampling sampling, int size) {
    sampling.first = size - 1 - (sampling.first + (sampling.size - 1) * sampling.step);
    sampling.scale = -sampling.scale;
    return sampling;
}

// Whether `result_size` bytes of floats are available, and no more than the stored image has.
static bool is_deferral_profitable(const weft_builder *builder, size_t result_size) {
    const weft_builder_source *source = &builder->first_source;
    size_t sample_size = weft_sample_describe(source->planes[0]->format.sample)->size;
    size_t pixel_size = source->stored->format.order ? weft_pixel_size(source->stored->format)
                                                     : sample_size * source->stored->channels;
    return source->description->orientation > 2 &&
           result_size <= builder->persistent_memory_limit &&
           result_size <= pixel_size * source->stored->size[WEFT_X] * source->stored->size[WEFT_Y];
}

const weft_stage *weft_add_resample_before_orientation(weft_builder *builder,
                                                       const weft_stage *input,
                                                       const weft_sampling sampling[2],
                                                       weft_border border) {
    const weft_builder_source *source = &builder->first_source;
    if (input != source->upright)
        return weft_add_resample(builder, input, sampling, border);
    size_t size = sizeof(float) * input->channels * sampling[WEFT_X].size * sampling[WEFT_Y].size;
    bool resamples_planes =
        weft_source_has_reduced_planes(source->description) && border == WEFT_BORDER_REPEAT;
    if (!resamples_planes && !is_deferral_profitable(builder, size))
        return weft_add_resample(builder, input, sampling, border);

    int orientation = source->description->orientation;
    weft_sampling stored_sampling[2];
    for (int axis = 0; axis < 2; axis++)
        stored_sampling[axis ^ (orientation >= 5)] =
            weft_orientation_reverses_axis(orientation, axis)
                ? reverse_sampling(sampling[axis], input->size[axis])
                : sampling[axis];
    const weft_stage *stage =
        resamples_planes ? weft_add_reduced_planes_resample(builder, stored_sampling)
                         : weft_add_resample(builder, source->stored, stored_sampling, border);
    if (orientation > 2) { // which takes the rows out of order
        if (size > builder->persistent_memory_limit)
            size = builder->persistent_memory_limit;
        builder->persistent_memory_limit -= size;
        stage = weft_add_persistent_copy(builder, stage);
    }
    return weft_add_orientation(builder, stage, orientation);
}
