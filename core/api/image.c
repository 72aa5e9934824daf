// Creating images, from pixels or as the outputs of a job.
#include "api/image.h"

#include "api/pipeline.h"
#include "runtime/context.h"
#include "transcode/transcoder.h"

#include <stdlib.h>

// Creates an image without memory for its pixels. It copies `source` and `source_file`, which may
// be nullptr. Pass the status to finish_creation.
static weft_status create_header(const weft_pixels *shape, const weft_image_info *source,
                                 const weft_source_file *source_file, weft_image **result,
                                 weft_error *error) {
    *result = nullptr;
    WEFT_TRY(weft_pixels_check_layout(shape, error));
    weft_image *image = *result = calloc(1, sizeof *image);
    if (!image)
        return weft_fail_memory(error);
    image->pixels = *shape;
    image->pixels.stride = weft_pixels_get_row_size(shape);
    if (source && source->metadata) {
        image->metadata = weft_metadata_copy(&image->arena, source->metadata);
        image->source = *source;
        image->source.metadata = &image->metadata;
    }
    if (source_file && source_file->path) {
        image->source_file = *source_file;
        image->source_file.path = weft_arena_printf(&image->arena, "%s", source_file->path);
    }
    return image->arena.failed ? weft_fail_memory(error) : WEFT_OK;
}

// Destroys the image unless `status` is WEFT_OK, and returns `status`.
static weft_status finish_creation(weft_status status, weft_image **image) {
    if (status == WEFT_OK) {
        (*image)->pixels.data = (*image)->memory.data;
    } else {
        weft_image_destroy(*image);
        *image = nullptr;
    }
    return status;
}

static weft_status create_uninitialized(const weft_pixels *shape, const weft_image_info *source,
                                        const weft_source_file *source_file, weft_image **image,
                                        weft_error *error) {
    weft_status status = create_header(shape, source, source_file, image, error);
    if (status == WEFT_OK)
        status = weft_staging_allocate(&(*image)->memory, weft_pixels_get_extent(&(*image)->pixels),
                                       error);
    return finish_creation(status, image);
}

static void initialize_pixels(const weft_pixels *destination, const weft_pixels *source) {
    if (!source->data)
        memset(destination->data, 0, weft_pixels_get_extent(destination));
    for (int y = 0; source->data && y < source->height; y++)
        memcpy(weft_pixels_slice_rows(destination, y, 1).data,
               weft_pixels_slice_rows(source, y, 1).data, destination->stride);
}

// Keeps only those facts about the pixels of `origin` that can hold for the caller's pixels.
static void relate_to_origin(weft_image *image, const weft_image *origin) {
    if (image->pixels.width != origin->pixels.width ||
        image->pixels.height != origin->pixels.height)
        image->source.geometry = (weft_geometry){.kind = WEFT_GEOMETRY_UNKNOWN};
    if (image->pixels.format.order != origin->pixels.format.order)
        image->source.has_extra_band = false;
}

weft_status weft_image_create(const weft_pixels *pixels, const weft_image *origin,
                              weft_image **image, weft_error *error) {
    WEFT_REQUIRE(image, error);
    *image = nullptr;
    WEFT_REQUIRE(pixels, error);
    WEFT_TRY(create_uninitialized(pixels, weft_image_get_source_info(origin),
                                  origin ? &origin->source_file : nullptr, image, error));
    if (origin)
        relate_to_origin(*image, origin);
    initialize_pixels(&(*image)->pixels, pixels);
    return WEFT_OK;
}

static weft_status allocate_pinned(weft_context *context, int device, weft_image *image,
                                   weft_error *error) {
    WEFT_REQUIRE(context, error);
    WEFT_TRY(weft_context_check_device(context, device, error));
    WEFT_TRY(weft_queue_create(context->devices[device], false, &image->queue, error));
    return weft_staging_reserve(context->devices[device], image->queue, &image->memory,
                                weft_pixels_get_extent(&image->pixels), error);
}

weft_status weft_image_create_pinned(weft_context *context, int device, const weft_pixels *pixels,
                                     weft_image **image, weft_error *error) {
    WEFT_REQUIRE(image, error);
    *image = nullptr;
    WEFT_REQUIRE(pixels, error);
    weft_status status = create_header(pixels, nullptr, nullptr, image, error);
    if (status == WEFT_OK)
        status = allocate_pinned(context, device, *image, error);
    WEFT_TRY(finish_creation(status, image));
    initialize_pixels(&(*image)->pixels, pixels);
    return WEFT_OK;
}

void weft_image_destroy(weft_image *image) {
    if (!image)
        return;
    weft_staging_free(image->queue, &image->memory);
    weft_queue_destroy(image->queue);
    weft_arena_free(&image->arena);
    free(image);
}

const weft_pixels *weft_image_pixels(const weft_image *image) {
    return &image->pixels;
}

typedef struct image_outputs {
    const weft_source_file *source_file;
    weft_image **images;
} image_outputs;

static weft_status allocate_output(void *user, int index, const weft_image_info *info,
                                   weft_pixels *pixels, weft_error *error) {
    const image_outputs *outputs = user;
    WEFT_TRY(
        create_uninitialized(pixels, info, outputs->source_file, &outputs->images[index], error));
    *pixels = outputs->images[index]->pixels;
    return WEFT_OK;
}

weft_status weft_image_run_job(weft_context *context, weft_transcode_job job,
                               const weft_source_file *source_file, weft_image **results,
                               weft_error *error) {
    job.allocate_output = allocate_output;
    job.user = &(image_outputs){source_file, results};
    weft_status status = weft_transcode_job_run_in_context(context, 0, job, error);
    for (int i = 0; status != WEFT_OK && i < weft_transcode_job_get_output_count(&job); i++) {
        weft_image_destroy(results[i]);
        results[i] = nullptr;
    }
    return status;
}

weft_status weft_image_run(weft_context *context, const weft_pipeline *pipeline,
                           const weft_image *image, weft_image **results, int result_count,
                           weft_error *error) {
    WEFT_REQUIRE(results, error);
    for (int i = 0; i < result_count; i++)
        results[i] = nullptr;
    WEFT_REQUIRE(image, error);
    WEFT_TRY(weft_pipeline_check_counts(pipeline, 1, result_count, error));
    weft_transcode_job job = {.graph = pipeline->graph,
                              .input_pixels = &image->pixels,
                              .input_info = weft_image_get_source_info(image)};
    WEFT_TRY(weft_image_run_job(context, job, &image->source_file, results, error));
    for (int i = 0; i < result_count; i++)
        results[i]->defaults = pipeline->graph->outputs[i].options;
    return WEFT_OK;
}
