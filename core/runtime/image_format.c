// The one table between pixel formats and cl_image_format.

// Only constants are taken from the newer headers: sRGB orders came with OpenCL 2.0.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200

#include "runtime/image_format.h"

#include "base/error.h"

#include <CL/cl_gl.h>

#define NAMED(constant) constant, #constant
#define TYPE(sample) (1U << (sample))

typedef struct type_rule {
    unsigned allowed;
    const char *description;
} type_rule;

static const type_rule unpacked = {TYPE(WEFT_PACKED_565) - 1, "a separate sample for each channel"};
static const type_rule packed = {TYPE(WEFT_PACKED_565) | TYPE(WEFT_PACKED_555) |
                                     TYPE(WEFT_PACKED_101010),
                                 "the packed types 565, 555 and 101010"};
static const type_rule normalized_or_float = {TYPE(WEFT_UNORM8) | TYPE(WEFT_UNORM16) |
                                                  TYPE(WEFT_SNORM8) | TYPE(WEFT_SNORM16) |
                                                  TYPE(WEFT_HALF) | TYPE(WEFT_FLOAT),
                                              "8- and 16-bit normalized types, half and float"};
static const type_rule eight_bit = {
    TYPE(WEFT_UNORM8) | TYPE(WEFT_SNORM8) | TYPE(WEFT_UINT8) | TYPE(WEFT_SINT8), "8-bit types"};
static const type_rule srgb_encoded = {TYPE(WEFT_UNORM8), "CL_UNORM_INT8"};
static const type_rule depth = {TYPE(WEFT_UNORM16) | TYPE(WEFT_FLOAT),
                                "CL_UNORM_INT16 and CL_FLOAT"};
static const type_rule depth_stencil = {TYPE(WEFT_UNORM24) | TYPE(WEFT_FLOAT),
                                        "CL_UNORM_INT24 and CL_FLOAT"};

static const struct {
    cl_channel_order constant;
    const char *name;
    const type_rule *types;
} orders[] = {
    [WEFT_ORDER_GRAY] = {NAMED(CL_LUMINANCE), &normalized_or_float},
    [WEFT_ORDER_GRAY_ALPHA] = {NAMED(CL_RA), &unpacked},
    [WEFT_ORDER_RGB] = {NAMED(CL_RGB), &packed},
    [WEFT_ORDER_RGBA] = {NAMED(CL_RGBA), &unpacked},
    [WEFT_ORDER_BGRA] = {NAMED(CL_BGRA), &eight_bit},
    [WEFT_ORDER_ARGB] = {NAMED(CL_ARGB), &eight_bit},
    [WEFT_ORDER_SRGB] = {NAMED(CL_sRGB), &srgb_encoded},
    [WEFT_ORDER_SRGBA] = {NAMED(CL_sRGBA), &srgb_encoded},
    [WEFT_ORDER_SBGRA] = {NAMED(CL_sBGRA), &srgb_encoded},
    [WEFT_ORDER_R] = {NAMED(CL_R), &unpacked},
    [WEFT_ORDER_A] = {NAMED(CL_A), &unpacked},
    [WEFT_ORDER_RG] = {NAMED(CL_RG), &unpacked},
    [WEFT_ORDER_INTENSITY] = {NAMED(CL_INTENSITY), &normalized_or_float},
    [WEFT_ORDER_DEPTH] = {NAMED(CL_DEPTH), &depth},
    [WEFT_ORDER_DEPTH_STENCIL] = {NAMED(CL_DEPTH_STENCIL), &depth_stencil},
};

static const struct {
    cl_channel_type constant;
    const char *name;
} types[] = {
    [WEFT_UNORM8] = {NAMED(CL_UNORM_INT8)},
    [WEFT_UNORM16] = {NAMED(CL_UNORM_INT16)},
    [WEFT_FLOAT] = {NAMED(CL_FLOAT)},
    [WEFT_HALF] = {NAMED(CL_HALF_FLOAT)},
    [WEFT_SNORM8] = {NAMED(CL_SNORM_INT8)},
    [WEFT_SNORM16] = {NAMED(CL_SNORM_INT16)},
    [WEFT_UINT8] = {NAMED(CL_UNSIGNED_INT8)},
    [WEFT_UINT16] = {NAMED(CL_UNSIGNED_INT16)},
    [WEFT_UINT32] = {NAMED(CL_UNSIGNED_INT32)},
    [WEFT_SINT8] = {NAMED(CL_SIGNED_INT8)},
    [WEFT_SINT16] = {NAMED(CL_SIGNED_INT16)},
    [WEFT_SINT32] = {NAMED(CL_SIGNED_INT32)},
    [WEFT_PACKED_565] = {NAMED(CL_UNORM_SHORT_565)},
    [WEFT_PACKED_555] = {NAMED(CL_UNORM_SHORT_555)},
    [WEFT_PACKED_101010] = {NAMED(CL_UNORM_INT_101010)},
    [WEFT_UNORM24] = {NAMED(CL_UNORM_INT24)},
};

const char *weft_cl_get_order_name(weft_order order) {
    return orders[order].name;
}

const char *weft_cl_get_type_name(weft_sample sample) {
    return types[sample].name;
}

weft_status weft_pixel_format_to_cl(weft_pixel_format format, cl_image_format *converted,
                                    weft_error *error) {
    char name[WEFT_FORMAT_NAME_SIZE];
    if (!weft_order_describe(format.order) || !weft_sample_describe(format.sample))
        return weft_pixel_format_check(format, error);
    const type_rule *rule = orders[format.order].types;
    if (!rule)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "%s is not an OpenCL image format: OpenCL has no such channel order",
                         weft_pixel_format_name(format, name));
    if (!(rule->allowed & TYPE(format.sample)))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "%s (%s with %s) is not an OpenCL image format: that order takes only %s",
                         weft_pixel_format_name(format, name), orders[format.order].name,
                         types[format.sample].name, rule->description);
    *converted = (cl_image_format){orders[format.order].constant, types[format.sample].constant};
    return WEFT_OK;
}

weft_status weft_pixel_format_from_cl(cl_image_format format, weft_pixel_format *converted,
                                      weft_error *error) {
    weft_pixel_format match = {};
    for (int i = 1; i < WEFT_ARRAY_LENGTH(orders); i++)
        if (orders[i].name && orders[i].constant == format.image_channel_order)
            match.order = i;
    for (int i = 1; i < WEFT_ARRAY_LENGTH(types); i++)
        if (types[i].name && types[i].constant == format.image_channel_data_type)
            match.sample = i;
    if (!match.order || !match.sample)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "no pixel format has the OpenCL channel order 0x%X and type 0x%X: the %s "
                         "is unknown",
                         format.image_channel_order, format.image_channel_data_type,
                         match.order ? "type" : "order");
    WEFT_TRY(weft_pixel_format_to_cl(match, &format, error));
    *converted = match;
    return WEFT_OK;
}
