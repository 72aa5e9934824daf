// Box filter for 3x3 and 5x5 windows of bytes. The sums fit in 16 bits, two in each word.
#include "cpu/native_vectors.cl"

struct __attribute__((packed, may_alias)) unaligned_words {
    byte_words value;
};

// Divides both halves of each word by `count`, and rounds.
INLINE byte_words divide_pairs(byte_words sums, uint count) {
    const uint inverse = (1 << 20) / count + 1;
    sums += count / 2 * 0x10001;
    return (sums & 0xffff) * inverse >> 20 | ((sums >> 16) * inverse >> 4 & 0xff0000);
}

// The address of the column sums of samples i, i + 2, i + 4 and so on.
INLINE global ushort *get_sum_address(global uchar *sums, int pitch, int i) {
    return (global ushort *)(sums + (i & 1) * pitch) + (i >> 1);
}

INLINE native_vector compute_mean_vector(global const ushort *first, global const ushort *second,
                                         int window_size) {
    byte_words even = 0, odd = 0;
    UNROLLED
    for (int k = 0; k < 5; k++)
        if (k < window_size) {
            const int step = k * CHANNELS;
            even += UNALIGNED(words, (step % 2 ? second : first) + step / 2);
            odd += UNALIGNED(words, (step % 2 ? first : second) + (step + 1) / 2);
        }
    union {
        byte_words words;
        native_vector bytes;
    } means = {divide_pairs(even, window_size * window_size) |
               divide_pairs(odd, window_size * window_size) << 8};
    return means.bytes;
}

// Scratch holds the column sums of the even and of the odd samples, and then `window_size` rows.
INLINE void compute_small_box_means(tile_task task, int window_size) {
    const int pitch = get_scratch_row_pitch(task);
    global uchar *sums = task.scratch, *rows = sums + 2 * pitch;
    ROLLED
    for (int y = 1 - window_size; y < task.height; y++) {
        fetch_row(task, y + window_size / 2, rows + (y + window_size) % window_size * pitch);
        if (y < 0)
            continue;
        FOR_EACH_VECTOR (i, (task.width + window_size - 1) * CHANNELS) {
            byte_words all = 0, odd = 0;
            UNROLLED
            for (int k = 0; k < 5; k++)
                if (k < window_size) {
                    all += UNALIGNED(words, rows + k * pitch + i);
                    odd += UNALIGNED(words, rows + k * pitch + i) >> 8 & 0xff00ff;
                }
            UNALIGNED(words, sums + i) = all - (odd << 8);
            UNALIGNED(words, sums + pitch + i) = odd;
        }
        STORE_TILE_ROW(task, y, sums, i,
                       compute_mean_vector(get_sum_address(sums, pitch, i),
                                           get_sum_address(sums, pitch, i + 1), window_size))
    }
}
