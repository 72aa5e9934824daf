#include "codecs/tiff/tiff_bands.h"

#include <endian.h>
#include <sys/param.h>

constexpr uint64_t MAX_EXCESS_TILE_PIXELS = 1 << 24;

// ISA-L copies its window after each call, which a band of this size makes negligible.
constexpr size_t INFLATED_BAND_SIZE = 256 << 10;

static bool is_deflated(TIFF *tiff) {
    int compression = weft_tiff_get_short(tiff, TIFFTAG_COMPRESSION);
    return compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
}

static uint32_t count_segments(TIFF *tiff) {
    return TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

static size_t get_packed_size(const weft_tiff_layout *layout, size_t width, int sample_count) {
    return howmany(width * sample_count * layout->bits_per_sample, 8);
}

// The bytes in a row of one segment.
static size_t get_segment_row_size(const weft_tiff_band_reader *reader) {
    const weft_tiff_layout *layout = reader->layout;
    return get_packed_size(layout, reader->segment_width,
                           layout->is_planar ? 1 : layout->sample_count);
}

static bool check_segments(weft_tiff_file *file, uint64_t *max_size) {
    uint64_t file_size = file->reader->size;
    for (uint32_t i = 0, count = count_segments(file->tiff); i < count; i++) {
        uint64_t size = TIFFGetStrileByteCount(file->tiff, i);
        if (size > file_size || TIFFGetStrileOffset(file->tiff, i) > file_size - size) {
            file->is_truncated = true;
            return false;
        }
        if (!size)
            return weft_tiff_set_error(file, "a strip or tile has a byte count of 0");
        *max_size = MAX(*max_size, size);
    }
    return true;
}

bool weft_tiff_plan_bands(weft_tiff_band_reader *reader, size_t *memory_size) {
    const weft_tiff_layout *layout = reader->layout;
    TIFF *tiff = reader->file->tiff;
    reader->segment_width = reader->width;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->segment_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->segment_height);
        if ((uint64_t)reader->segment_width * reader->segment_height >
            4 * (uint64_t)reader->width * reader->height + MAX_EXCESS_TILE_PIXELS)
            return weft_tiff_set_error(reader->file, "its tiles are far larger than the image");
        if (reader->segment_width * layout->bits_per_sample % 8)
            return weft_tiff_set_error(reader->file, "TileWidth is not a whole number of bytes");
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &reader->segment_height);
        reader->is_streamed = !layout->is_planar && layout->model != WEFT_TIFF_RENDERED;
    }
    if (!reader->segment_width || !reader->segment_height)
        return weft_tiff_set_error(reader->file, "its strips or tiles have no pixels");
    reader->row_size = get_packed_size(layout, reader->width, layout->sample_count);
    size_t band_height = !reader->is_streamed ? reader->segment_height
                         : is_deflated(tiff)  ? INFLATED_BAND_SIZE / reader->row_size + 1
                                              : 1;
    reader->band_height = (int)MIN(band_height, (size_t)reader->height);

    uint64_t compressed_size = 0; // libtiff loads an entire compressed segment
    if (!check_segments(reader->file, &compressed_size))
        return false;
    if (is_deflated(tiff) && layout->model != WEFT_TIFF_RENDERED)
        compressed_size = weft_tiff_inflater_get_size();
    *memory_size =
        compressed_size + reader->band_height * (reader->row_size + get_segment_row_size(reader));
    return true;
}

static bool start_renderer(weft_tiff_band_reader *reader) {
    TIFF *tiff = reader->file->tiff;
    // libtiff inflates the segments itself, so their checksums are verified in advance.
    for (uint32_t i = 0; reader->inflater && i < count_segments(tiff); i++) {
        weft_tiff_inflater_start(reader->inflater, i);
        if (!weft_tiff_inflater_finish(reader->inflater))
            return false;
    }
    char cause[1024];
    if (!TIFFRGBAImageBegin(&reader->renderer, tiff, true, cause))
        return weft_tiff_set_error(reader->file, cause);
    reader->renderer.req_orientation = reader->renderer.orientation; // rows as they are stored
    return true;
}

bool weft_tiff_start_bands(weft_tiff_band_reader *reader, weft_arena *arena) {
    TIFF *tiff = reader->file->tiff;
    reader->band = weft_arena_alloc(arena, reader->band_height, reader->row_size);
    if (is_deflated(tiff))
        reader->inflater = weft_tiff_inflater_create(arena, reader->file);
    if (arena->failed)
        return false;
    if (reader->layout->model == WEFT_TIFF_RENDERED)
        return start_renderer(reader);
    if (!reader->is_streamed)
        reader->segment =
            weft_arena_alloc(arena, reader->band_height, get_segment_row_size(reader));
    uint64_t row_size = TIFFIsTiled(tiff) ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    return !arena->failed && row_size == get_segment_row_size(reader);
}

