// Reading "outputs".
#include "codecs/codec.h"
#include "graph/loader.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_ID,
    KEY_FROM,
    KEY_PATH,
    KEY_FORMAT,
    KEY_QUALITY,
    KEY_DEPTH,
    KEY_METADATA,
    KEY_EFFORT,
    KEY_SUBSAMPLING,
    KEY_PROGRESSIVE,
    KEY_OPTIMIZE,
    KEY_LOSSLESS,
    KEY_BACKGROUND,
    KEY_COUNT,
};

// In the order of the enumerations in weft/codec.h, which each start with a default.

static const char *const policies[] = {"safe", "all", "none", nullptr};
static const char *const subsamplings[] = {"444", "422", "420", nullptr};

#define KEY(...) {__VA_ARGS__, .optional = true}
static const weft_param output_keys[KEY_COUNT + 1] = {
    [KEY_ID] = KEY("id", WEFT_PARAM_STRING, "a name for the output"),
    [KEY_FROM] = KEY("from", WEFT_PARAM_STRING, "the id of the node to write; by default the last"),
    [KEY_PATH] = KEY("path", WEFT_PARAM_STRING,
                     "its path in the output directory, such as {dir}/{stem}-small.{ext}"),
    [KEY_FORMAT] = KEY("format", WEFT_PARAM_CHOICE, "the file format; by default the input's",
                       .choices = weft_codec_names),
    [KEY_QUALITY] =
        KEY("quality", WEFT_PARAM_INTEGER, "of JPEG and lossy WebP", .min = 1, .max = 100),
    [KEY_DEPTH] = KEY("depth", WEFT_PARAM_INTEGER,
                      "bits per sample: 8, 16, or 32 for float TIFF; by default the input's"),
    [KEY_METADATA] = KEY("metadata", WEFT_PARAM_CHOICE, "what to keep of the input's metadata",
                         .choices = policies),
    [KEY_EFFORT] = KEY("effort", WEFT_PARAM_INTEGER, "higher is slower, for a smaller file",
                       .min = 1, .max = WEFT_MAX_EFFORT),
    [KEY_SUBSAMPLING] = KEY("subsampling", WEFT_PARAM_CHOICE, "how finely a JPEG stores color",
                            .choices = subsamplings),
    [KEY_PROGRESSIVE] = KEY("progressive", WEFT_PARAM_BOOLEAN, "write a progressive JPEG"),
    [KEY_OPTIMIZE] =
        KEY("optimize", WEFT_PARAM_BOOLEAN, "make a JPEG's Huffman tables for the image"),
    [KEY_LOSSLESS] = KEY("lossless", WEFT_PARAM_BOOLEAN, "write a lossless WebP"),
    [KEY_BACKGROUND] =
        KEY("background", WEFT_PARAM_COLOUR,
            "the sRGB color that a JPEG shows through transparency; by default white"),
};

// No file has these names, so they stand for any input when a template is checked.
static const char placeholder_dir[] = "\1", placeholder_stem[] = "\2", placeholder_ext[] = "\3";

const weft_param *weft_output_keys(void) {
    return output_keys;
}

static weft_switch get_switch(const weft_value *value) {
    if (!value->is_present)
        return WEFT_SWITCH_DEFAULT;
    return value->number ? WEFT_SWITCH_ON : WEFT_SWITCH_OFF;
}

static weft_status read_options(const weft_value *values, weft_encode_options *options,
                                weft_error *error) {
    *options = (weft_encode_options){
        .struct_size = sizeof *options,
        .format = values[KEY_FORMAT].choice + 1,
        .quality = (int)values[KEY_QUALITY].number,
        .depth = (int)values[KEY_DEPTH].number,
        .effort = (int)values[KEY_EFFORT].number,
        .metadata = values[KEY_METADATA].choice + 1,
        .subsampling = values[KEY_SUBSAMPLING].choice + 1,
        .progressive = get_switch(&values[KEY_PROGRESSIVE]),
        .optimize = get_switch(&values[KEY_OPTIMIZE]),
        .lossless = get_switch(&values[KEY_LOSSLESS]),
        .has_background = values[KEY_BACKGROUND].is_present,
    };
    for (int i = 0; i < 3 && options->has_background; i++)
        options->background[i] = (float)values[KEY_BACKGROUND].numbers[i];
    int depth = options->depth;
    if (values[KEY_DEPTH].is_present && depth != 8 && depth != 16 && depth != 32)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'depth' must be 8, 16 or 32, not %d", depth);
    return WEFT_OK;
}

