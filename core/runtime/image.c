// Moving pixels into and out of OpenCL images.
#include "runtime/driver.h"
#include "runtime/image_format.h"

#include <stdlib.h>
#include <string.h>

// Describes rows with no gap, in the format that `context` takes for `pixels`, and allocates them.
// Drivers have stricter rules for strides and addresses than weft_pixels, so even native rows are
// copied.
static weft_status allocate_storage(cl_context context, const weft_pixels *pixels,
                                    weft_pixels *storage, weft_error *error) {
    *storage = (weft_pixels){.width = pixels->width, .height = pixels->height};
    WEFT_TRY(weft_image_format_select(context, pixels->format, &storage->format, error));
    if (!pixels->data || pixels->width < 1 || pixels->height < 1 ||
        weft_pixels_get_stride(pixels) < pixels->width * weft_pixel_size(pixels->format))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'pixels' is %dx%d with stride %zu%s; expected data, a size of at least "
                         "1x1, and a stride of at least one row",
                         pixels->width, pixels->height, pixels->stride,
                         pixels->data ? "" : " and no data");
    storage->data = calloc(storage->height, weft_pixels_get_stride(storage));
    return storage->data ? WEFT_OK : weft_fail_memory(error);
}

static void *get_row(const weft_pixels *pixels, int y) {
    return (char *)pixels->data + y * weft_pixels_get_stride(pixels);
}

weft_status weft_image_allocate(cl_context context, const weft_pixels *pixels, cl_mem *image,
                                weft_error *error) {
    cl_image_format format;
    WEFT_TRY(weft_pixel_format_to_cl(pixels->format, &format, error));
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = pixels->width,
                           .image_height = pixels->height};
    cl_int result = CL_SUCCESS;
    *image = clCreateImage(context, CL_MEM_READ_WRITE | (pixels->data ? CL_MEM_COPY_HOST_PTR : 0),
                           &format, &shape, pixels->data, &result);
    return weft_cl_check(result, "clCreateImage", error);
}

weft_status weft_cl_image_create(cl_context context, const weft_pixels *pixels, cl_mem *image,
                                 weft_error *error) {
    weft_pixels storage;
    WEFT_TRY(allocate_storage(context, pixels, &storage, error));
    for (int y = 0; y < storage.height; y++) {
        if (weft_pixel_format_equal(storage.format, pixels->format))
            memcpy(get_row(&storage, y), get_row(pixels, y), weft_pixels_get_stride(&storage));
        else
            weft_image_row_expand(pixels->format, get_row(pixels, y), storage.format,
                                  get_row(&storage, y), storage.width);
    }
    weft_status status = weft_image_allocate(context, &storage, image, error);
    free(storage.data);
    return status;
}

weft_status weft_image_describe(cl_mem image, weft_pixels *shape, weft_error *error) {
    cl_image_format format;
    size_t width = 0, height = 0;
    WEFT_TRY(
        WEFT_CL(error, clGetImageInfo, image, CL_IMAGE_FORMAT, sizeof format, &format, nullptr));
    WEFT_TRY(WEFT_CL(error, clGetImageInfo, image, CL_IMAGE_WIDTH, sizeof width, &width, nullptr));
    WEFT_TRY(
        WEFT_CL(error, clGetImageInfo, image, CL_IMAGE_HEIGHT, sizeof height, &height, nullptr));
    *shape = (weft_pixels){.width = (int)width, .height = (int)height};
    return weft_pixel_format_from_cl(format, &shape->format, error);
}

static weft_status download_image(cl_command_queue queue, cl_mem image, const weft_pixels *pixels,
                                  weft_pixels *storage, weft_error *error) {
    weft_pixels shape;
    WEFT_TRY(weft_image_describe(image, &shape, error));
    shape.format.premultiplied = pixels->format.premultiplied;
    // A storage format is never the smaller, so its rows have capacity for the caller's format.
    if (weft_pixel_format_equal(shape.format, pixels->format))
        storage->format = pixels->format;
    char actual[WEFT_FORMAT_NAME_SIZE], expected[WEFT_FORMAT_NAME_SIZE];
    if (shape.width != storage->width || shape.height != storage->height ||
        !weft_pixel_format_equal(shape.format, storage->format))
        return weft_fail(error, WEFT_ERROR_USAGE, "a %dx%d %s image cannot be read as %dx%d %s",
                         shape.width, shape.height, weft_pixel_format_name(shape.format, actual),
                         storage->width, storage->height,
                         weft_pixel_format_name(pixels->format, expected));
    size_t origin[3] = {0}, region[3] = {storage->width, storage->height, 1};
    cl_event event = nullptr;
    WEFT_TRY(WEFT_CL(error, clEnqueueReadImage, queue, image, CL_TRUE, origin, region, 0, 0,
                     storage->data, 0, nullptr, &event));
    weft_status status = weft_cl_check_event(event, "clEnqueueReadImage", error);
    clReleaseEvent(event);
    return status;
}

weft_status weft_cl_image_read(cl_command_queue queue, cl_mem image, const weft_pixels *pixels,
                               weft_error *error) {
    cl_context context = nullptr;
    WEFT_TRY(WEFT_CL(error, clGetMemObjectInfo, image, CL_MEM_CONTEXT, sizeof(cl_context), &context,
                     nullptr));
    weft_pixels storage;
    WEFT_TRY(allocate_storage(context, pixels, &storage, error));
    weft_status status = download_image(queue, image, pixels, &storage, error);
    for (int y = 0; y < storage.height && status == WEFT_OK; y++) {
        if (weft_pixel_format_equal(storage.format, pixels->format))
            memcpy(get_row(pixels, y), get_row(&storage, y), weft_pixels_get_stride(&storage));
        else
            weft_image_row_restore(pixels->format, get_row(pixels, y), storage.format,
                                   get_row(&storage, y), storage.width);
    }
    free(storage.data);
    return status;
}
