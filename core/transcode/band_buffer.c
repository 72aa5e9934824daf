#include "transcode/band_buffer.h"

static size_t get_block_row_size(const weft_band_format *format, int plane) {
    return format->plane_shapes[plane].stride * format->block_heights[plane];
}

static size_t get_offset(const weft_band_buffer *buffer, const weft_band_format *format, int plane,
                         int block_row) {
    size_t offset = buffer->offset;
    for (int p = 0; p < plane; p++)
        offset += buffer->capacity * get_block_row_size(format, p);
    return offset + (block_row - buffer->first_block_row) * get_block_row_size(format, plane);
}

weft_image_view weft_band_buffer_get_view(const weft_band_buffer *buffer,
                                          const weft_band_format *format, weft_span block_rows) {
    weft_image_view view = {.plane_count = format->plane_count, .owns_gaps = true};
    for (int p = 0; p < format->plane_count; p++) {
        weft_plane_view *plane = &view.planes[p];
        *plane = (weft_plane_view){format->plane_shapes[p], buffer->memory,
                                   get_offset(buffer, format, p, block_rows.begin),
                                   .top = block_rows.begin * format->block_heights[p]};
        int bottom = weft_min(block_rows.end * format->block_heights[p], plane->pixels.height);
        plane->pixels.height = weft_max(bottom - plane->top, 0);
        plane->pixels.data = buffer->data ? buffer->data + plane->offset : nullptr;
    }
    return view;
}

void weft_band_buffer_copy_rows(const weft_band_buffer *source, const weft_band_buffer *destination,
                                const weft_band_format *format, weft_span block_rows) {
    for (int p = 0; p < format->plane_count; p++)
        memmove(destination->data + get_offset(destination, format, p, block_rows.begin),
                source->data + get_offset(source, format, p, block_rows.begin),
                weft_span_get_length(block_rows) * get_block_row_size(format, p));
}
