// How the blocks of an interleaved JPEG scan are arranged. This file is both C and OpenCL C.
#pragma once

#ifdef __OPENCL_C_VERSION__
#define JPEG_GLOBAL global
#else
#define JPEG_GLOBAL
#endif
#define JPEG_VECTOR_ALIGNED __attribute__((aligned(32)))

enum { JPEG_MAX_COMPONENTS = 3, JPEG_MAX_MCU_BLOCKS = 6 };

// For each coefficient in natural order, its zigzag index.
// clang-format off
#define JPEG_ZIGZAG_INDICES           \
     0,  1,  5,  6, 14, 15, 27, 28,   \
     2,  4,  7, 13, 16, 26, 29, 42,   \
     3,  8, 12, 17, 25, 30, 41, 43,   \
     9, 11, 18, 24, 31, 40, 44, 53,   \
    10, 19, 23, 32, 39, 45, 52, 54,   \
    20, 22, 33, 38, 46, 51, 55, 60,   \
    21, 34, 37, 47, 50, 56, 59, 61,   \
    35, 36, 48, 49, 57, 58, 62, 63
// clang-format on

// An MCU has 1 or 2 luma blocks along each axis, and then one block of each chroma component.
typedef struct jpeg_mcu_layout {
    int component_count; // 1 or 3
    int luma_sampling[2];
    int luma_block_count, mcu_block_count; // in one MCU
    int mcu_column_count, mcu_count;
    int plane_sizes[JPEG_MAX_COMPONENTS][2];  // in samples
    int block_counts[JPEG_MAX_COMPONENTS][2]; // that hold any of those
} jpeg_mcu_layout;

typedef struct jpeg_block_position {
    int component;
    int x, y; // in blocks of that component
} jpeg_block_position;

static inline int jpeg_get_block_component(JPEG_GLOBAL const jpeg_mcu_layout *layout, int block) {
    return block < layout->luma_block_count ? 0 : block - layout->luma_block_count + 1;
}

// The block of index `block` within the MCU at `column` and `row`.
static inline jpeg_block_position jpeg_locate_block(JPEG_GLOBAL const jpeg_mcu_layout *layout,
                                                    int column, int row, int block) {
    jpeg_block_position position = {jpeg_get_block_component(layout, block), column, row};
    if (position.component == 0) {
        int shift = layout->luma_sampling[0] - 1;
        position.x = (column << shift) + (block & shift);
        position.y = row * layout->luma_sampling[1] + (block >> shift);
    }
    return position;
}

// A dummy block lies outside the image, and only completes its MCU.
static inline bool jpeg_is_dummy_block(JPEG_GLOBAL const jpeg_mcu_layout *layout,
                                       jpeg_block_position position) {
    return position.x >= layout->block_counts[position.component][0] ||
           position.y >= layout->block_counts[position.component][1];
}
