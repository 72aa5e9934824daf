// Planar images in host memory, and running a pipeline from one to another through its plan.
#pragma once

#include "plan/request.h"
#include "support/testing.h"

typedef struct planar_image {
    int width, height;
    weft_image_layout layout;
    weft_pixels planes[WEFT_MAX_PLANES]; // with no gaps between rows
} planar_image;

// Its samples are zeros.
planar_image create_planar_image(int width, int height, weft_image_layout layout);
void free_planar_image(planar_image *image);

// One sample of an 8-bit, 16-bit or float plane, as stored.
double get_plane_sample(const weft_pixels *plane, int x, int y, int channel);
void set_plane_sample(const weft_pixels *plane, int x, int y, int channel, double value);

typedef struct planar_run {
    const char *chain; // nullptr for no filter
    weft_image_layout output_layout;
    int band_count; // each band gets buffers of just the rows that the plan asks for
    int orientation;
    const weft_reduced_plane *reduced_planes; // for each plane, or nullptr
    int expected_kernel_count;                // or 0
} planar_run;

// Fails the test unless it succeeds.
planar_image run_planar_pipeline(weft_context *context, const planar_image *input,
                                 const planar_run *run);

// Fails the test unless all samples of the two images differ by at most `tolerance`.
void assert_planar_images_close(const planar_image *actual, const planar_image *expected,
                                double tolerance, const char *description);

// For cmocka groups: a context that has the one schedule or the other.
int open_cpu_schedule_context(void **state);
int open_gpu_schedule_context(void **state);
int close_schedule_context(void **state);
