// Converting pixels to another format, on a context's first device.
#pragma once

#include <weft/context.h>
#include <weft/pixels.h>

// The caller frees `converted->data`, also after a failure.
weft_status weft_pixels_convert(weft_context *context, const weft_pixels *pixels,
                                weft_pixel_format format, weft_pixels *converted,
                                weft_error *error);
