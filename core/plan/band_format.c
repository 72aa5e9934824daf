#include "plan/band_format.h"

// `first_plane` has the size of the layout's first plane, whose steps divide those of the others.
static weft_band_format make_format(const weft_image_layout *layout, const weft_stage *first_plane,
                                    weft_band_storage storage) {
    int block_size[2] = {weft_max(storage.block_size[WEFT_X], 1),
                         weft_max(storage.block_size[WEFT_Y], 1)};
    for (int p = 1; p < layout->plane_count; p++)
        for (int axis = 0; axis < 2; axis++)
            block_size[axis] = weft_max(block_size[axis], layout->planes[p].step[axis] /
                                                              layout->planes[0].step[axis]);
    weft_band_format format = {.location = storage.location,
                               .plane_count = layout->plane_count,
                               .block_row_count =
                                   weft_divide_up(first_plane->size[WEFT_Y], block_size[WEFT_Y])};
    int padded_width = weft_round_up(first_plane->size[WEFT_X], block_size[WEFT_X]);
    for (int p = 0; p < layout->plane_count; p++) {
        weft_plane_layout plane = layout->planes[p];
        for (int axis = 0; axis < 2; axis++)
            plane.step[axis] /= layout->planes[0].step[axis];
        weft_pixels *shape = &format.plane_shapes[p];
        *shape = weft_plane_get_shape(&plane, first_plane->size[WEFT_X], first_plane->size[WEFT_Y]);
        shape->stride = padded_width / plane.step[WEFT_X] * weft_pixel_size(plane.format);
        format.block_heights[p] = block_size[WEFT_Y] / plane.step[WEFT_Y];
        format.block_row_size += shape->stride * format.block_heights[p];
    }
    return format;
}

weft_band_format weft_plan_get_source_format(const weft_plan *plan, int source,
                                             weft_band_storage storage) {
    return make_format(&plan->source_layouts[source], plan->sources[source], storage);
}

weft_band_format weft_plan_get_output_format(const weft_plan *plan, int output,
                                             weft_band_storage storage) {
    return make_format(&plan->output_layouts[output], plan->outputs[output], storage);
}
