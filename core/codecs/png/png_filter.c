#include "codecs/png/png_filter.h"

#include "base/samples.h"

#include <endian.h>
#include <sys/param.h>

#define INLINE static inline __attribute__((always_inline))

enum { NONE, SUB, UP, AVERAGE, PAETH, FILTER_COUNT };
enum { MIN_SAMPLED_ROW_SIZE = 1024 };
enum { LEFT_PADDING = 16 }; // zeros before a row: the left neighbor of its first pixel

bool weft_png_rows_init(weft_png_rows *rows, weft_arena *arena, const weft_pixels *shape) {
    size_t size = weft_pixels_get_row_size(shape);
    uint8_t *buffer = weft_arena_alloc(arena, 2, LEFT_PADDING + size + WEFT_PNG_ROW_PADDING);
    if (buffer)
        *rows = (weft_png_rows){
            buffer + LEFT_PADDING, buffer + 2 * LEFT_PADDING + size + WEFT_PNG_ROW_PADDING, size,
            (int)weft_pixel_size(shape->format), shape->format.sample == WEFT_UNORM16};
    return buffer != nullptr;
}

static void swap_rows(weft_png_rows *rows) {
    uint8_t *previous = rows->above;
    rows->above = rows->row;
    rows->row = previous;
}

// Copies a row between the host's byte order and PNG's.
static void copy_row(const weft_png_rows *rows, uint8_t *restrict destination,
                     const uint8_t *restrict source) {
    size_t size = rows->size;
    if (!rows->is_16_bit) {
        memcpy(destination, source, size);
        return;
    }
    for (size_t i = 0; i < size / 2; i++)
        weft_sample_set(destination, i, 2, htobe16((uint16_t)weft_sample_get(source, i, 2)));
}

// Sixteen samples at once. The compiler maps these onto whatever vector unit there is.
typedef uint8_t byte_vector __attribute__((vector_size(WEFT_PNG_ROW_PADDING)));
typedef uint16_t sum_vector __attribute__((vector_size(WEFT_PNG_ROW_PADDING)));

