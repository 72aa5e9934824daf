#include "base/image_layout.h"

#include "base/error.h"

weft_image_layout weft_make_interleaved_layout(weft_pixel_format format) {
    return (weft_image_layout){.plane_count = 1, .planes = {{.format = format, .step = {1, 1}}}};
}

weft_image_layout weft_make_jfif_layout(int chroma_step_x, int chroma_step_y) {
    weft_pixel_format format = weft_make_canonical_format(1, WEFT_UNORM8);
    weft_plane_layout luma = {.format = format, .step = {1, 1}};
    weft_plane_layout chroma = {.format = format, .step = {chroma_step_x, chroma_step_y}};
    return (weft_image_layout){3, {luma, chroma, chroma}, {.model = WEFT_MODEL_YCBCR}};
}

int weft_image_layout_get_channel_count(const weft_image_layout *layout) {
    int count = 0;
    for (int i = 0; i < layout->plane_count; i++)
        count += weft_order_describe(layout->planes[i].format.order)->channels;
    return count;
}

static weft_status check_plane(const weft_plane_layout *plane, int index, weft_error *error) {
    WEFT_TRY(weft_pixel_format_check(plane->format, error));
    if (plane->step[0] < 1 || plane->step[1] < 1)
        return weft_fail(error, WEFT_ERROR_USAGE, "plane %d: step is %dx%d; expected 1 or more",
                         index, plane->step[0], plane->step[1]);
    bool fits = plane->format.sample == WEFT_UNORM16 && plane->bit_depth >= 8 &&
                plane->bit_depth + plane->bit_shift <= 16;
    if ((plane->bit_depth || plane->bit_shift) && !fits)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "plane %d: bit_depth is %d and bit_shift is %d; expected 8 or more bits "
                         "within a 16-bit sample",
                         index, plane->bit_depth, plane->bit_shift);
    return WEFT_OK;
}

weft_status weft_image_layout_check(const weft_image_layout *layout, weft_error *error) {
    if (layout->plane_count < 1 || layout->plane_count > WEFT_MAX_PLANES)
        return weft_fail(error, WEFT_ERROR_USAGE, "plane_count is %d; expected 1 to %d",
                         layout->plane_count, WEFT_MAX_PLANES);
    const weft_color_description *color = &layout->color;
    if (color->model > WEFT_MODEL_YCBCR || color->matrix > WEFT_MATRIX_BT2020)
        return weft_fail(error, WEFT_ERROR_USAGE, "color model %d or matrix %d is unknown",
                         color->model, color->matrix);
    for (int i = 0; i < layout->plane_count; i++) {
        WEFT_TRY(check_plane(&layout->planes[i], i, error));
        if (layout->planes[i].format.premultiplied &&
            (layout->plane_count > 1 || color->model != WEFT_MODEL_RGB))
            return weft_fail(error, WEFT_ERROR_USAGE,
                             "plane %d is premultiplied; only interleaved RGB or gray can be", i);
    }
    int channel_count = weft_image_layout_get_channel_count(layout);
    int min_channel_count = layout->color.model == WEFT_MODEL_YCBCR ? 3 : 1;
    if (channel_count < min_channel_count || channel_count > 4)
        return weft_fail(error, WEFT_ERROR_USAGE, "the planes have %d channels; expected %d to 4",
                         channel_count, min_channel_count);
    return WEFT_OK;
}

static bool are_planes_equal(const weft_plane_layout *a, const weft_plane_layout *b) {
    return weft_pixel_format_equal(a->format, b->format) && a->step[0] == b->step[0] &&
           a->step[1] == b->step[1] && a->bit_depth == b->bit_depth && a->bit_shift == b->bit_shift;
}

bool weft_image_layout_equal(const weft_image_layout *a, const weft_image_layout *b) {
    if (a->plane_count != b->plane_count)
        return false;
    for (int i = 0; i < a->plane_count; i++)
        if (!are_planes_equal(&a->planes[i], &b->planes[i]))
            return false;
    return memcmp(&a->color, &b->color, sizeof a->color) == 0; // its fields are single bytes
}
