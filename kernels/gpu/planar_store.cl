// Writes the planes of an output. In a resampling kernel each work-item has one column of four
// rows, so neighbors exchange their chroma through local memory.
#include "planes.cl"

#define EXCHANGE_COLUMNS (WEFT_WORK_GROUP_SIZE > 1 ? WEFT_WORK_GROUP_SIZE : 2)
#define DECLARE_CHROMA_EXCHANGE local float2 chroma_exchange[WEFT_GPU_ROW_BLOCK][EXCHANGE_COLUMNS]
#define CHROMA_AT(column, row) chroma_exchange[row][(uint)(column) % EXCHANGE_COLUMNS]

INLINE pixel make_chroma_pixel(float2 chroma) {
    return (pixel){0, chroma.x, chroma.y, 1};
}

#define AVERAGE_CHROMA(first_column, last_column, first_row, last_row)                             \
    make_chroma_pixel(0.25f *                                                                      \
                      (CHROMA_AT(first_column, first_row) + CHROMA_AT(last_column, first_row) +    \
                       CHROMA_AT(first_column, last_row) + CHROMA_AT(last_column, last_row)))
