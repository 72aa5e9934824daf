#include "codecs/tiff/tiff_inflate.h"

#include "base/samples.h"

#include <isa-l/igzip_lib.h>
#include <sys/param.h>

constexpr size_t BUFFER_SIZE = 64 << 10;
constexpr int MAX_SAMPLE_COUNT = 5; // CMYK and alpha; weft_tiff_layout_read rejects more

struct weft_tiff_inflater {
    weft_tiff_file *file;
    int predictor, sample_size;
    int sample_stride; // from one sample to the same band of the next pixel
    bool is_bit_reversed;
    uint64_t max_segment_size; // after inflation
    uint64_t position, end;    // of the compressed bytes that are not yet in `input`
    uint64_t inflated_size;    // of the current segment so far
    uint8_t *row_buffer;       // for the floating-point predictor
    struct inflate_state state;
    uint8_t input[BUFFER_SIZE], discarded[BUFFER_SIZE];
};

size_t weft_tiff_inflater_get_size(void) {
    return sizeof(weft_tiff_inflater);
}

weft_tiff_inflater *weft_tiff_inflater_create(weft_arena *arena, weft_tiff_file *file) {
    weft_tiff_inflater *inflater = WEFT_NEW(arena, weft_tiff_inflater, 1);
    if (!inflater)
        return nullptr;
    TIFF *tiff = file->tiff;
    uint64_t row_size = TIFFIsTiled(tiff) ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    bool is_planar = weft_tiff_get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    uint32_t strip_height = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &strip_height);
    inflater->file = file;
    inflater->predictor = weft_tiff_get_short(tiff, TIFFTAG_PREDICTOR);
    inflater->sample_size = weft_tiff_get_short(tiff, TIFFTAG_BITSPERSAMPLE) / 8;
    inflater->sample_stride = is_planar ? 1 : weft_tiff_get_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    inflater->is_bit_reversed = weft_tiff_get_short(tiff, TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB;
    // Some writers pad the last strip to the full height. Subsampled rows come in groups of 4.
    inflater->max_segment_size =
        TIFFIsTiled(tiff) ? TIFFTileSize64(tiff) : (row_size + 1) * (strip_height + UINT64_C(4));
    if (inflater->predictor == PREDICTOR_FLOATINGPOINT)
        inflater->row_buffer = WEFT_NEW(arena, uint8_t, row_size);
    return arena->failed ? nullptr : inflater;
}

void weft_tiff_inflater_start(weft_tiff_inflater *inflater, uint32_t segment_index) {
    TIFF *tiff = inflater->file->tiff;
    inflater->position = TIFFGetStrileOffset(tiff, segment_index);
    inflater->end = inflater->position + TIFFGetStrileByteCount(tiff, segment_index);
    inflater->inflated_size = 0;
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_ZLIB;
}

static bool is_finished(const weft_tiff_inflater *inflater) {
    return inflater->state.block_state == ISAL_BLOCK_FINISH;
}

static void refill_input(weft_tiff_inflater *inflater) {
    size_t expected_size = MIN(BUFFER_SIZE, inflater->end - inflater->position);
    size_t size = weft_reader_copy(inflater->file->reader, inflater->position, inflater->input,
                                   expected_size);
    inflater->file->is_truncated |= size < expected_size;
    if (inflater->is_bit_reversed)
        TIFFReverseBits(inflater->input, (tmsize_t)size);
    inflater->position += size;
    inflater->state.next_in = inflater->input;
    inflater->state.avail_in = (uint32_t)size;
}

// Inflates until `output` is full or the stream has ended.
static bool inflate_bytes(weft_tiff_inflater *inflater, uint8_t *output, size_t size) {
    struct inflate_state *state = &inflater->state;
    while (size && !is_finished(inflater)) {
        if (!state->avail_in)
            refill_input(inflater);
        uint32_t input_size = state->avail_in, capacity = MIN(size, INT32_MAX);
        state->next_out = output;
        state->avail_out = capacity;
        int result = isal_inflate(state);
        if (result != ISAL_DECOMP_OK)
            return weft_tiff_set_error(inflater->file, result == ISAL_INCORRECT_CHECKSUM
                                                           ? "a deflate checksum is incorrect"
                                                           : "a deflate stream is invalid");
        uint32_t count = capacity - state->avail_out;
        if (!count && state->avail_in == input_size && !is_finished(inflater))
            return weft_tiff_set_error(inflater->file, "a deflate stream is truncated");
        output += count;
        size -= count;
        inflater->inflated_size += count;
    }
    return true;
}

