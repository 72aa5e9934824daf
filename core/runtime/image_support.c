// Which image format stores a pixel format on a given device.
#include "runtime/context.h"
#include "runtime/device_list.h"
#include "runtime/driver.h"
#include "runtime/image_format.h"

#include <weft/image_formats.h>

enum { MAX_FORMATS = 512 };

typedef struct supported_formats {
    cl_image_format formats[MAX_FORMATS];
    cl_uint count;
    bool is_pocl;
} supported_formats;

static weft_status query_supported_formats(cl_context context, supported_formats *supported,
                                           weft_error *error) {
    cl_device_id devices[WEFT_MAX_DEVICES];
    cl_platform_id platform = nullptr;
    WEFT_TRY(WEFT_CL(error, clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof devices, devices,
                     nullptr));
    WEFT_TRY(WEFT_CL(error, clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                     &platform, nullptr));
    supported->is_pocl = weft_driver_is_pocl(platform);
    return WEFT_CL(error, clGetSupportedImageFormats, context, CL_MEM_READ_WRITE,
                   CL_MEM_OBJECT_IMAGE2D, MAX_FORMATS, supported->formats, &supported->count);
}

static bool is_supported(const supported_formats *supported, weft_pixel_format format) {
    cl_image_format requested;
    if (weft_pixel_format_to_cl(format, &requested, nullptr) != WEFT_OK)
        return false;
    // PoCL lists half floats with fewer than four channels, but misreads them.
    if (supported->is_pocl && format.sample == WEFT_HALF && format.order != WEFT_ORDER_RGBA)
        return false;
    for (int i = 0; i < weft_min((int)supported->count, MAX_FORMATS); i++)
        if (supported->formats[i].image_channel_order == requested.image_channel_order &&
            supported->formats[i].image_channel_data_type == requested.image_channel_data_type)
            return true;
    return false;
}

// The narrowest type in which RGBA holds every value. sRGB is stored as linear light.
static weft_sample get_narrowest_sample(weft_pixel_format format) {
    int bits = weft_sample_describe(format.sample)->bits[0];
    if (bits)
        return bits > 8 ? WEFT_UNORM16 : WEFT_UNORM8;
    return weft_order_is_srgb(format.order) ? WEFT_UNORM16 : format.sample;
}

weft_status weft_image_format_select(cl_context context, weft_pixel_format format,
                                     weft_pixel_format *storage, weft_error *error) {
    WEFT_TRY(weft_pixel_format_check(format, error));
    cl_image_format unused;
    // OpenCL gives these orders no meaning with other types.
    if (weft_order_is_srgb(format.order))
        WEFT_TRY(weft_pixel_format_to_cl(format, &unused, error));
    WEFT_TRY(weft_driver_check_process(error));
    supported_formats supported = {.count = 0};
    WEFT_TRY(query_supported_formats(context, &supported, error));
    *storage = format;
    if (is_supported(&supported, *storage))
        return WEFT_OK;
    storage->order = WEFT_ORDER_RGBA;
    storage->sample = get_narrowest_sample(format);
    // The signed normalized types are the only ones in which a device may lack RGBA.
    bool snorm = format.sample == WEFT_SNORM8 || format.sample == WEFT_SNORM16;
    if (snorm && !is_supported(&supported, *storage))
        storage->sample = WEFT_FLOAT;
    char name[WEFT_FORMAT_NAME_SIZE];
    if (!is_supported(&supported, *storage))
        return weft_fail(error, WEFT_ERROR_DEVICE, "the device has no image format that holds %s",
                         weft_pixel_format_name(format, name));
    return WEFT_OK;
}

weft_status weft_context_image_support(const weft_context *context, int device,
                                       weft_pixel_format format, weft_image_support *support,
                                       weft_error *error) {
    WEFT_TRY(weft_context_check_device(context, device, error));
    weft_pixel_format storage;
    WEFT_TRY(weft_image_format_select(context->devices[device]->context, format, &storage, error));
    cl_image_format unused;
    bool is_valid = weft_pixel_format_to_cl(format, &unused, nullptr) == WEFT_OK;
    *support = (weft_image_support){
        .order = is_valid ? weft_cl_get_order_name(format.order) : nullptr,
        .type = is_valid ? weft_cl_get_type_name(format.sample) : nullptr,
        .native = weft_pixel_format_equal(format, storage),
        .held_order = weft_cl_get_order_name(storage.order),
        .held_type = weft_cl_get_type_name(storage.sample),
    };
    return WEFT_OK;
}
