// Decoding and encoding images, in memory and in files.
#include "api/file_job.h"
#include "api/image.h"
#include "base/options.h"
#include "transcode/loss_policy.h"
#include "transcode/transcoder.h"

#include <unistd.h>

static weft_status decode_image(weft_context *context, weft_input input,
                                const weft_decode_options *options, weft_source_file *source_file,
                                weft_image **image, weft_error *error) {
    weft_options_read(&source_file->decode, sizeof source_file->decode, options);
    weft_transcode_job job = {
        .input = input, .decode = &source_file->decode, .losses = &source_file->losses};
    WEFT_TRY(weft_image_run_job(context, job, source_file, image, error));
    (*image)->source_file.losses = source_file->losses; // complete only after the last row
    return WEFT_OK;
}

weft_status weft_image_decode(weft_context *context, const void *data, size_t size,
                              const weft_decode_options *options, weft_image **image,
                              weft_error *error) {
    WEFT_REQUIRE(image, error);
    *image = nullptr;
    WEFT_REQUIRE(data, error);
    return decode_image(context, (weft_input){data, size, -1}, options, &(weft_source_file){},
                        image, error);
}

weft_status weft_image_load(weft_context *context, const char *path,
                            const weft_decode_options *options, weft_image **image,
                            weft_error *error) {
    WEFT_REQUIRE(image, error);
    *image = nullptr;
    WEFT_REQUIRE(path, error);
    weft_input input;
    weft_status status = weft_input_open(path, &input, error);
    if (status == WEFT_OK) {
        char canonical_path[PATH_MAX];
        weft_source_file source_file = {.path =
                                            realpath(path, canonical_path) ? canonical_path : path};
        status = fstat(input.fd, &source_file.status) == 0
                     ? decode_image(context, input, options, &source_file, image, error)
                     : weft_fail(error, WEFT_ERROR_IO, "%s", strerror(errno));
        close(input.fd);
    }
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", path);
    return status;
}

static weft_transcode_job make_encode_job(const weft_image *image, weft_job_outputs *outputs) {
    weft_transcode_job job = {.input_pixels = &image->pixels,
                              .input_info = weft_image_get_source_info(image)};
    weft_job_outputs_attach(outputs, &job);
    return job;
}

weft_status weft_image_encode(weft_context *context, const weft_image *image,
                              const weft_encode_options *options, void **data, size_t *size,
                              weft_error *error) {
    WEFT_REQUIRE(data, error);
    WEFT_REQUIRE(size, error);
    *data = nullptr;
    *size = 0;
    WEFT_REQUIRE(image, error);
    weft_job_outputs outputs = {};
    WEFT_TRY(weft_job_outputs_set_options(&outputs, 0, &image->defaults, options, error));
    weft_status status =
        weft_transcode_job_run_in_context(context, 0, make_encode_job(image, &outputs), error);
    if (status != WEFT_OK)
        weft_string_buffer_free(&outputs.buffers[0]);
    *data = outputs.buffers[0].data;
    *size = outputs.buffers[0].length;
    return status;
}

// The file may have been renamed since it was loaded, or replaced by an earlier save. An inode
// number alone proves nothing, since that of a deleted file is reused.
static bool is_source_file(const weft_source_file *source, const char *path) {
    char canonical_path[PATH_MAX];
    struct stat status;
    if (!source->path || stat(path, &status) != 0)
        return false;
    return (realpath(path, canonical_path) && strcmp(canonical_path, source->path) == 0) ||
           (weft_is_same_file(&status, &source->status) &&
            status.st_size == source->status.st_size &&
            weft_stat_get_mtime_ns(&status) == weft_stat_get_mtime_ns(&source->status));
}

// Encodes with the defaults of a replacement, and fails on any loss that no option permits.
static weft_status encode_replacement(weft_context *context, const weft_image *image,
                                      weft_job_outputs *outputs, weft_error *error) {
    const weft_encode_options explicit_options = outputs->encode[0];
    outputs->encode[0] = weft_apply_replacement_defaults(explicit_options);
    weft_loss_list losses = image->source_file.losses;
    weft_transcode_job job = make_encode_job(image, outputs);
    job.replacing_outputs = 1;
    job.losses = &losses;
    WEFT_TRY(weft_transcode_job_run_in_context(context, 0, job, error));
    if (explicit_options.allow_loss)
        return WEFT_OK;
    weft_status status = weft_check_replacement_losses(&losses, &explicit_options,
                                                       &image->source_file.decode, error);
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", outputs->path);
    return status;
}

weft_status weft_image_save(weft_context *context, const weft_image *image, const char *path,
                            const weft_encode_options *options, weft_error *error) {
    WEFT_REQUIRE(image, error);
    WEFT_REQUIRE(path, error);
    weft_job_outputs outputs = {.path = path};
    WEFT_TRY(weft_job_outputs_set_options(&outputs, 0, &image->defaults, options, error));
    weft_status status = is_source_file(&image->source_file, path)
                             ? encode_replacement(context, image, &outputs, error)
                             : weft_transcode_job_run_in_context(
                                   context, 0, make_encode_job(image, &outputs), error);
    return weft_staged_file_finish(&outputs.file, status, error);
}
