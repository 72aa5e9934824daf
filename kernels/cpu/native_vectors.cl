// Rows of samples in their storage type, a full register at a time. Comparing 8-bit samples needs
// no floats, so four times as many fit. Channels stay interleaved: a sample's neighbor is at an
// offset of CHANNELS.

#include "scratch_layout.h"

#ifdef NATIVE_VECTORS
#define NATIVE_VECTOR_OF(type) type __attribute__((ext_vector_type(64 / sizeof(type))))
typedef uint16 byte_words; // as many bytes as NATIVE_VECTOR_OF(uchar)
#else
#define NATIVE_VECTOR_OF(type) CONCAT_TOKENS(type, 16)
typedef uint4 byte_words;
#endif

typedef NATIVE_VECTOR_OF(SAMPLE) native_vector;
#define VECTOR_LENGTH ((int)(sizeof(native_vector) / SAMPLE_SIZE))

struct __attribute__((packed, may_alias)) unaligned_native_vector {
    native_vector value;
};

#define UNALIGNED_VECTOR(address) UNALIGNED(native_vector, address)
#define FOR_EACH_VECTOR(i, count)                                                                  \
    ROLLED                                                                                         \
    for (int i = 0; i < (count); i += VECTOR_LENGTH)

// The pitch of the rows in scratch, in samples.
INLINE int get_scratch_row_pitch(tile_task task) {
    return get_integer_row_pitch(task.width, task.radius, CHANNELS);
}

// Copies exactly `count` samples, and prefetches from `prefetch_address`.
INLINE void copy_samples(global SAMPLE *to, global const SAMPLE *from, int count,
                         global const uchar *prefetch_address) {
    if (count < VECTOR_LENGTH) {
        copy_bytes((global uchar *)to, (global const uchar *)from, count * SAMPLE_SIZE);
        return;
    }
    FOR_EACH_VECTOR (i, count - VECTOR_LENGTH) {
        PREFETCH(prefetch_address + i * SAMPLE_SIZE);
        UNALIGNED_VECTOR(to + i) = UNALIGNED_VECTOR(from + i);
    }
    UNALIGNED_VECTOR(to + count - VECTOR_LENGTH) = UNALIGNED_VECTOR(from + count - VECTOR_LENGTH);
}

// Copies the input of tile row `y` to `row`, with a halo of `task.radius` on either side.
INLINE void fetch_row(tile_task task, int y, global SAMPLE *row) {
    int start = task.left + task.shift - task.radius, count = task.width + 2 * task.radius;
    int from = int_max(-start, 0), to = int_min(count, task.in_width - start);
    global const uchar *first = get_input_address(task, -task.radius, y);
    global const SAMPLE *samples = (global const SAMPLE *)first;
    copy_samples(row + from * CHANNELS, samples, (to - from) * CHANNELS,
                 first + 2 * task.in.stride);
    ROLLED
    for (int x = 0; x < from; x++)
        FOR_EACH_CHANNEL (c, CHANNELS)
            row[x * CHANNELS + c] = samples[c];
    samples += (to - from - 1) * CHANNELS;
    ROLLED
    for (int x = to; x < count; x++)
        FOR_EACH_CHANNEL (c, CHANNELS)
            row[x * CHANNELS + c] = samples[c];
}

// Stores row `y` of the tile, where VALUE is the vector at sample index `i`. A row shorter than one
// vector goes through `bounce_row`.
#define STORE_TILE_ROW(task, y, bounce_row, i, VALUE)                                              \
    {                                                                                              \
        const int count = task.width * CHANNELS, last = int_max(count - VECTOR_LENGTH, 0);         \
        global SAMPLE *result =                                                                    \
            count < VECTOR_LENGTH ? bounce_row : (global SAMPLE *)get_output_address(task, 0, y);  \
        FOR_EACH_VECTOR (next, count) {                                                            \
            const int i = int_min(next, last);                                                     \
            PREFETCH((global uchar *)(result + i) + 2 * task.out.stride);                          \
            UNALIGNED_VECTOR(result + i) = VALUE;                                                  \
        }                                                                                          \
        if (count < VECTOR_LENGTH)                                                                 \
            copy_bytes(get_output_address(task, 0, y), (global uchar *)result,                     \
                       count * SAMPLE_SIZE);                                                       \
    }
