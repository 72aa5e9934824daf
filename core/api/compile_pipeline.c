// Compiling a pipeline by running it. Samples are encoded files and follow the same path as a
// batch's files, so whatever a batch would compile for them is compiled.
#include "api/pipeline.h"
#include "base/error.h"
#include "base/file.h"
#include "base/options.h"
#include "base/pixel_format.h"
#include "runtime/context.h"
#include "transcode/transcoder.h"

#include <weft/compile.h>

typedef struct sample_image {
    weft_file_format file_format;
    int width, height, orientation;
} sample_image;

// Cameras' files are large enough to be decoded reduced and shrunk before they are rotated.
static const sample_image jpeg_samples[] = {
    {WEFT_FILE_JPEG, 4000, 3000, 1}, {WEFT_FILE_JPEG, 4000, 3000, 3},
    {WEFT_FILE_JPEG, 4000, 3000, 6}, {WEFT_FILE_JPEG, 64, 48, 1},
    {WEFT_FILE_JPEG, 64, 48, 3},     {WEFT_FILE_JPEG, 64, 48, 6},
};
static const sample_image tiff_samples[] = {{WEFT_FILE_TIFF, 2000, 1500, 1},
                                            {WEFT_FILE_TIFF, 64, 48, 1}};

typedef struct precompilation {
    weft_runner *runner;
    weft_transcode_job job;
    weft_encode_options encode[WEFT_MAX_OUTPUTS];
    weft_string_buffer outputs[WEFT_MAX_OUTPUTS];
    int success_count;
} precompilation;

static weft_status open_output(void *user, int index, weft_output *output, weft_error *error) {
    (void)error;
    precompilation *self = user;
    self->outputs[index].length = 0;
    *output = (weft_output){.memory = &self->outputs[index]};
    return WEFT_OK;
}

static weft_status transcode_file(precompilation *self, const weft_string_buffer *file,
                                  weft_error *error) {
    self->job.input = (weft_input){.data = file->data, .size = file->length};
    return file->failed ? weft_fail_memory(error)
                        : weft_transcode_job_run(self->runner, &self->job, error);
}

static weft_status encode_black(const sample_image *sample, weft_pixel_format format,
                                weft_string_buffer *file, weft_error *error) {
    weft_image_info source = {sample->file_format, sample->width, sample->height, format,
                              .orientation = 1};
    weft_encode_options options = {sizeof options, sample->file_format, .effort = 1};
    weft_pixels shape = {.width = sample->width, .height = sample->height, .format = format};
    weft_encoder *encoder = nullptr;
    WEFT_TRY(weft_encoder_open((weft_output){.memory = file}, &options, &source, &shape, &encoder,
                               error));
    weft_pixels row = {calloc(1, weft_pixels_get_stride(&shape)), 0, sample->width, 1, format};
    weft_status status = row.data ? WEFT_OK : weft_fail_memory(error);
    for (int y = 0; y < sample->height && status == WEFT_OK; y++)
        status = weft_encoder_write(encoder, &row, error);
    if (status == WEFT_OK)
        status = weft_encoder_finish(encoder, error);
    free(row.data);
    weft_encoder_close(encoder);
    return status;
}

// Encoders write only upright images, so the EXIF segment is inserted manually, after the first
// marker.
static void add_orientation(weft_string_buffer *jpeg, int orientation) {
    const unsigned char start[] = {
        0xFF, 0xD8, 0xFF, 0xE1, 0, 34, 'E', 'x', 'i', 'f', 0, 0, // the markers
        'M',  'M',  0,    42,   0, 0,  0,   8,                   // a TIFF header
        0,    1,    0x01, 0x12, 0, 3,  0,   0,   0,   1,   0, orientation,
        0,    0,    0,    0,    0, 0, // one tag
    };
    weft_string_buffer tagged = {0};
    weft_string_buffer_append(&tagged, start, sizeof start);
    weft_string_buffer_append(&tagged, jpeg->data + 2, jpeg->length - 2);
    weft_string_buffer_free(jpeg);
    *jpeg = tagged;
}

