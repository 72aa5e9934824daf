// The paths and encoder options of the outputs.
#include "base/paths.h"
#include "batch/batch_internal.h"
#include "codecs/codec.h"
#include "codecs/encoder.h"
#include "codecs/file_type.h"

#include <stdlib.h>

static bool is_directory(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

// Whether `extension` resembles a file type, such as "npy" or "jgp", unlike that of "photos.2024".
static bool is_file_extension(const char *extension) {
    size_t length =
        strspn(extension, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return !extension[length] && length >= 1 && length <= 5 && extension[0] > '9';
}

static weft_status classify_output(weft_batch *batch, weft_error *error) {
    const weft_batch_options *options = &batch->options;
    batch->destination = options->output ? WEFT_TO_DIRECTORY : WEFT_BESIDE_INPUTS;
    if (!options->output)
        return WEFT_OK;
    bool is_single = options->input_count == 1 && batch->graph->output_count == 1 &&
                     (strcmp(options->inputs[0], "-") == 0 || !is_directory(options->inputs[0]));
    if (strcmp(options->output, "-") == 0) {
        batch->destination = WEFT_TO_STDOUT;
        if (!is_single)
            return weft_fail(error, WEFT_ERROR_USAGE,
                             "standard output takes one input file and a pipeline with one output; "
                             "the input count is %zu and the output count is %d",
                             options->input_count, batch->graph->output_count);
        return WEFT_OK;
    }
    const char *extension = weft_path_get_extension(options->output);
    if (!is_file_extension(extension) || is_directory(options->output))
        return WEFT_OK;
    batch->destination = WEFT_TO_FILE;
    if (!weft_file_format_find(extension))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "cannot write %s: the format must be %s; for a directory, end the name "
                         "with /",
                         options->output,
                         weft_codec_format_list(WEFT_CODEC_LIST_NAMES, nullptr).text);
    if (!is_single)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "cannot write %s: a file takes one input file and a pipeline with one "
                         "output; for a directory, end the name with /",
                         options->output);
    return WEFT_OK;
}

static weft_status resolve_encode_options(weft_batch *batch, int index,
                                          const weft_encode_options *overrides, weft_error *error) {
    const weft_graph_output *output = &batch->graph->outputs[index];
    weft_encode_options *options = &batch->encode[index];
    *options = output->options;
    options->struct_size = sizeof *options;
    weft_encode_options_override(options, overrides);

    // A fixed extension determines the format.
    bool to_file = batch->destination == WEFT_TO_FILE;
    if (to_file || (output->path_fixes_format && batch->destination != WEFT_TO_STDOUT)) {
        const char *name = to_file ? batch->options.output : output->path;
        options->format =
            to_file ? weft_file_format_find(weft_path_get_extension(name)) : output->options.format;
        if (overrides->format && overrides->format != options->format)
            return weft_fail(error, WEFT_ERROR_USAGE, "'format' is %s, but the output is named %s",
                             weft_file_format_name(overrides->format), name);
    }
    return weft_encode_options_check(options, error);
}

weft_status weft_batch_resolve_destination(weft_batch *batch, const weft_encode_options *overrides,
                                           weft_error *error) {
    WEFT_TRY(classify_output(batch, error));
    WEFT_TRY(weft_encode_options_check(overrides, error));
    for (int i = 0; i < batch->graph->output_count; i++)
        WEFT_TRY(resolve_encode_options(batch, i, overrides, error));
    return WEFT_OK;
}

typedef struct name_parts {
    const char *root; // what goes before the expanded template
    const char *dir, *stem, *extension;
} name_parts;

static const char *get_piped_extension(const weft_string_buffer *bytes) {
    weft_file_format format = weft_detect_file_type(bytes->data, bytes->length).format;
    return format ? weft_file_format_extension(format) : "";
}

static name_parts split_input_name(const weft_batch *batch, const weft_job *job,
                                   weft_arena *arena) {
    const char *relative = job->path + job->relative_offset,
               *name = weft_path_get_basename(relative);
    const char *extension = weft_path_get_extension(name), *output = batch->options.output;
    int stem_length = (int)(*extension ? extension - 1 - name : (ptrdiff_t)strlen(name));
    name_parts parts = {
        .root = output ? weft_arena_printf(arena, "%s%s", output, weft_path_get_separator(output))
                       : weft_arena_printf(arena, "%.*s", job->relative_offset, job->path),
        .dir = weft_arena_printf(arena, "%.*s", weft_max((int)(name - relative) - 1, 0), relative),
        .stem = weft_arena_printf(arena, "%.*s", stem_length, name),
        .extension = extension,
    };
    if (job->piped && !*extension)
        parts.extension = get_piped_extension(job->piped);
    if (job->piped && strcmp(job->path, "-") == 0)
        parts.stem = "stdin";
    return parts;
}

weft_status weft_job_get_output_paths(const weft_batch *batch, const weft_job *job,
                                      weft_arena *arena, const char **paths, weft_error *error) {
    if (batch->destination == WEFT_TO_FILE || batch->destination == WEFT_TO_STDOUT) {
        paths[0] = batch->options.output;
        return WEFT_OK;
    }
    name_parts parts = split_input_name(batch, job, arena);
    for (int i = 0; i < batch->graph->output_count && !arena->failed; i++) {
        weft_file_format format = batch->encode[i].format;
        bool keeps_extension = !format || format == weft_file_format_find(parts.extension);
        char *path;
        WEFT_TRY(weft_graph_expand_output_path(
            batch->graph, i, parts.dir, parts.stem,
            keeps_extension ? parts.extension : weft_file_format_extension(format), &path, error));
        int length = (int)strlen(path);
        if (keeps_extension && !*parts.extension && path[length - 1] == '.')
            length--; // "{stem}.{ext}" of a name without an extension is that name
        paths[i] = weft_arena_printf(arena, "%s%.*s", parts.root, length, path);
        free(path);
    }
    return arena->failed ? weft_fail_memory(error) : WEFT_OK;
}
