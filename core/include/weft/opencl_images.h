// Pixels in OpenCL images, for applications that use OpenCL themselves. <weft/weft.h> leaves this
// header out, because it includes OpenCL's.
#pragma once

#include <CL/cl.h>
#include <weft/pixels.h>

// Each fails, naming the format and the reason, for a pair that OpenCL does not allow. OpenCL does
// not record whether color is premultiplied.
WEFT_API weft_status weft_pixel_format_to_cl(weft_pixel_format format, cl_image_format *converted,
                                             weft_error *error);
WEFT_API weft_status weft_pixel_format_from_cl(cl_image_format format, weft_pixel_format *converted,
                                               weft_error *error);

// Makes an image of `pixels`, which the caller releases. If `context` lacks their format, the image
// has the nearest one that loses nothing, and a kernel reads the same colors from it.
WEFT_API weft_status weft_cl_image_create(cl_context context, const weft_pixels *pixels,
                                          cl_mem *image, weft_error *error);

// Reads an image into `pixels` of its size, and waits. It must have their format, or the one that
// weft_cl_image_create takes for it.
WEFT_API weft_status weft_cl_image_read(cl_command_queue queue, cl_mem image,
                                        const weft_pixels *pixels, weft_error *error);
