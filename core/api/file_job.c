#include "api/file_job.h"

#include "base/options.h"
#include "codecs/codec.h"

#include <fcntl.h>
#include <unistd.h>

weft_status weft_input_open(const char *path, weft_input *input, weft_error *error) {
    struct stat info;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return weft_fail(error, WEFT_ERROR_IO, "%s", strerror(errno));
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) {
        close(fd);
        return weft_fail(error, WEFT_ERROR_IO, "not a regular file");
    }
    *input = (weft_input){.fd = fd, .size = info.st_size};
    return WEFT_OK;
}

// The format that the extension of `path` names, or else `requested`. They must not differ.
static weft_status resolve_format(const char *path, weft_file_format requested,
                                  weft_file_format *format, weft_error *error) {
    weft_file_format implied = weft_file_format_find(weft_path_get_extension(path));
    if (!implied && !requested)
        return weft_fail(error, WEFT_ERROR_USAGE, "%s does not end in %s, and 'format' is not set",
                         path, weft_codec_format_list(WEFT_CODEC_LIST_EXTENSIONS, nullptr).text);
    if (implied && requested && implied != requested) {
        const char *name = weft_file_format_name(requested);
        return weft_fail(error, WEFT_ERROR_USAGE, "%s has an extension of %s, but 'format' is %s",
                         path, weft_file_format_name(implied), name ? name : "invalid");
    }
    *format = implied ? implied : requested;
    return WEFT_OK;
}

weft_status weft_job_outputs_set_options(weft_job_outputs *outputs, int index,
                                         const weft_encode_options *defaults,
                                         const weft_encode_options *requested, weft_error *error) {
    weft_encode_options *options = &outputs->encode[index], overrides;
    weft_options_read(&overrides, sizeof overrides, requested);
    *options = *defaults;
    weft_encode_options_override(options, &overrides);
    if (outputs->path)
        WEFT_TRY(resolve_format(outputs->path, overrides.format, &options->format, error));
    return weft_encode_options_check(options, error);
}

static weft_status open_output(void *user, int index, weft_output *output, weft_error *error) {
    weft_job_outputs *outputs = user;
    *output = (weft_output){.memory = &outputs->buffers[index]};
    if (!outputs->path)
        return WEFT_OK;
    weft_staging_options options = {WEFT_REPLACE_TARGET, .input = outputs->input_file};
    WEFT_TRY(weft_staged_file_open(&outputs->file, outputs->path, options, error));
    *output = (weft_output){.fd = outputs->file.fd};
    return WEFT_OK;
}

void weft_job_outputs_attach(weft_job_outputs *outputs, weft_transcode_job *job) {
    job->encode = outputs->encode;
    job->open_output = open_output;
    job->user = outputs;
}
