// Pixel formats as OpenCL image formats.
#pragma once

#include "base/pixel_format.h"

#include <weft/opencl_images.h>

// Names such as "CL_RGBA" and "CL_FLOAT", for the order and type of a format that OpenCL allows.
const char *weft_cl_get_order_name(weft_order order);
const char *weft_cl_get_type_name(weft_sample sample);

// The format in which images of `context` hold `format`: itself, or the nearest lossless one.
weft_status weft_image_format_select(cl_context context, weft_pixel_format format,
                                     weft_pixel_format *storage, weft_error *error);

static inline bool weft_order_is_srgb(weft_order order) {
    return order >= WEFT_ORDER_SRGB && order <= WEFT_ORDER_SBGRA;
}

// Creates an image in exactly this format, filled from rows with no gap if `pixels` has data.
weft_status weft_image_allocate(cl_context context, const weft_pixels *pixels, cl_mem *image,
                                weft_error *error);

// An image's size and format, with no data.
weft_status weft_image_describe(cl_mem image, weft_pixels *shape, weft_error *error);

// Convert a row between `format` and the `storage` format that was chosen for it.
void weft_image_row_expand(weft_pixel_format format, const void *row, weft_pixel_format storage,
                           void *storage_row, int width);
void weft_image_row_restore(weft_pixel_format format, void *row, weft_pixel_format storage,
                            const void *storage_row, int width);
