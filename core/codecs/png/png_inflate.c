#include "codecs/png/png_inflate.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <sys/param.h>

// ISA-L saves its window after each call, which a band this large makes negligible.
static constexpr size_t BAND_SIZE = 256 << 10;

size_t weft_png_inflater_estimate_memory(size_t row_size) {
    return sizeof(struct inflate_state) + BAND_SIZE + 3 * row_size;
}

static size_t get_band_size(const weft_png_inflater *inflater, int remaining_row_count) {
    size_t stride = inflater->rows.size + 1;
    return MIN(BAND_SIZE / stride + 1, (size_t)remaining_row_count) * stride;
}

static bool init_inflater(weft_png_inflater *inflater, weft_decoder *decoder,
                          const weft_pixels *shape) {
    if (!weft_png_rows_init(&inflater->rows, &decoder->arena, shape))
        return false;
    inflater->chunk.next_offset = inflater->image_data.first_chunk_offset;
    inflater->band = malloc(get_band_size(inflater, decoder->info.height));
    inflater->state = malloc(sizeof *inflater->state);
    if (!inflater->band || !inflater->state)
        return false;
    isal_inflate_init(inflater->state);
    inflater->state->crc_flag = ISAL_ZLIB;
    return true;
}

// Gives ISA-L more of the IDAT chunks; false at their end.
static bool refill_input(weft_png_inflater *inflater, weft_reader *file) {
    weft_png_chunk *chunk = &inflater->chunk;
    while (inflater->offset == chunk->offset + chunk->size) {
        weft_png_chunk next;
        if (!weft_png_read_chunk_header(file, chunk->next_offset, &next) ||
            strcmp(next.type, "IDAT") != 0)
            return false;
        *chunk = next;
        inflater->offset = chunk->offset;
    }
    weft_bytes window =
        weft_reader_peek(file, inflater->offset, chunk->offset + chunk->size - inflater->offset);
    inflater->offset += window.size;
    inflater->state->next_in = (uint8_t *)window.data;
    inflater->state->avail_in = (uint32_t)window.size;
    return window.size > 0;
}

// Inflates `size` bytes into the band. state->avail_out is then 0, unless the stream ended first.
static weft_status inflate_band(weft_png_inflater *inflater, weft_decoder *decoder, size_t size,
                                weft_error *error) {
    struct inflate_state *state = inflater->state;
    state->next_out = inflater->band;
    state->avail_out = (uint32_t)size;
    while (state->avail_out && state->block_state != ISAL_BLOCK_FINISH) {
        bool is_exhausted = !state->avail_in && !refill_input(inflater, &decoder->reader);
        uint32_t previous_avail_out = state->avail_out;
        int result = isal_inflate(state);
        if (result != ISAL_DECOMP_OK)
            return weft_fail_damaged(decoder, error,
                                     result == ISAL_INCORRECT_CHECKSUM
                                         ? "IDAT: incorrect Adler-32 checksum"
                                         : "IDAT: invalid zlib stream");
        if (is_exhausted && state->avail_out == previous_avail_out)
            break;
    }
    return WEFT_OK;
}

weft_status weft_png_inflater_read(weft_png_inflater *inflater, weft_decoder *decoder,
                                   const weft_pixels *rows, weft_error *error) {
    if (decoder->row == 0 && !init_inflater(inflater, decoder, rows))
        return weft_fail_memory(error);
    for (int y = 0; y < rows->height; y++) {
        if (!inflater->pending.size) {
            size_t size = get_band_size(inflater, decoder->info.height - decoder->row - y);
            WEFT_TRY(inflate_band(inflater, decoder, size, error));
            if (inflater->state->avail_out)
                return weft_fail_truncated(decoder, error);
            inflater->pending = (weft_bytes){inflater->band, size};
        }
        if (!weft_png_unfilter(&inflater->rows, inflater->pending.data,
                               weft_pixels_get_row(rows, y)))
            return weft_fail_damaged(decoder, error, "a row has an invalid filter type");
        inflater->pending = weft_bytes_drop_front(inflater->pending, inflater->rows.size + 1);
    }
    return WEFT_OK;
}

weft_status weft_png_inflater_finish(weft_png_inflater *inflater, weft_decoder *decoder,
                                     weft_error *error) {
    WEFT_TRY(inflate_band(inflater, decoder, 1, error));
    const struct inflate_state *state = inflater->state;
    bool has_unread_input = state->avail_in || state->read_in_length >= 8; // the latter is in bits
    if (!state->avail_out || has_unread_input || inflater->offset < inflater->image_data.end_offset)
        weft_png_record_excess_data(decoder);
    return WEFT_OK;
}

void weft_png_inflater_close(weft_png_inflater *inflater) {
    free(inflater->state);
    free(inflater->band);
}
