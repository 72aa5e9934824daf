#include "base/pixel_format.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

static const weft_order_info orders[] = {
    [WEFT_ORDER_GRAY] = {"gray", "r", 1},
    [WEFT_ORDER_GRAY_ALPHA] = {"graya", "ra", 2},
    [WEFT_ORDER_RGB] = {"rgb", "rgb", 3},
    [WEFT_ORDER_RGBA] = {"rgba", "rgba", 4},
    [WEFT_ORDER_BGR] = {"bgr", "bgr", 3},
    [WEFT_ORDER_BGRA] = {"bgra", "bgra", 4},
    [WEFT_ORDER_ARGB] = {"argb", "argb", 4},
    [WEFT_ORDER_SRGB] = {"srgb", "rgb", 3},
    [WEFT_ORDER_SRGBA] = {"srgba", "rgba", 4},
    [WEFT_ORDER_SBGRA] = {"sbgra", "bgra", 4},
    [WEFT_ORDER_R] = {"r", "r", 1},
    [WEFT_ORDER_A] = {"a", "a", 2},
    [WEFT_ORDER_RG] = {"rg", "rg", 3},
    [WEFT_ORDER_INTENSITY] = {"intensity", "r", 2},
    [WEFT_ORDER_DEPTH] = {"depth", "r", 1},
    [WEFT_ORDER_DEPTH_STENCIL] = {"depthstencil", "", 0},
};

static const weft_sample_info samples[] = {
    [WEFT_UNORM8] = {"8", "uchar", 1, 0, UINT8_MAX, {0}},
    [WEFT_UNORM16] = {"16", "ushort", 2, 0, UINT16_MAX, {0}},
    [WEFT_FLOAT] = {"f32", "float", 4, 0, 0, {0}},
    [WEFT_HALF] = {"f16", "half", 2, 0, 0, {0}},
    [WEFT_SNORM8] = {"8snorm", "char", 1, -INT8_MAX, INT8_MAX, {0}},
    [WEFT_SNORM16] = {"16snorm", "short", 2, -INT16_MAX, INT16_MAX, {0}},
    [WEFT_UINT8] = {"8uint", "uchar", 1, 0, UINT8_MAX, {0}},
    [WEFT_UINT16] = {"16uint", "ushort", 2, 0, UINT16_MAX, {0}},
    [WEFT_UINT32] = {"32uint", "uint", 4, 0, UINT32_MAX, {0}},
    [WEFT_SINT8] = {"8sint", "char", 1, INT8_MIN, INT8_MAX, {0}},
    [WEFT_SINT16] = {"16sint", "short", 2, INT16_MIN, INT16_MAX, {0}},
    [WEFT_SINT32] = {"32sint", "int", 4, INT32_MIN, INT32_MAX, {0}},
    [WEFT_PACKED_565] = {"565", "ushort", 2, 0, 0, {5, 6, 5}},
    [WEFT_PACKED_555] = {"555", "ushort", 2, 0, 0, {5, 5, 5}},
    [WEFT_PACKED_101010] = {"101010", "uint", 4, 0, 0, {10, 10, 10}},
    [WEFT_UNORM24] = {"24", "uint", 4, 0, 0xffffff, {0}},
};

const weft_order_info *weft_order_describe(weft_order order) {
    return order >= WEFT_ORDER_GRAY && (int)order < WEFT_ARRAY_LENGTH(orders) ? &orders[order]
                                                                              : nullptr;
}

const weft_sample_info *weft_sample_describe(weft_sample sample) {
    return sample >= WEFT_UNORM8 && (int)sample < WEFT_ARRAY_LENGTH(samples) ? &samples[sample]
                                                                             : nullptr;
}

int weft_order_find_channel(weft_order order, char channel) {
    const weft_order_info *info = weft_order_describe(order);
    bool as_red = channel == 'a' ? order == WEFT_ORDER_INTENSITY : info->channels < 3;
    const char *found = strchr(info->stored, as_red ? 'r' : channel);
    return found ? (int)(found - info->stored) : -1;
}