// A file's extension must match its format.
static weft_status resolve_format(weft_graph_output *output, const char *expanded,
                                  weft_error *error) {
    const char *dot = strrchr(expanded, '.');
    if (!dot || strpbrk(dot, "/\1\2\3"))
        return WEFT_OK;
    weft_file_format extension_format = weft_file_format_find(dot + 1),
                     explicit_format = output->options.format;
    if (!extension_format && !explicit_format)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "'path' ends in '%.40s', which weft does not write; end it in .{ext}, %s",
                         dot, weft_codec_format_list(WEFT_CODEC_LIST_EXTENSIONS, nullptr).text);
    if (extension_format && explicit_format && extension_format != explicit_format)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'path' ends in '%s', but 'format' is %s", dot,
                         weft_file_format_name(explicit_format));
    if (extension_format)
        output->options.format = extension_format;
    output->path_fixes_format = extension_format;
    return WEFT_OK;
}

// Leaves in `samples[index]` a path that is equal for two outputs only if they always collide.
static weft_status check_path(weft_graph *graph, int index, char **expanded_paths,
                              weft_error *error) {
    weft_graph_output *output = &graph->outputs[index];
    const char *path = output->path;
    if (*path == '/' || strncmp(path, "~/", 2) == 0)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "path '%.200s' cannot leave the output directory; make it relative", path);
    if (strchr(path, '\\'))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "path '%.200s': separate directories with /",
                         path);
    char *expanded;
    WEFT_TRY(weft_graph_expand_output_path(graph, index, placeholder_dir, placeholder_stem,
                                           placeholder_ext, &expanded, error));
    weft_status status = resolve_format(output, expanded, error);
    free(expanded);
    WEFT_TRY(status);
    const char *ext = weft_file_format_extension(output->options.format);
    WEFT_TRY(weft_graph_expand_output_path(graph, index, placeholder_dir, placeholder_stem,
                                           ext ? ext : placeholder_ext, &expanded_paths[index],
                                           error));
    for (int i = 0; i < index; i++)
        if (strcmp(expanded_paths[i], expanded_paths[index]) == 0)
            return weft_fail(error, WEFT_ERROR_PIPELINE,
                             "output %d has the same path, '%.200s'; give each its own 'path'",
                             i + 1, path);
    return WEFT_OK;
}

static weft_status read_name(weft_loader *loader, int index, const weft_value *id) {
    weft_graph *graph = loader->graph;
    int from = graph->outputs[index].from;
    graph->outputs[index].name =
        from < 0 ? graph->sources[WEFT_NODE_SOURCE - from] : loader->parsed_nodes[from].node.id;
    if (!id->is_present)
        return WEFT_OK;
    WEFT_TRY(weft_check_id(id->string, loader->error));
    for (int i = 0; i < index; i++)
        if (strcmp(graph->outputs[i].name, id->string) == 0)
            return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                             "duplicate id: output %d is also called '%s'", i + 1, id->string);
    graph->outputs[index].name = id->string;
    return WEFT_OK;
}

// `object` is nullptr for the default output.
static weft_status read_output(weft_loader *loader, const cJSON *object, int index,
                               char **expanded_paths) {
    weft_graph_output *output = &loader->graph->outputs[index];
    weft_value values[KEY_COUNT];
    if (object)
        WEFT_TRY(weft_object_check(object, output_keys, nullptr, loader->error));
    WEFT_TRY(weft_object_read_all(loader, object, output_keys, values));
    output->from = loader->parsed_node_count - 1; // WEFT_NODE_SOURCE if there are no nodes
    if (values[KEY_FROM].is_present)
        WEFT_TRY(weft_links_find(loader, values[KEY_FROM].string, &output->from));
    WEFT_TRY(read_name(loader, index, &values[KEY_ID]));
    WEFT_TRY(read_options(values, &output->options, loader->error));
    output->path = values[KEY_ID].is_present ? "{dir}/{stem}-{id}.{ext}" : "{dir}/{stem}.{ext}";
    if (values[KEY_PATH].is_present)
        output->path = values[KEY_PATH].string;
    return check_path(loader->graph, index, expanded_paths, loader->error);
}

weft_status weft_outputs_read(weft_loader *loader, const cJSON *outputs) {
    weft_graph *graph = loader->graph;
    int count = outputs ? cJSON_GetArraySize(outputs) : 1;
    if (outputs && (!cJSON_IsArray(outputs) || count < 1 || count > WEFT_MAX_OUTPUTS))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "'outputs' must be a list of 1 to %d objects, not %s", WEFT_MAX_OUTPUTS,
                         weft_json_format_excerpt(outputs).text);
    graph->outputs = WEFT_NEW(&graph->arena, weft_graph_output, count);
    if (!graph->outputs)
        return weft_fail_memory(loader->error);
    graph->output_count = count;
    char *expanded_paths[WEFT_MAX_OUTPUTS] = {0};
    weft_status status = WEFT_OK;
    for (int i = 0; i < count && status == WEFT_OK; i++) {
        status = read_output(loader, cJSON_GetArrayItem(outputs, i), i, expanded_paths);
        if (status != WEFT_OK)
            weft_error_add_context(loader->error, "output %d: ", i + 1);
    }
    for (int i = 0; i < count; i++)
        free(expanded_paths[i]);
    return status;
}
