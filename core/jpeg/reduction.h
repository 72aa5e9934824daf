// A reduced decode gives each block fewer samples, for an image that is shrunk afterwards. This
// file designs its transforms, and estimates how far the shrunk image then is from an exact one.
//
// Along each axis, the samples of a block are the least-squares fit of its pixels within the
// passband of the resampling filter. What the fit misses of each frequency gives a weight for the
// energy of that frequency's coefficients, which the kernels add up for every block.
#pragma once

#include "jpeg/tables.h"

// The samples of a block, from 1 to 8, for each component and axis.
typedef struct weft_jpeg_reduction {
    double downscale_factor; // pixels of the image for each of the shrunk one, at the least
    int block_sizes[JPEG_MAX_COMPONENTS][2];
} weft_jpeg_reduction;

enum { WEFT_JPEG_REDUCTION_ATTEMPTS = 2 };

// The reduction to try for a `downscale_factor`. Each `attempt`, from 0 on, keeps more samples.
// Returns false if that attempt would not be worth its cost.
bool weft_jpeg_propose_reduction(const jpeg_mcu_layout *layout, double downscale_factor,
                                 int attempt, weft_jpeg_reduction *reduction);

// A sample stands for all the pixels that it covers, so resampling takes half of it at this
// distance, in samples, on either side of its center. A flat block is then resampled exactly.
// `is_upsampled` says that the component is subsampled along the axis.
double weft_jpeg_get_sample_spread(int block_size, bool is_upsampled);

// Makes a full-size frame a reduced one.
void weft_jpeg_reduce_frame(jpeg_frame *frame, const weft_jpeg_reduction *reduction);
