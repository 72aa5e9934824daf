// The user's own OpenCL kernel.
#include "filters.h"

#include "graph/kernel_file.h"
#include "graph/names.h"

#include <float.h>
#include <string.h>

enum { MAX_ARGS = 64, MAX_DEFINES = 256, MAX_INCLUDE_DIRS = 64, MAX_RADIUS = 4096 };

static weft_status read_source(const weft_node *node, weft_kernel_file *file, weft_error *error) {
    const char *name = weft_node_get_value(node, "name")->string;
    if (!weft_is_identifier(name))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'name' must be a C identifier, not '%s'",
                         name);
    const weft_value *defines = weft_node_get_value(node, "defines");
    for (int i = 0; i < defines->count; i++)
        weft_kernel_append_define(&file->source, defines->strings[i], defines->numbers[i]);
    WEFT_TRY(weft_kernel_file_expand(file, error));
    // A name that is nowhere in the text can come only from pasted tokens.
    if (!strstr(file->source.data, name) && !strstr(file->source.data, "##"))
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "%s has no kernel named '%s'. The expected signature is\nkernel void "
                         "%s(read_only image2d_t in, write_only image2d_t out, float arg...)",
                         file->path, name, name);
    return WEFT_OK;
}

static weft_status prepare_kernel(weft_node *node, weft_arena *arena, weft_error *error) {
    const weft_value *directories = weft_node_get_value(node, "include_dirs");
    const weft_value *path = weft_node_get_value(node, "file");
    weft_kernel_file file = {path->string, directories->strings, directories->count,
                             .text = (const char *)path->embedded.data};
    weft_status status = read_source(node, &file, error);
    if (status == WEFT_OK) {
        node->prepared = weft_arena_copy(arena, file.source.data, file.source.length + 1, 1);
        node->prepared_hash = file.content_hash;
        node->prepared_modified = file.modified;
        status = node->prepared ? WEFT_OK : weft_fail_memory(error);
    }
    weft_string_buffer_free(&file.source);
    return status;
}

static const weft_stage *lower_kernel(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    const weft_value *args = weft_node_get_value(node, "args");
    // Normalised coordinates would be relative to a tile.
    bool is_tileable = weft_node_has_value(node, "radius") &&
                       !strstr(node->prepared, "CLK_NORMALIZED_COORDS_TRUE");
    weft_external_kernel kernel = {
        .source = node->prepared,
        .entry = weft_node_get_value(node, "name")->string,
        .numbers = weft_builder_create_floats(builder, args->numbers, args->count),
        .radius = is_tileable ? weft_node_get_integer(node, "radius") : -1,
    };
    int channels = weft_node_has_value(node, "channels")
                       ? weft_node_get_integer(node, "channels")
                       : weft_channels_add_color(inputs[0]->channels);
    return weft_add_external_kernel(builder, inputs[0], channels, &kernel);
}

const weft_filter weft_filter_kernel = {
    .name = "kernel",
    .summary = "run your own OpenCL kernel",
    .definition = "Runs kernel void NAME(read_only image2d_t in, write_only image2d_t out, float "
                  "arg...) with one work-item for each pixel. Both images are RGBA floats. The "
                  "result has colour, and has alpha if the input has.",
    .example = "kernel file=builtin:swirl.cl name=swirl args=[120]",
    .params =
        (const weft_param[]){
            {"file", WEFT_PARAM_PATH, .help = "the OpenCL C file"},
            {"name", WEFT_PARAM_STRING, .help = "the kernel in it"},
            {"args", WEFT_PARAM_NUMBERS, "its float arguments; changing them compiles nothing",
             .optional = true, .min = -FLT_MAX, .max = FLT_MAX, .max_count = MAX_ARGS},
            {"radius", WEFT_PARAM_INTEGER,
             "how far it reads from its own pixel; lets very large images run in tiles",
             .optional = true, .min = 0, .max = MAX_RADIUS},
            {"defines", WEFT_PARAM_NAMED_NUMBERS, "macros: integers are ints, others floats",
             .optional = true, .min = -FLT_MAX, .max = FLT_MAX, .max_count = MAX_DEFINES},
            {"include_dirs", WEFT_PARAM_PATHS, "more directories in which #include looks",
             .optional = true, .max_count = MAX_INCLUDE_DIRS},
            {"channels", WEFT_PARAM_INTEGER, "of the result: 1 gray, 2 with alpha, 3 RGB, 4 RGBA",
             .optional = true, .min = 1, .max = 4},
            {0},
        },
    .runs_code = true,
    .prepare = prepare_kernel,
    .lower = lower_kernel,
};
