#include "filters.h"

#include "codecs/decoder.h"
#include "graph/named_file.h"

#include "metadata/color_chunks.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_FILE_SIZE = 1 << 30, MAX_PIXELS = 1 << 28 };

// An image of up to this many bytes is decoded when the pipeline loads, which reports a damaged
// file early. A larger one is decoded on first use, after the memory limit has been checked.
static constexpr size_t MAX_EAGER_BYTES = 4 << 20;

typedef struct image_file {
    int fd;                // -1 for a built-in file, and once decoded
    weft_decoder *decoder; // nullptr once decoded
    uint64_t content_hash;
    weft_bytes profile;
    int orientation;
    bool has_extra_band;

    pthread_mutex_t mutex; // threads that share the pipeline may lower it concurrently
    weft_arena image_owner;
    weft_shared_image *image;
    weft_status status; // of decoding
    weft_error error;
} image_file;

static void close_input(image_file *file) {
    weft_decoder_close(file->decoder);
    file->decoder = nullptr;
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}

static void release_image_file(void *object) {
    image_file *file = object;
    close_input(file);
    weft_arena_free(&file->image_owner);
    pthread_mutex_destroy(&file->mutex);
    free(file);
}

static weft_pixels get_shape(const weft_image_info *info) {
    return (weft_pixels){.width = info->width, .height = info->height, .format = info->format};
}

static weft_status decode_pixels(image_file *file) {
    file->image = weft_shared_image_create(&file->image_owner,
                                           get_shape(weft_decoder_get_info(file->decoder)));
    if (!file->image)
        return weft_fail_memory(&file->error);
    file->image->key = file->content_hash;
    return weft_decoder_read(file->decoder, &file->image->pixels, &file->error);
}

// Only the first call decodes. Later ones return the same status.
static weft_status decode_once(image_file *file, weft_error *error) {
    pthread_mutex_lock(&file->mutex);
    if (file->decoder) {
        file->status = decode_pixels(file);
        close_input(file);
    }
    pthread_mutex_unlock(&file->mutex);
    if (file->status != WEFT_OK && error)
        *error = file->error;
    return file->status;
}

static weft_status open_decoder(weft_node *node, image_file *file, weft_error *error) {
    const weft_value *path = weft_node_get_value(node, "file");
    weft_input input = {path->embedded.data, path->embedded.size, -1};
    if (input.data) {
        file->content_hash = XXH3_64bits(input.data, input.size);
    } else {
        struct stat info;
        WEFT_TRY(weft_named_file_open(path->string, MAX_FILE_SIZE, &input.fd, &info, error));
        file->fd = input.fd;
        node->prepared_modified = info.st_mtim;
        WEFT_TRY(weft_named_file_hash(file->fd, &file->content_hash, error));
    }
    node->prepared_hash = file->content_hash;
    weft_decode_options options = {sizeof options, .max_pixels = MAX_PIXELS};
    return weft_decoder_open(input, &options, &file->decoder, error);
}

static weft_status open_image(weft_node *node, image_file *file, weft_arena *arena,
                              weft_error *error) {
    WEFT_TRY(open_decoder(node, file, error));
    const weft_image_info *info = weft_decoder_get_info(file->decoder);
    weft_bytes profile = weft_metadata_resolve_profile(arena, info->metadata);
    file->profile =
        (weft_bytes){weft_arena_copy(arena, profile.data, profile.size, 1), profile.size};
    file->orientation = info->orientation;
    file->has_extra_band = info->has_extra_band;
    if (arena->failed)
        return weft_fail_memory(error);
    node->image_bytes = weft_pixel_size(info->format) * info->width * info->height;
    if (node->image_bytes <= MAX_EAGER_BYTES)
        return decode_once(file, error);
    node->image_bytes += info->memory_size;
    return WEFT_OK;
}

static weft_status prepare_load(weft_node *node, weft_arena *arena, weft_error *error) {
    image_file *file = malloc(sizeof *file);
    if (!file)
        return weft_fail_memory(error);
    *file = (image_file){.fd = -1, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!weft_arena_defer(arena, release_image_file, file)) {
        release_image_file(file);
        return weft_fail_memory(error);
    }
    node->prepared = file;
    weft_status status = open_image(node, file, arena, error);
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", weft_node_get_value(node, "file")->string);
    return status;
}

static const weft_stage *lower_load(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *) {
    image_file *file = (image_file *)node->prepared;
    weft_error error;
    if (decode_once(file, &error) != WEFT_OK)
        return weft_builder_reject(builder, "%s: %s", weft_node_get_value(node, "file")->string,
                                   error.message);
    const weft_stage *image = weft_add_constant_image(builder, file->image, file->profile);
    if (file->has_extra_band)
        image =
            weft_add_with_extra_band(builder, image, weft_add_extra_band_as_gray(builder, image));
    return weft_add_orientation(builder, image, file->orientation);
}

const weft_filter weft_filter_load = {
    .name = "load",
    .summary = "bring in another image",
    .definition = "The image in a file, upright and with its colour profile. It is decoded once, "
                  "counts towards the memory limit, and may have up to 268 megapixels.",
    .example = "load file=builtin:sample-mark.png",
    .params =
        (const weft_param[]){{"file", WEFT_PARAM_PATH, .help = "a PNG, JPEG, WebP or TIFF"}, {0}},
    .generator = true,
    .prepare = prepare_load,
    .lower = lower_load,
    .get_max_magnitude = weft_get_unit_magnitude,
};
