// Resamples 8-bit samples vertically from a global buffer, four per load. Memory latency dominates,
// so each row is loaded PREFETCH_ROW_COUNT rows before its use.
#include "gpu/bytes.cl"
#include "gpu/resample.cl"

#define PREFETCH_ROW_COUNT 6
#define WORDS_PER_WORK_ITEM (SEGMENT_LENGTH / 4 / WEFT_WORK_GROUP_SIZE)

INLINE bool is_word_aligned(buffer image) {
    return (((ulong)image.start | (ulong)image.end | image.stride) & 3) == 0;
}

// Fills `segment` from the `count` bytes at `address`, which is word-aligned.
INLINE void resample_words(local float4 *segment, global const uchar *address, int count,
                           int stride, global const float4 *weights, int taps) {
    global const uchar *columns[WORDS_PER_WORK_ITEM];
    uint prefetched[PREFETCH_ROW_COUNT][WORDS_PER_WORK_ITEM];
    row_block sums[WORDS_PER_WORK_ITEM] = {{{0}}};
    UNROLLED
    for (int i = 0; i < WORDS_PER_WORK_ITEM; i++) {
        columns[i] =
            address + 4 * int_min(i * WEFT_WORK_GROUP_SIZE + get_local_id(0), (count - 1) / 4);
        UNROLLED
        for (int k = 0; k < PREFETCH_ROW_COUNT; k++)
            prefetched[k][i] =
                *(global const uint *)(columns[i] + (long)int_min(k, taps - 1) * stride);
    }
    ROLLED
    for (int row = 0; row < taps; row += PREFETCH_ROW_COUNT)
        UNROLLED
    for (int k = 0; k < PREFETCH_ROW_COUNT; k++) {
        float4 weight = row + k < taps ? weights[row + k] : 0;
        long next = (long)int_min(row + k + PREFETCH_ROW_COUNT, taps - 1) * stride;
        UNROLLED
        for (int i = 0; i < WORDS_PER_WORK_ITEM; i++) {
            planes samples = unpack_biased_bytes(prefetched[k][i]);
            prefetched[k][i] = *(global const uint *)(columns[i] + next);
            FOR_EACH_CHANNEL (c, 4)
                sums[i].at[c] += normalize_loaded_byte(samples.at[c]) * weight;
        }
    }
    UNROLLED
    for (int i = 0; i < WORDS_PER_WORK_ITEM; i++)
        store_segment_column(segment, i * WEFT_WORK_GROUP_SIZE + get_local_id(0), sums[i], 4);
}
