// How tile kernels lay out their scratch memory. The planner sizes it with the same functions.
#pragma once

// cpu/native_vectors.cl: the samples from one row to the next, with padding for a vector that
// overruns.
static inline int get_integer_row_pitch(int tile_width, int radius, int channels) {
    return ((tile_width + 2 * radius) * channels + 127) & -64;
}

// cpu/box.cl: the sums from one row to the next, in up to BOX_ROW_COUNT rows.
enum { BOX_ROW_COUNT = 4 };

static inline int get_box_pitch(int tile_width, int radius, int channels) {
    return ((tile_width + 2 * radius) * channels + 47) & -16;
}

// cpu/compute_large_median.cl: a table of steps, a histogram for each column, and arrays with an
// entry for each pixel of the tile and its halo.
enum { MEDIAN_STEP_TABLE_SIZE = 512, MEDIAN_HISTOGRAM_SIZE = 256 };

static inline int get_median_capacity(int pixel_count) {
    return (pixel_count + 127) & -64;
}

// gpu/compute_large_median.cl: each work-item has histograms of its own in local memory.
enum { MEDIAN_MAX_WORK_ITEMS = 32 };

// nl_means.cl: planes of floats, which all have one pitch but the sums.
enum { NL_MEANS_CPU_TILE_WIDTH = 64, NL_MEANS_GPU_TILE_WIDTH = 32, NL_MEANS_TILE_HEIGHT = 16 };

static inline int get_nl_means_pitch(int tile_width, int radius, int lane_count) {
    return (tile_width + 2 * radius + lane_count - 1) / lane_count * lane_count;
}
