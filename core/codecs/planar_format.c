#include "codecs/planar_format.h"

#include "base/error.h"

weft_status weft_check_band_rows(const weft_pixels *shape, int first_row, const weft_pixels *rows,
                                 weft_error *error) {
    int max_row_count = shape->height - first_row;
    if (rows->width == shape->width && rows->height >= 1 && rows->height <= max_row_count &&
        weft_pixel_format_equal(rows->format, shape->format))
        return WEFT_OK;
    char actual[WEFT_FORMAT_NAME_SIZE], expected[WEFT_FORMAT_NAME_SIZE];
    return weft_fail(error, WEFT_ERROR_USAGE,
                     "rows are %dx%d %s; expected width %d, at most %d rows and format %s",
                     rows->width, rows->height, weft_pixel_format_name(rows->format, actual),
                     shape->width, max_row_count, weft_pixel_format_name(shape->format, expected));
}

weft_status weft_planar_format_check_band(const weft_planar_format *format, int image_width,
                                          int image_height, int first_row,
                                          const weft_planar_band *band, int *row_count,
                                          weft_error *error) {
    const weft_image_layout *layout = &format->layout;
    if (!layout->plane_count || band->plane_count != layout->plane_count)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "plane_count is %d; the codec exchanges %d planes", band->plane_count,
                         layout->plane_count);
    int plane_row_count = weft_clamp(band->planes[0].height, 0, image_height);
    *row_count = weft_min(plane_row_count * layout->planes[0].step[1], image_height - first_row);
    int end_row = first_row + *row_count;
    if (end_row < image_height && *row_count % format->row_alignment)
        return weft_fail(error, WEFT_ERROR_USAGE, "the band has %d rows; expected a multiple of %d",
                         *row_count, format->row_alignment);
    for (int i = 0; i < layout->plane_count; i++) {
        weft_pixels shape = weft_plane_get_shape(&layout->planes[i], image_width, end_row);
        int first_plane_row = weft_divide_up(first_row, layout->planes[i].step[1]);
        WEFT_TRY(weft_check_band_rows(&shape, first_plane_row, &band->planes[i], error));
        if (band->planes[i].height != shape.height - first_plane_row)
            return weft_fail(error, WEFT_ERROR_USAGE, "plane %d has %d rows; expected %d", i,
                             band->planes[i].height, shape.height - first_plane_row);
    }
    return WEFT_OK;
}
