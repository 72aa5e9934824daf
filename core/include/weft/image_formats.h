// How a device holds each pixel format in an OpenCL image. Pipelines take every pixel format on
// every device, whatever this says. <weft/opencl_images.h> makes such images.
#pragma once

#include <weft/context.h>
#include <weft/pixels.h>

typedef struct weft_image_support {
    const char *order, *type; // such as "CL_RGBA" and "CL_FLOAT"; NULL if OpenCL has no such pair
    bool native;              // otherwise, converted without loss
    const char *held_order, *held_type;
} weft_image_support;

// `device` is an index among the context's devices. Fails if it has no images.
WEFT_API weft_status weft_context_image_support(const weft_context *context, int device,
                                                weft_pixel_format format,
                                                weft_image_support *support, weft_error *error);