INLINE byte_vector load_vector(const uint8_t *bytes) {
    byte_vector value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

INLINE byte_vector select_min_bytes(byte_vector a, byte_vector b) {
    byte_vector min;
    for (size_t i = 0; i < sizeof min; i++)
        min[i] = a[i] < b[i] ? a[i] : b[i];
    return min;
}

// `if_true` where a >= b, and `if_false` elsewhere.
INLINE byte_vector select_if_at_least(byte_vector a, byte_vector b, byte_vector if_true,
                                      byte_vector if_false) {
    return if_false ^ ((if_true ^ if_false) & (byte_vector)(select_min_bytes(a, b) == b));
}

// The Paeth predictor in 8-bit arithmetic: the neighbor nearest to left + above - corner. If corner
// is outside the range of left and above, that is the one farther from it. Otherwise it is corner,
// unless corner is at least twice as far from one as from the other, when it is the farther one.
INLINE byte_vector predict_paeth(byte_vector left, byte_vector above, byte_vector corner) {
    byte_vector min = select_min_bytes(left, above), max = left ^ above ^ min;
    byte_vector min_distance = corner - select_min_bytes(corner, min),
                max_distance = max - select_min_bytes(corner, max);
    byte_vector nearest_distance = select_min_bytes(min_distance, max_distance);
    return select_if_at_least(
        max_distance - nearest_distance, min_distance, max,
        select_if_at_least(min_distance - nearest_distance, max_distance, min, corner));
}

INLINE byte_vector compute_residual(int filter, const weft_png_rows *rows, size_t offset) {
    const uint8_t *row = rows->row + offset, *above = rows->above + offset;
    byte_vector left = load_vector(row - rows->pixel_size), up = load_vector(above);
    return load_vector(row) - (filter == SUB       ? left
                               : filter == UP      ? up
                               : filter == AVERAGE ? (left & up) + ((left ^ up) >> 1)
                               : filter == PAETH
                                   ? predict_paeth(left, up, load_vector(above - rows->pixel_size))
                                   : (byte_vector){0});
}

// Estimates each filter's cost as the sum of its absolute residuals. In a long row, a sample of
// every third vector is sufficient.
static void estimate_costs(weft_png_rows rows, uint64_t costs[FILTER_COUNT]) {
    size_t step = (rows.size < MIN_SAMPLED_ROW_SIZE ? 1 : 3) * sizeof(byte_vector);
    size_t span = 255 * step; // the maximum that cannot overflow 16-bit sums
    for (size_t start = 0; start < rows.size; start += span) {
        sum_vector totals[FILTER_COUNT] = {0};
        for (size_t offset = start; offset < MIN(start + span, rows.size); offset += step) {
#pragma GCC unroll 5
            for (int filter = NONE; filter < FILTER_COUNT; filter++) {
                byte_vector value = compute_residual(filter, &rows, offset);
                sum_vector pairs = (sum_vector)select_min_bytes(value, -value);
                totals[filter] += (pairs & 0xFF) + (pairs >> 8);
            }
        }
        for (int filter = NONE; filter < FILTER_COUNT; filter++)
            for (size_t i = 0; i < sizeof(sum_vector) / 2; i++)
                costs[filter] += totals[filter][i];
    }
}

static void apply_filter(int filter, weft_png_rows rows, uint8_t *output) {
    for (size_t offset = 0; offset < rows.size; offset += sizeof(byte_vector)) {
        byte_vector value = compute_residual(filter, &rows, offset);
        memcpy(output + offset, &value, sizeof value);
    }
}

void weft_png_filter(weft_png_rows *rows, const uint8_t *pixels, uint8_t *filtered) {
    swap_rows(rows);
    copy_row(rows, rows->row, pixels);
    int best = UP; // optimal when the row equals the previous one
    if (memcmp(rows->row, rows->above, rows->size) != 0) {
        uint64_t costs[FILTER_COUNT] = {0};
        estimate_costs(*rows, costs);
        best = NONE;
        for (int filter = SUB; filter < FILTER_COUNT; filter++)
            best = costs[filter] < costs[best] ? filter : best;
    }
    filtered[0] = (uint8_t)best;
    apply_filter(best, *rows, filtered + 1);
}

// The Paeth predictor with a shorter dependency chain, for the serial loop of unfiltering.
INLINE int predict_paeth_scalar(int left, int above, int corner) {
    int min = left < above ? left : above, max = left < above ? above : left;
    int pivot = 3 * corner - above - left;
    int choice = max <= pivot ? min : corner;
    return pivot <= min ? max : choice;
}

// With `filter` and `pixel_size` constant, the pixel to the left stays in registers.
INLINE void unfilter_row(int filter, int pixel_size, const weft_png_rows *rows,
                         const uint8_t *restrict input) {
    uint8_t *restrict row = rows->row;
    const uint8_t *restrict above = rows->above;
    int left[8] = {0};
    for (const uint8_t *end = input + rows->size; input < end;
         input += pixel_size, row += pixel_size, above += pixel_size) {
#pragma GCC unroll 8
        for (int c = 0; c < pixel_size; c++) {
            int prediction = filter == SUB ? left[c]
                             : filter == AVERAGE
                                 ? (left[c] + above[c]) >> 1
                                 : predict_paeth_scalar(left[c], above[c], above[c - pixel_size]);
            left[c] = row[c] = (uint8_t)(input[c] + prediction);
        }
    }
}

INLINE void dispatch_unfilter(int filter, const weft_png_rows *rows, const uint8_t *input) {
    switch (rows->pixel_size) {
    case 1:
        unfilter_row(filter, 1, rows, input);
        break;
    case 2:
        unfilter_row(filter, 2, rows, input);
        break;
    case 3:
        unfilter_row(filter, 3, rows, input);
        break;
    case 4:
        unfilter_row(filter, 4, rows, input);
        break;
    case 6:
        unfilter_row(filter, 6, rows, input);
        break;
    default:
        unfilter_row(filter, 8, rows, input);
    }
}

static void unfilter_up(uint8_t *restrict row, const uint8_t *restrict above,
                        const uint8_t *restrict input, size_t size) {
    for (size_t i = 0; i < size; i++)
        row[i] = input[i] + above[i];
}

bool weft_png_unfilter(weft_png_rows *rows, const uint8_t *filtered, uint8_t *pixels) {
    swap_rows(rows);
    const uint8_t *input = filtered + 1;
    if (filtered[0] == NONE)
        memcpy(rows->row, input, rows->size);
    else if (filtered[0] == SUB)
        dispatch_unfilter(SUB, rows, input);
    else if (filtered[0] == UP)
        unfilter_up(rows->row, rows->above, input, rows->size);
    else if (filtered[0] == AVERAGE)
        dispatch_unfilter(AVERAGE, rows, input);
    else if (filtered[0] == PAETH)
        dispatch_unfilter(PAETH, rows, input);
    copy_row(rows, pixels, rows->row);
    return filtered[0] < FILTER_COUNT;
}
