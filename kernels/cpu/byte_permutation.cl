// Permutes bytes and maps them through lookup tables, 64 at a time (core/plan/byte_permutation.h).
// Without AVX-512 this would gain little over floats, so it is compiled out.
#include "gather.cl"

#ifdef HAS_SHORT_PERMUTE
#define WEFT_PERMUTATION_BLOCK WEFT_PERMUTATION_BLOCK

typedef char char64 __attribute__((ext_vector_type(64)));

#define BYTE_INDEX as_uint16(LANE_INDEX * 0x04040404 + 0x03020100)

// For each output byte, selects the low or high byte of its 16-bit pair by bit 0 of `index`. Even
// output positions take their pair from `even`, and odd ones from `odd`.
INLINE uint16 select_pair_bytes(short32 even, short32 odd, uint16 index) {
    char64 indices = __builtin_astype(index & 0x01010101 | BYTE_INDEX & 0x0e0e0e0e, char64);
    return as_uint16(__builtin_ia32_pshufb512(__builtin_astype(even, char64), indices)) &
               0x00ff00ff |
           as_uint16(__builtin_ia32_pshufb512(__builtin_astype(odd, char64), indices)) & 0xff00ff00;
}

INLINE short32 as_short_vector(uint16 words) {
    return __builtin_astype(words, short32);
}

// --- Permutation

// Writes the permutation's `blocks`, and returns the pixel count, rounded down to a multiple of 64.
INLINE int permute_row_bytes(global uchar *target, global const uchar *source,
                             global const int *blocks, int pixel_size, int output_prefetch_offset,
                             int input_prefetch_offset) {
    int offset = 0;
    ROLLED
    for (global const weft_permutation_block *block = (global const weft_permutation_block *)blocks;
         block->start >= 0; block++) {
        global const uchar *window = source + block->start;
        PREFETCH(window + input_prefetch_offset);
        PREFETCH(window + input_prefetch_offset + WEFT_PERMUTATION_BLOCK);
        PREFETCH(target + offset + output_prefetch_offset);
        short32 low = as_short_vector(UNALIGNED(uint, window)),
                high = as_short_vector(UNALIGNED(uint, window + WEFT_PERMUTATION_BLOCK));
        uint16 index = UNALIGNED(uint, block->offsets);
        UNALIGNED(uint, target + offset) =
            select_pair_bytes(look_up_64_entries(low, high, as_short_vector(index >> 1)),
                              look_up_64_entries(low, high, as_short_vector(index >> 9)), index);
        offset += WEFT_PERMUTATION_BLOCK;
    }
    return offset / pixel_size & -WEFT_PERMUTATION_BLOCK;
}

// --- Table lookup

// A 256-entry lookup table for each sample of a pixel.
typedef union {
    uchar bytes[4][256];
    short32 pairs[4][4];
} byte_tables;

// Writes 16 pixels of `count` samples; every sample of pixel i is first + i.
INLINE global const uchar *fill_byte_ramp(global uchar *ramp_buffer, int first, int count) {
    ROLLED
    for (int i = 0; i < LANES * count; i++)
        ramp_buffer[i] = first + i / count;
    return ramp_buffer;
}

// Stores the pipeline's output for such a ramp in `tables`.
INLINE void record_mapped_ramp(byte_tables *tables, global const uchar *mapped, int first,
                               int count) {
    ROLLED
    for (int i = 0; i < LANES * count; i++)
        tables->bytes[i % count][first + i / count] = mapped[i];
}

INLINE uint16 look_up_bytes(const short32 *p, uint16 index) {
    return select_pair_bytes(
        look_up_128_entries(p[0], p[1], p[2], p[3], as_short_vector(index >> 1)),
        look_up_128_entries(p[0], p[1], p[2], p[3], as_short_vector(index >> 9)), index);
}

// Takes byte i from vector number (shift + step * i) % count.
INLINE uint16 select_diagonal_bytes(const uint16 *v, int count, int shift, int step) {
    char64 vector_index = __builtin_astype(BYTE_INDEX, char64) % (char)count;
    char64 bytes = __builtin_astype(v[0], char64);
    UNROLLED
    for (int i = 0; i < 4; i++)
        if (i < count)
            bytes = vector_index == (char)i
                        ? __builtin_astype(v[(shift + step * i + count) % count], char64)
                        : bytes;
    return as_uint16(bytes);
}

INLINE uint16 rotate_words_right(uint16 words, int bytes) {
    return bytes % 4 ? words >> 8 * bytes | words << (32 - 8 * bytes) : words;
}

// Maps the full blocks among `width` pixels of `count` samples, and returns their pixel count. Byte
// i of a block's vector k is sample (i + k) % count, after the vectors are rotated if `count` is
// even. So a diagonal through them holds the same sample of every pixel, and needs only one table.
INLINE int map_row_bytes(global uchar *target, global const uchar *source,
                         const byte_tables *tables, int width, int count,
                         int output_prefetch_offset, int input_prefetch_offset) {
    width &= -WEFT_PERMUTATION_BLOCK;
    ROLLED
    for (int offset = 0; offset < width * count; offset += WEFT_PERMUTATION_BLOCK * count) {
        uint16 mixed[4], mapped[4];
        FOR_EACH_CHANNEL (k, count) {
            PREFETCH(source + offset + k * WEFT_PERMUTATION_BLOCK + input_prefetch_offset);
            PREFETCH(target + offset + k * WEFT_PERMUTATION_BLOCK + output_prefetch_offset);
            mixed[k] = rotate_words_right(
                UNALIGNED(uint, source + offset + k * WEFT_PERMUTATION_BLOCK), count % 2 ? 0 : k);
        }
        FOR_EACH_CHANNEL (c, count)
            mapped[c] = look_up_bytes(tables->pairs[c], select_diagonal_bytes(mixed, count, c, -1));
        FOR_EACH_CHANNEL (k, count)
            UNALIGNED(uint, target + offset + k * WEFT_PERMUTATION_BLOCK) = rotate_words_right(
                select_diagonal_bytes(mapped, count, k, 1), count % 2 ? 0 : 4 - k);
    }
    return width;
}
#endif