// Why pixels cannot have this format, or nullptr.
static const char *get_rejection_reason(weft_pixel_format format) {
    const weft_order_info *order = weft_order_describe(format.order);
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    if (!order || !sample)
        return "its order or sample type is not set";
    if (order->channels == 0 || format.sample == WEFT_UNORM24)
        return "it is not a color format";
    if (sample->bits[0] && format.order != WEFT_ORDER_RGB)
        return "a packed type holds only RGB";
    if (format.premultiplied && !weft_has_alpha(order->channels))
        return "it has no alpha to multiply by";
    return nullptr;
}

weft_status weft_pixel_format_check(weft_pixel_format format, weft_error *error) {
    const char *reason = get_rejection_reason(format);
    char name[WEFT_FORMAT_NAME_SIZE];
    if (reason)
        return weft_fail(error, WEFT_ERROR_USAGE, "the pixel format %s cannot be used: %s",
                         weft_pixel_format_name(format, name), reason);
    return WEFT_OK;
}

size_t weft_pixel_size(weft_pixel_format format) {
    if (get_rejection_reason(format))
        return 0;
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    return sample->size * (sample->bits[0] ? 1 : strlen(weft_order_describe(format.order)->stored));
}

const char *weft_pixel_format_name(weft_pixel_format format, char name[WEFT_FORMAT_NAME_SIZE]) {
    const weft_order_info *order = weft_order_describe(format.order);
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    snprintf(name, WEFT_FORMAT_NAME_SIZE, "%s%s%s", order ? order->name : "?",
             sample ? sample->name : "?", format.premultiplied ? "-premultiplied" : "");
    return name;
}

weft_status weft_pixel_format_parse(const char *name, weft_pixel_format *format,
                                    weft_error *error) {
    char candidate[WEFT_FORMAT_NAME_SIZE];
    for (int order = WEFT_ORDER_GRAY; order < WEFT_ARRAY_LENGTH(orders); order++)
        for (int sample = WEFT_UNORM8; sample < WEFT_ARRAY_LENGTH(samples); sample++)
            for (int premultiplied = 0; premultiplied < 2; premultiplied++) {
                *format = (weft_pixel_format){order, sample, premultiplied};
                if (strcmp(name, weft_pixel_format_name(*format, candidate)) == 0)
                    return weft_pixel_format_check(*format, error);
            }
    return weft_fail(error, WEFT_ERROR_USAGE,
                     "unknown pixel format '%s': a name is an order and a type, such as gray8, "
                     "graya8, rgb8, rgba16, bgra8 or rgbf32",
                     name);
}

bool weft_pixels_overlap_any(const weft_pixels *pixels, const weft_pixels *others, int count) {
    uintptr_t start = (uintptr_t)pixels->data, end = start + weft_pixels_get_extent(pixels);
    for (const weft_pixels *other = others; other < others + count; other++)
        if (other->height > 0 && (uintptr_t)other->data < end &&
            start < (uintptr_t)other->data + weft_pixels_get_extent(other))
            return true;
    return false;
}

weft_status weft_pixels_check_layout(const weft_pixels *pixels, weft_error *error) {
    WEFT_TRY(weft_pixel_format_check(pixels->format, error));
    if (pixels->width < 1 || pixels->height < 1)
        return weft_fail(error, WEFT_ERROR_USAGE, "there are no pixels: the size is %dx%d",
                         pixels->width, pixels->height);
    size_t stride = weft_pixels_get_stride(pixels);
    if (stride < weft_pixels_get_row_size(pixels))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the stride is %zu bytes, but a row of %d pixels takes %zu", stride,
                         pixels->width, weft_pixels_get_row_size(pixels));
    if (stride > (size_t)PTRDIFF_MAX / pixels->height)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the stride, %td bytes, is negative or too large for %d rows",
                         (ptrdiff_t)stride, pixels->height);
    return WEFT_OK;
}
