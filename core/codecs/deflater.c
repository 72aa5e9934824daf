// In a photograph there is little to match, and ISA-L comes within a few percent of zlib at 25
// times its speed. Screenshots and drawings need libdeflate's search, which is quick on just such
// data. How well ISA-L does on a band tells which kind it is.
#include "codecs/deflater.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/param.h>
#include <weft/codec.h>
#include <zlib.h>

enum { BAND_SIZE = 1 << 20, SAMPLE_SIZE = 32 << 10, HEADER_SIZE = 2, MAX_TRAILER_SIZE = 16 };

static const struct {
    int level;             // libdeflate's
    int max_ratio_percent; // libdeflate is used if ISA-L compresses a band below this
} efforts[WEFT_MAX_EFFORT + 1] = {
    [1] = {0, 0},   [2] = {2, 10},  [3] = {5, 15},   [4] = {6, 25},   [5] = {6, 100},
    [6] = {7, 100}, [7] = {9, 100}, [8] = {10, 100}, [9] = {12, 100},
};

int weft_deflater_get_band_height(size_t row_size, int height) {
    return (int)MIN(BAND_SIZE / row_size + 1, (size_t)height);
}

size_t weft_deflater_estimate_memory(size_t row_size, int effort) {
    return 2 * (BAND_SIZE + row_size) + (efforts[effort].level >= 10 ? 10 << 20 : 1 << 20);
}

// These return the size of the raw deflate data that they put at `output`, or 0 if memory runs out.
// Unless `is_last`, it ends on a byte boundary and without a final block, so that more can follow.

static size_t compress_with_isal(weft_deflater *deflater, int window_bits, weft_bytes band,
                                 bool is_last, uint8_t *output, size_t capacity) {
    if (!deflater->isal_stream)
        deflater->isal_stream = malloc(sizeof *deflater->isal_stream + ISAL_DEF_LVL2_DEFAULT);
    struct isal_zstream *stream = deflater->isal_stream;
    if (!stream)
        return 0;
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->hist_bits = (uint16_t)window_bits;
    stream->level_buf = (uint8_t *)(stream + 1);
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->next_in = (uint8_t *)band.data;
    stream->avail_in = (uint32_t)band.size;
    stream->next_out = output;
    stream->avail_out = (uint32_t)capacity;
    stream->end_of_stream = is_last;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

// ISA-L takes every match that it finds, and in noise a short, distant one costs more than it
// saves. A sample shows whether the band compresses better with a window so small that only runs
// match.
static int select_window_bits(weft_deflater *deflater, weft_bytes band, uint8_t *output,
                              size_t capacity) {
    if (band.size < 4 * SAMPLE_SIZE)
        return MAX_WBITS;
    weft_bytes sample = {band.data + band.size / 2, SAMPLE_SIZE};
    size_t run_length_size = compress_with_isal(deflater, 1, sample, true, output, capacity);
    size_t full_window_size =
        compress_with_isal(deflater, MAX_WBITS, sample, true, output, capacity);
    return run_length_size < full_window_size ? 1 : MAX_WBITS;
}

// libdeflate always ends its stream. This finds the last block by inflating, clears its "final"
// bit, and pads to a byte boundary with an empty stored block.
static size_t clear_final_block(uint8_t *buffer, size_t size) {
    enum { UNUSED_BITS = 7, IN_FINAL_BLOCK = 64, AT_BLOCK_END = 128 }; // in zlib's data_type
    z_stream stream = {.next_in = buffer, .avail_in = (uInt)size};
    size_t block = 0, end = 0; // in bits
    int result = inflateInit2(&stream, -MAX_WBITS);
    while (result == Z_OK && !end) {
        uint8_t discarded[32 << 10];
        stream.next_out = discarded;
        stream.avail_out = sizeof discarded;
        result = inflate(&stream, Z_BLOCK);
        if (stream.data_type & AT_BLOCK_END)
            *(stream.data_type & IN_FINAL_BLOCK ? &end : &block) =
                8 * stream.total_in - (stream.data_type & UNUSED_BITS);
    }
    inflateEnd(&stream);
    if (!end)
        return 0;
    buffer[block / 8] &= ~(1 << block % 8);
    buffer[end / 8] &= (1 << end % 8) - 1;
    buffer[end / 8 + 1] = 0;
    size = (end + 3 + 7) / 8; // after the stored block's three header bits
    weft_store_uint(buffer + size, 4, true, 0x0000FFFF);
    return size + 4;
}

static size_t compress_with_libdeflate(weft_deflater *deflater, weft_bytes band, bool is_last,
                                       uint8_t *output, size_t capacity) {
    if (!deflater->libdeflate)
        deflater->libdeflate = libdeflate_alloc_compressor(efforts[deflater->effort].level);
    if (!deflater->libdeflate)
        return 0;
    size_t size =
        libdeflate_deflate_compress(deflater->libdeflate, band.data, band.size, output, capacity);
    return is_last || !size ? size : clear_final_block(output, size);
}

static size_t compress_band(weft_deflater *deflater, weft_bytes band, bool is_last, uint8_t *output,
                            size_t capacity) {
    int window_bits = select_window_bits(deflater, band, output, capacity);
    size_t isal_size = compress_with_isal(deflater, window_bits, band, is_last, output, capacity);
    if (isal_size * 100 >= band.size * efforts[deflater->effort].max_ratio_percent)
        return isal_size;
    size_t libdeflate_size = compress_with_libdeflate(deflater, band, is_last, output, capacity);
    // On pure noise, matches cost more than they save.
    return libdeflate_size <= isal_size
               ? libdeflate_size
               : compress_with_isal(deflater, window_bits, band, is_last, output, capacity);
}

weft_bytes weft_deflate(weft_deflater *deflater, weft_bytes band, bool is_last) {
    size_t capacity = libdeflate_deflate_compress_bound(nullptr, band.size) + ISAL_DEF_MAX_HDR_SIZE;
    if (deflater->capacity < capacity) {
        free(deflater->buffer);
        deflater->buffer = malloc(HEADER_SIZE + capacity + MAX_TRAILER_SIZE);
        deflater->capacity = deflater->buffer ? capacity : 0;
    }
    if (!deflater->buffer)
        return (weft_bytes){0};
    uint8_t *output = deflater->buffer;
    if (!deflater->is_started) {
        weft_store_uint(output, HEADER_SIZE, true, 0x785E); // deflate with a 32 KB window
        output += HEADER_SIZE;
        deflater->checksum = 1;
    }
    deflater->is_started = !is_last;
    deflater->checksum = libdeflate_adler32(deflater->checksum, band.data, band.size);

    size_t size = compress_band(deflater, band, is_last, output, capacity);
    if (!size)
        return (weft_bytes){0};
    weft_store_uint(output + size, 4, true, deflater->checksum);
    return (weft_bytes){deflater->buffer, output + size + (is_last ? 4 : 0) - deflater->buffer};
}

void weft_deflater_close(weft_deflater *deflater) {
    free(deflater->isal_stream);
    libdeflate_free_compressor(deflater->libdeflate);
    free(deflater->buffer);
}