static bool render_band(weft_tiff_band_reader *reader, int top, int row_count) {
    uint32_t *pixels = (uint32_t *)reader->band;
    reader->renderer.row_offset = top;
    if (!TIFFRGBAImageGet(&reader->renderer, pixels, reader->width, row_count))
        return false;
    for (size_t i = 0; i < (size_t)reader->width * row_count; i++)
        pixels[i] = htole32(pixels[i]); // red is the lowest byte
    return true;
}

// A band may begin and end anywhere in a strip.
static bool inflate_band(weft_tiff_band_reader *reader, int top, int row_count) {
    uint32_t strip_height = reader->segment_height;
    for (int y = top, end = top + row_count; y < end;) {
        uint32_t rows_left = strip_height - y % strip_height;
        int count = (int)MIN(rows_left, (uint32_t)(end - y));
        if (rows_left == strip_height)
            weft_tiff_inflater_start(reader->inflater, y / strip_height);
        if (!weft_tiff_inflater_read(reader->inflater, reader->band + (y - top) * reader->row_size,
                                     reader->row_size, count))
            return false;
        y += count;
        if ((y % strip_height == 0 || y == reader->height) &&
            !weft_tiff_inflater_finish(reader->inflater))
            return false;
    }
    return true;
}

static bool decode_segment(weft_tiff_band_reader *reader, uint32_t left, int top, uint16_t plane,
                           int row_count) {
    TIFF *tiff = reader->file->tiff;
    size_t row_size = get_segment_row_size(reader);
    tmsize_t size = (tmsize_t)row_size * row_count;
    uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, left, top, 0, plane)
                                       : TIFFComputeStrip(tiff, top, plane);
    if (!reader->inflater)
        return size == (TIFFIsTiled(tiff) ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                           tiff, index, reader->segment, size);
    weft_tiff_inflater_start(reader->inflater, index);
    return weft_tiff_inflater_read(reader->inflater, reader->segment, row_size, row_count) &&
           weft_tiff_inflater_finish(reader->inflater);
}

static void copy_segment(const weft_tiff_band_reader *reader, uint32_t left, int plane,
                         int row_count) {
    const weft_tiff_layout *layout = reader->layout;
    size_t width = MIN(reader->segment_width, reader->width - left);
    size_t sample_size = layout->bits_per_sample / 8, count = layout->sample_count;
    for (int y = 0; y < row_count; y++) {
        const uint8_t *source = reader->segment + y * get_segment_row_size(reader);
        uint8_t *destination = reader->band + y * reader->row_size +
                               get_packed_size(layout, left, layout->sample_count);
        if (!layout->is_planar)
            memcpy(destination, source, get_packed_size(layout, width, layout->sample_count));
        for (size_t x = 0; layout->is_planar && x < width; x++)
            memcpy(destination + (x * count + plane) * sample_size, source + x * sample_size,
                   sample_size);
    }
}

static bool read_band(weft_tiff_band_reader *reader, int top) {
    const weft_tiff_layout *layout = reader->layout;
    int row_count = weft_min(reader->band_height, reader->height - top);
    if (layout->model == WEFT_TIFF_RENDERED)
        return render_band(reader, top, row_count);
    if (reader->is_streamed)
        return reader->inflater ? inflate_band(reader, top, row_count)
                                : TIFFReadScanline(reader->file->tiff, reader->band, top, 0) > 0;
    for (uint32_t left = 0; left < (uint32_t)reader->width; left += reader->segment_width)
        for (int plane = 0; plane < (layout->is_planar ? layout->sample_count : 1); plane++) {
            if (!decode_segment(reader, left, top, (uint16_t)plane, row_count))
                return false;
            copy_segment(reader, left, plane, row_count);
        }
    return true;
}

uint8_t *weft_tiff_read_row(weft_tiff_band_reader *reader, int y) {
    int band_row = y % reader->band_height;
    if (band_row == 0 && (!read_band(reader, y) || reader->file->error_message[0]))
        return nullptr;
    return reader->band + band_row * reader->row_size;
}

void weft_tiff_close_bands(weft_tiff_band_reader *reader) {
    TIFFRGBAImageEnd(&reader->renderer);
}