// A pipeline may reject some sizes, as a crop does.
static weft_status run_samples(precompilation *self, const sample_image *samples, int count,
                               weft_pixel_format format, weft_error *error) {
    for (const sample_image *sample = samples; sample < samples + count; sample++) {
        weft_string_buffer file = {0};
        weft_status status = encode_black(sample, format, &file, error);
        if (status == WEFT_OK && sample->orientation != 1)
            add_orientation(&file, sample->orientation);
        if (status == WEFT_OK)
            status = transcode_file(self, &file, error);
        weft_string_buffer_free(&file);
        self->success_count += status == WEFT_OK;
        if (status != WEFT_OK && status != WEFT_ERROR_IMAGE && status != WEFT_ERROR_LIMIT)
            return status;
    }
    return WEFT_OK;
}

static weft_status run_format(precompilation *self, weft_pixel_format format, weft_error *error) {
    char name[WEFT_FORMAT_NAME_SIZE];
    if (!weft_pixel_size(format) || format.order > WEFT_ORDER_RGBA || format.sample > WEFT_FLOAT ||
        format.premultiplied)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "no file holds %s: files have gray, graya, rgb or rgba, with 8, 16 or f32",
                         weft_pixel_format_name(format, name));
    if (weft_pixel_format_equal(format, weft_make_canonical_format(3, WEFT_UNORM8)))
        WEFT_TRY(run_samples(self, jpeg_samples, WEFT_ARRAY_LENGTH(jpeg_samples), format, error));
    return run_samples(self, tiff_samples, WEFT_ARRAY_LENGTH(tiff_samples), format, error);
}

static weft_status run_file(precompilation *self, const char *path, weft_error *error) {
    weft_string_buffer file = {0};
    struct stat info;
    int cause = weft_file_read(path, INT_MAX, &file, &info);
    weft_status status = cause ? weft_fail(error, WEFT_ERROR_IO, "%s", strerror(cause))
                               : transcode_file(self, &file, error);
    weft_string_buffer_free(&file);
    self->success_count += status == WEFT_OK;
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", path);
    return status;
}

static weft_status run_all(precompilation *self, const weft_precompile_options *options,
                           weft_error *error) {
    static const int default_channel_counts[] = {3, 4, 1};
    bool use_defaults = options->pixel_format_count == 0 && options->file_count == 0;
    for (int i = 0; use_defaults && i < WEFT_ARRAY_LENGTH(default_channel_counts); i++)
        WEFT_TRY(run_format(
            self, weft_make_canonical_format(default_channel_counts[i], WEFT_UNORM8), error));
    for (int i = 0; i < options->pixel_format_count; i++)
        WEFT_TRY(run_format(self, options->pixel_formats[i], error));
    for (int i = 0; i < options->file_count; i++)
        WEFT_TRY(run_file(self, options->files[i], error));
    if (self->success_count > 0)
        return WEFT_OK;
    weft_error_add_context(error,
                           "the pipeline rejects every generated image; give it a sample file: ");
    return error->status;
}

weft_status weft_compile_pipeline(weft_context *context, const weft_pipeline *pipeline,
                                  const weft_precompile_options *options, weft_error *error) {
    weft_precompile_options settings;
    weft_options_read(&settings, sizeof settings, options);
    if (context->program_cache.directory[0])
        WEFT_TRY(weft_program_cache_ensure_writable(&context->program_cache, error));
    const weft_graph *graph = weft_pipeline_get_graph(pipeline);
    precompilation self = {.job = {graph, .encode = self.encode, .exact = settings.exact,
                                   .open_output = open_output, .user = &self}};
    for (int i = 0; i < graph->output_count; i++) {
        self.encode[i] = graph->outputs[i].options;
        self.encode[i].format = settings.format ? settings.format : self.encode[i].format;
    }
    weft_error cause = {0};
    weft_status status = WEFT_OK;
    for (int i = 0; i < context->device_count && status == WEFT_OK; i++) {
        self.runner = nullptr;
        status = weft_runner_create(context->devices[i], &self.runner, &cause);
        if (status == WEFT_OK)
            status = run_all(&self, &settings, &cause);
        weft_runner_destroy(self.runner);
    }
    for (int i = 0; i < graph->output_count; i++)
        weft_string_buffer_free(&self.outputs[i]);
    return status == WEFT_OK ? WEFT_OK : weft_fail(error, status, "%s", cause.message);
}
