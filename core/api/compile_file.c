#include "base/error.h"
#include "base/options.h"
#include "graph/graph.h"
#include "graph/kernel_file.h"
#include "graph/names.h"
#include "runtime/compile.h"
#include "runtime/context.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <weft/compile.h>

// A number with a fraction is written as a pipeline's would be, so that both give one program.
static weft_status add_define(weft_string_buffer *source, const char *define, weft_error *error) {
    char name[WEFT_MAX_ID_LENGTH + 2];
    size_t length = strcspn(define, "=");
    snprintf(name, sizeof name, "%.*s", (int)length, define);
    const char *value = define[length] ? define + length + 1 : "1";
    if (!weft_is_identifier(name) || strpbrk(value, "\r\n"))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "define '%s' must be NAME or NAME=TEXT, on one line", define);
    cJSON *json = cJSON_ParseWithOpts(value, nullptr, true);
    if (cJSON_IsNumber(json) && json->valuedouble != floor(json->valuedouble))
        weft_kernel_append_define(source, name, json->valuedouble);
    else
        weft_string_buffer_printf(source, "#define %s %s\n", name, value);
    cJSON_Delete(json);
    return WEFT_OK;
}

static weft_status expand_and_compile(weft_device *device, const weft_compile_options *options,
                                      weft_kernel_file *file, weft_compiled *compiled,
                                      weft_error *error) {
    for (int i = 0; i < options->define_count; i++)
        WEFT_TRY(add_define(&file->source, options->defines[i], error));
    WEFT_TRY(weft_kernel_file_expand(file, error));
    return weft_device_compile_source(device, file->source.data, compiled, error);
}

weft_status weft_compile_file(weft_context *context, int device, const char *path,
                              const weft_compile_options *options, weft_compiled *compiled,
                              weft_error *error) {
    *compiled = (weft_compiled){0};
    WEFT_TRY(weft_context_check_device(context, device, error));
    weft_compile_options settings;
    weft_options_read(&settings, sizeof settings, options);
    weft_kernel_file file = {path, settings.include_dirs,
                             .include_dir_count = settings.include_dir_count};
    weft_status status =
        expand_and_compile(context->devices[device], &settings, &file, compiled, error);
    weft_string_buffer_free(&file.source);
    if (status != WEFT_OK)
        weft_compiled_free(compiled);
    return status;
}

void weft_compiled_free(weft_compiled *compiled) {
    free(compiled->log);
    free(compiled->kernels);
    free(compiled->binary);
    *compiled = (weft_compiled){0};
}
