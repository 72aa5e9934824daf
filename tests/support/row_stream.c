#include "support/row_stream.h"

#include "runtime/runner_state.h"
#include "support/testing.h"

static void copy_rows(weft_pixels destination, weft_pixels source) {
    for (int y = 0; y < source.height; y++)
        memcpy(weft_pixels_slice_rows(&destination, y, 1).data,
               weft_pixels_slice_rows(&source, y, 1).data, weft_pixels_get_row_size(&source));
}

// These may run on the loop's threads, where a cmocka assertion cannot fail safely.
static weft_status check_band(const weft_plane_view *band, const weft_pixels *image, int next_row,
                              weft_error *error) {
    if (band->top != next_row || band->pixels.height > image->height - next_row)
        return weft_fail(error, WEFT_ERROR_USAGE, "got %d rows from row %d; expected row %d of %d",
                         band->pixels.height, band->top, next_row, image->height);
    return WEFT_OK;
}

static weft_status read_rows(void *state, const weft_image_view *band, weft_error *error) {
    row_reader *reader = state;
    weft_pixels rows = band->planes[0].pixels;
    WEFT_TRY(check_band(&band->planes[0], reader->image, reader->next_row, error));
    copy_rows(rows, weft_pixels_slice_rows(reader->image, reader->next_row, rows.height));
    reader->next_row += rows.height;
    return WEFT_OK;
}

static weft_status rewind_rows(void *state, weft_error *) {
    row_reader *reader = state;
    reader->next_row = 0;
    reader->rewind_count++;
    return WEFT_OK;
}

static weft_status write_rows(void *state, const weft_image_view *band, weft_error *error) {
    row_writer *writer = state;
    weft_pixels rows = band->planes[0].pixels;
    WEFT_TRY(check_band(&band->planes[0], writer->image, writer->next_row, error));
    copy_rows(weft_pixels_slice_rows(writer->image, writer->next_row, rows.height), rows);
    writer->next_row += rows.height;
    writer->max_band_height = weft_max(writer->max_band_height, rows.height);
    return WEFT_OK;
}

weft_band_source make_row_source(row_reader *reader) {
    static const weft_source_operations operations = {.read = read_rows, .rewind = rewind_rows};
    *reader = (row_reader){.image = reader->image};
    return (weft_band_source){.operations = &operations, .state = reader};
}

weft_band_sink make_row_sink(row_writer *writer) {
    static const weft_sink_operations operations = {.write = write_rows};
    *writer = (row_writer){.image = writer->image};
    return (weft_band_sink){.operations = &operations, .state = writer};
}

void run_in_small_bands(weft_runner *runner, const weft_pixels *source, const weft_pixels *outputs,
                        bool is_alone) {
    static const _Atomic int two_loops = 2;
    row_reader reader = {.image = source};
    row_writer writers[WEFT_MAX_OUTPUTS];
    weft_band_sink sinks[WEFT_MAX_OUTPUTS];
    for (int i = 0; i < weft_runner_get_plan(runner)->output_count; i++) {
        writers[i].image = &outputs[i];
        sinks[i] = make_row_sink(&writers[i]);
    }
    weft_band_loop loop = {runner, make_row_source(&reader), sinks, 2,
                           is_alone ? nullptr : &two_loops};
    weft_error error;
    weft_status status = WEFT_ERROR_LIMIT;
    for (size_t memory = 1024; status == WEFT_ERROR_LIMIT && memory < 1 << 30; memory *= 3)
        for (int spills = 0; status == WEFT_ERROR_LIMIT && spills <= is_alone; spills++)
            status =
                weft_band_loop_run(&loop, (weft_band_limits){memory, SIZE_MAX, spills}, &error);
    assert_ok(status, error);
    assert_int_equal(reader.next_row, source->height);
}
