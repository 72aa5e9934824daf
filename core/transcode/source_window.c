#include "transcode/source_window.h"

#include "base/error.h"
#include "transcode/spill_file.h"

#include <unistd.h>

static weft_band_buffer *switch_buffer(weft_source_window *window) {
    window->current_buffer = (window->current_buffer + 1) % window->buffer_count;
    return &window->buffers[window->current_buffer];
}

// Reads `block_rows` through `buffer`, which loses its contents. They go to the spill file if there
// is one, and are otherwise discarded.
static weft_status read_through(const weft_source_window *window, weft_band_buffer buffer,
                                weft_span block_rows, weft_error *error) {
    for (int row = block_rows.begin; row < block_rows.end; row += buffer.capacity) {
        buffer.first_block_row = row;
        weft_image_view band = weft_band_buffer_get_view(
            &buffer, &window->format,
            (weft_span){row, weft_min(row + buffer.capacity, block_rows.end)});
        WEFT_TRY(window->source->operations->read(window->source->state, &band, error));
        if (window->spill_fd >= 0)
            WEFT_TRY(weft_spill_file_write(window->spill_fd, &band.planes[0], error));
    }
    return WEFT_OK;
}

// Slides the host buffers down to `rows`. `next_row` is the next that the source yields.
static weft_status refill_buffer(weft_source_window *window, weft_span rows, int next_row,
                                 weft_error *error) {
    const weft_band_source *source = window->source;
    weft_band_buffer previous = window->buffers[window->current_buffer];
    weft_band_buffer *buffer = switch_buffer(window);
    buffer->first_block_row = rows.begin;
    window->view = weft_band_buffer_get_view(buffer, &window->format, rows);
    if (rows.begin < next_row)
        weft_band_buffer_copy_rows(&previous, buffer, &window->format,
                                   (weft_span){rows.begin, next_row});
    WEFT_TRY(read_through(window, *buffer, (weft_span){next_row, rows.begin}, error));

    weft_span new_rows = {weft_max(next_row, rows.begin), rows.end};
    if (new_rows.begin == new_rows.end)
        return WEFT_OK;
    weft_image_view band = weft_band_buffer_get_view(buffer, &window->format, new_rows);
    return source->operations->read(source->state, &band, error);
}

static weft_status move_sequentially(weft_source_window *window, weft_span rows,
                                     weft_error *error) {
    const weft_band_source *source = window->source;
    int next_row = window->block_rows.end;
    if (rows.begin < window->block_rows.begin) {
        WEFT_TRY(source->operations->rewind(source->state, error));
        next_row = 0;
    } else if (rows.end <= next_row) {
        return WEFT_OK;
    }
    window->block_rows = rows;
    if (window->format.location == WEFT_BAND_HOST_BUFFER)
        return refill_buffer(window, rows, next_row, error);
    return rows.begin < rows.end
               ? source->operations->acquire(source->state, rows, &window->view, error)
               : WEFT_OK;
}

weft_status weft_source_window_spill(weft_source_window *window, weft_error *error) {
    WEFT_TRY(weft_spill_file_create(&window->spill_fd, error));
    return read_through(window, window->buffers[0], (weft_span){0, window->format.block_row_count},
                        error);
}

static weft_status read_spilled_region(weft_source_window *window, weft_region region,
                                       weft_error *error) {
    weft_band_buffer *buffer = switch_buffer(window);
    buffer->first_block_row = region.rows.begin;
    window->view = weft_band_buffer_get_view(buffer, &window->format, region.rows);
    weft_plane_view *plane = &window->view.planes[0];
    plane->left = region.columns.begin;
    plane->pixels.width = weft_span_get_length(region.columns);
    plane->pixels.stride = weft_pixels_get_row_size(&plane->pixels);
    return weft_spill_file_read(window->spill_fd, window->format.block_row_size, plane, error);
}

weft_status weft_source_window_move(weft_source_window *window, weft_region region,
                                    weft_error *error) {
    return window->spill_fd < 0 ? move_sequentially(window, region.rows, error)
                                : read_spilled_region(window, region, error);
}

weft_status weft_source_window_drain(weft_source_window *window, weft_error *error) {
    if (window->format.location == WEFT_BAND_DEVICE_BUFFER)
        return window->source->operations->finish(window->source->state, error);
    if (window->spill_fd >= 0)
        return WEFT_OK;
    return read_through(window, window->buffers[0],
                        (weft_span){window->block_rows.end, window->format.block_row_count}, error);
}

void weft_source_window_close(weft_source_window *window) {
    if (window->spill_fd >= 0)
        close(window->spill_fd);
}
