// Small medians of 8-bit or 16-bit samples.
#include "cpu/native_vectors.cl"
#define SORT_ELEMENT_TYPE native_vector
#include "median_network.cl"

// Defines a tile kernel that passes each window's samples to `function`. Scratch holds a bounce row
// and a ring of `size` rows.
#define DEFINE_MEDIAN_KERNEL(name, size, function)                                                 \
    INLINE native_vector name##_vector(global const SAMPLE *address, int pitch) {                  \
        native_vector v[size * size];                                                              \
        UNROLLED                                                                                   \
        for (int i = 0; i < size * size; i++)                                                      \
            v[i] = UNALIGNED_VECTOR(address + i % size * pitch + i / size * CHANNELS);             \
        return function(v);                                                                        \
    }                                                                                              \
    INLINE void name(tile_task task) {                                                             \
        const int pitch = get_scratch_row_pitch(task);                                             \
        global SAMPLE *bounce_row = (global SAMPLE *)task.scratch, *rows = bounce_row + pitch;     \
        ROLLED                                                                                     \
        for (int y = 1 - size; y < task.height; y++) {                                             \
            fetch_row(task, y + size / 2, rows + (y + size) % size * pitch);                       \
            if (y >= 0)                                                                            \
                STORE_TILE_ROW(task, y, bounce_row, i, name##_vector(rows + i, pitch))             \
        }                                                                                          \
    }

DEFINE_MEDIAN_KERNEL(compute_median_9, 3, select_median_9)
DEFINE_MEDIAN_KERNEL(compute_median_25, 5, select_median_25)
DEFINE_MEDIAN_KERNEL(compute_median_49, 7, select_median_49)