// With a constant `stride` and `size`, the previous pixel stays in registers.
[[gnu::always_inline]] static inline void accumulate_pixels(uint8_t *row, size_t row_size,
                                                            int stride, int size) {
    uint32_t sums[MAX_SAMPLE_COUNT] = {};
    for (uint8_t *sample = row; sample < row + row_size;) {
#pragma GCC unroll 4
        for (int c = 0; c < stride; c++, sample += size) {
            if (size == 4) {
                uint32_t difference;
                memcpy(&difference, sample, sizeof difference);
                sums[c] += difference;
                memcpy(sample, &sums[c], sizeof difference);
            } else {
                sums[c] += weft_sample_get(sample, 0, size);
                weft_sample_set(sample, 0, size, sums[c]);
            }
        }
    }
}

// Reverses horizontal differencing of samples of `size` bytes.
[[gnu::always_inline]] static inline void accumulate_samples(uint8_t *row, size_t row_size,
                                                             int stride, int size) {
    if (stride == 1)
        accumulate_pixels(row, row_size, 1, size);
    else if (stride == 3)
        accumulate_pixels(row, row_size, 3, size);
    else if (stride == 4)
        accumulate_pixels(row, row_size, 4, size);
    else
        accumulate_pixels(row, row_size, stride, size);
}

// The row holds byte differences, with the most significant bytes of all samples first.
static void reverse_float_predictor(const weft_tiff_inflater *inflater, uint8_t *row,
                                    size_t row_size) {
    size_t count = row_size / sizeof(float);
    accumulate_samples(row, row_size, inflater->sample_stride, 1);
    const uint8_t *bytes = memcpy(inflater->row_buffer, row, row_size);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)bytes[i] << 24 | bytes[count + i] << 16 |
                        bytes[2 * count + i] << 8 | bytes[3 * count + i];
        memcpy(row + i * sizeof bits, &bits, sizeof bits);
    }
}

static bool decode_row(const weft_tiff_inflater *inflater, uint8_t *row, size_t row_size) {
    int size = inflater->sample_size;
    if (inflater->predictor == PREDICTOR_FLOATINGPOINT && size == sizeof(float)) {
        reverse_float_predictor(inflater, row, row_size);
        return true;
    }
    if (TIFFIsByteSwapped(inflater->file->tiff) && size == 2)
        TIFFSwabArrayOfShort((uint16_t *)row, (tmsize_t)row_size / 2);
    if (TIFFIsByteSwapped(inflater->file->tiff) && size == 4)
        TIFFSwabArrayOfLong((uint32_t *)row, (tmsize_t)row_size / 4);
    if (inflater->predictor <= PREDICTOR_NONE)
        return true;
    if (inflater->predictor != PREDICTOR_HORIZONTAL || !size)
        return weft_tiff_set_error(inflater->file, "Predictor is invalid for BitsPerSample");
    if (size == 1)
        accumulate_samples(row, row_size, inflater->sample_stride, 1);
    else if (size == 2)
        accumulate_samples(row, row_size, inflater->sample_stride, 2);
    else
        accumulate_samples(row, row_size, inflater->sample_stride, 4);
    return true;
}

bool weft_tiff_inflater_read(weft_tiff_inflater *inflater, uint8_t *rows, size_t row_size,
                             int row_count) {
    uint64_t expected_size = inflater->inflated_size + row_size * row_count;
    if (!inflate_bytes(inflater, rows, row_size * row_count))
        return false;
    if (inflater->inflated_size < expected_size)
        return weft_tiff_set_error(inflater->file, "a deflate stream ends before its last row");
    for (int y = 0; y < row_count; y++)
        if (!decode_row(inflater, rows + y * row_size, row_size))
            return false;
    return true;
}

bool weft_tiff_inflater_finish(weft_tiff_inflater *inflater) {
    while (!is_finished(inflater)) {
        if (inflater->inflated_size > inflater->max_segment_size)
            return weft_tiff_set_error(inflater->file,
                                       "a deflate stream is longer than its strip or tile");
        if (!inflate_bytes(inflater, inflater->discarded, BUFFER_SIZE))
            return false;
    }
    return true;
}
