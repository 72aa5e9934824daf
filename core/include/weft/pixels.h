// Pixel formats, and pixels in memory.
#pragma once

#include <weft/status.h>

// Which channels a pixel has, in memory order.
typedef enum weft_order {
    WEFT_ORDER_GRAY = 1,
    WEFT_ORDER_GRAY_ALPHA,
    WEFT_ORDER_RGB,
    WEFT_ORDER_RGBA,
    WEFT_ORDER_BGR,
    WEFT_ORDER_BGRA,
    WEFT_ORDER_ARGB,
    WEFT_ORDER_SRGB,          // as RGB; an OpenCL image of it is read as linear light
    WEFT_ORDER_SRGBA,         // likewise
    WEFT_ORDER_SBGRA,         // likewise
    WEFT_ORDER_R,             // filtered as gray
    WEFT_ORDER_A,             // black, with this alpha
    WEFT_ORDER_RG,            // blue is 0
    WEFT_ORDER_INTENSITY,     // one value that is both gray and alpha
    WEFT_ORDER_DEPTH,         // filtered as gray
    WEFT_ORDER_DEPTH_STENCIL, // has an OpenCL name, but is not a color format
} weft_order;

// How a channel is stored, in the host's byte order. Filters see an unsigned type's range as 0..1,
// a signed type's as -1..1, and floating-point values as they are.
typedef enum weft_sample {
    WEFT_UNORM8 = 1,
    WEFT_UNORM16,
    WEFT_FLOAT,
    WEFT_HALF,
    WEFT_SNORM8,
    WEFT_SNORM16,
    WEFT_UINT8,
    WEFT_UINT16,
    WEFT_UINT32,
    WEFT_SINT8,
    WEFT_SINT16,
    WEFT_SINT32,
    WEFT_PACKED_565,    // a whole RGB pixel in 16 bits, red highest
    WEFT_PACKED_555,    // likewise; the top bit is unused
    WEFT_PACKED_101010, // a whole RGB pixel in 32 bits, red highest; the top two bits are unused
    WEFT_UNORM24,       // only beside a stencil; has an OpenCL name, but is not a color type
} weft_sample;

typedef struct weft_pixel_format {
    weft_order order;
    weft_sample sample;
    bool premultiplied; // color is stored multiplied by alpha
} weft_pixel_format;

// A view of pixels that someone else owns. They may have any alignment.
typedef struct weft_pixels {
    void *data;
    size_t stride; // bytes from one row to the next; 0 means that rows have no gap
    int width, height;
    weft_pixel_format format;
} weft_pixels;

enum { WEFT_FORMAT_NAME_SIZE = 48 };

// Writes a name such as "rgb8", "gray16", "rgbaf32" or "bgra8-premultiplied", and returns `name`.
WEFT_API const char *weft_pixel_format_name(weft_pixel_format format,
                                            char name[WEFT_FORMAT_NAME_SIZE]);

// The reverse of weft_pixel_format_name.
WEFT_API weft_status weft_pixel_format_parse(const char *name, weft_pixel_format *format,
                                             weft_error *error);

// Bytes per pixel, or 0 if pixels cannot have this format.
WEFT_API size_t weft_pixel_size(weft_pixel_format format);
