// Images that weft owns: upright pixels, and the metadata of the file that they came from.
//
// Functions that take a const image may share it between threads. Those that make one set it to
// NULL when they fail. Options may be NULL throughout.
#pragma once

#include <weft/codec.h>
#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>

typedef struct weft_image weft_image;

// Makes a copy of `pixels`, or a zeroed image of their size and format if they have no data. It
// takes the metadata of `origin`, which may be NULL.
WEFT_API weft_status weft_image_create(const weft_pixels *pixels, const weft_image *origin,
                                       weft_image **image, weft_error *error);

// The same in the memory that the context's device number `device` reaches fastest. Copies to and
// from a GPU are several times faster with it. It is slow to make, so reuse it; and destroy it
// before the context.
WEFT_API weft_status weft_image_create_pinned(weft_context *context, int device,
                                              const weft_pixels *pixels, weft_image **image,
                                              weft_error *error);

// Accepts NULL.
WEFT_API void weft_image_destroy(weft_image *image);

// The pixels may be changed, and live as long as the image. Their stride is never 0.
WEFT_API const weft_pixels *weft_image_pixels(const weft_image *image);

// Reads a JPEG, PNG, WebP or TIFF file as the command line does: rotated upright, as gray or RGB
// with or without alpha, in 8 bits, 16 bits or float. Colors stay in the file's own profile.
WEFT_API weft_status weft_image_load(weft_context *context, const char *path,
                                     const weft_decode_options *options, weft_image **image,
                                     weft_error *error);
WEFT_API weft_status weft_image_decode(weft_context *context, const void *data, size_t size,
                                       const weft_decode_options *options, weft_image **image,
                                       weft_error *error);

// Writes an image of any pixel format, in the file format that the extension names. An existing
// file is replaced atomically. If that is the file that the image, or its origin, was loaded from,
// all metadata is kept by default, and any loss of content fails the call unless an option permits
// it.
WEFT_API weft_status weft_image_save(weft_context *context, const weft_image *image,
                                     const char *path, const weft_encode_options *options,
                                     weft_error *error);
// Free `*data` with weft_free.
WEFT_API weft_status weft_image_encode(weft_context *context, const weft_image *image,
                                       const weft_encode_options *options, void **data,
                                       size_t *size, weft_error *error);

// Runs a pipeline of one input. `results` gets a new image for each of its `result_count` outputs,
// with the input's metadata, and with that output's encoder options as its defaults.
WEFT_API weft_status weft_image_run(weft_context *context, const weft_pipeline *pipeline,
                                    const weft_image *image, weft_image **results, int result_count,
                                    weft_error *error);
