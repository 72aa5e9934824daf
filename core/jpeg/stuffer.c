#include "jpeg/stuffer.h"

#include <endian.h>
#include <string.h>

static bool has_byte_of_255(uint64_t bytes) {
    return (~bytes - 0x0101010101010101) & bytes & 0x8080808080808080;
}

// It takes seven bytes at a time, which need no stuffing in most cases.
uint8_t *weft_stuffer_append(weft_stuffer *stuffer, const uint8_t *bits, size_t bit_count,
                             uint8_t *output) {
    constexpr int STEP = 56;
    uint64_t pending = stuffer->pending_bits;
    int pending_count = stuffer->pending_bit_count;
    for (; bit_count > 0; bits += STEP / 8) {
        uint64_t word;
        memcpy(&word, bits, sizeof word);
        int count = bit_count < STEP ? (int)bit_count : STEP;
        bit_count -= count;
        pending = pending << count | be64toh(word) >> (64 - count);
        word = htobe64(pending >> pending_count << 8);
        if (count == STEP && !has_byte_of_255(word)) {
            memcpy(output, &word, sizeof word);
            output += STEP / 8;
            continue;
        }
        for (pending_count += count; pending_count >= 8; pending_count -= 8) {
            uint8_t byte = (uint8_t)(pending >> (pending_count - 8));
            output[0] = byte;
            output[1] = 0;
            output += 1 + (byte == UINT8_MAX);
        }
    }
    *stuffer = (weft_stuffer){pending, pending_count};
    return output;
}

uint8_t *weft_stuffer_finish(weft_stuffer *stuffer, uint8_t *output) {
    static const uint8_t ones[WEFT_STUFFING_PADDING] = {UINT8_MAX};
    return weft_stuffer_append(stuffer, ones, (8 - stuffer->pending_bit_count) % 8, output);
}
