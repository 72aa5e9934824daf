#include "args.h"
#include "output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// Stores every value of a repeated option, and returns how many there are.
static int collect_values(const cli_args *args, const char *name, const char **values) {
    int count = 0;
    for (int i = 0; i < args->option_count; i++)
        if (strcmp(args->options[i].option->name, name) == 0)
            values[count++] = args->options[i].value;
    return count;
}

static int write_binary(const char *path, bool overwrite, const weft_compiled *compiled) {
    FILE *file = fopen(path, overwrite ? "wbe" : "wbxe");
    bool written = file && fwrite(compiled->binary, compiled->binary_size, 1, file);
    if (file && fclose(file) == 0 && written)
        return CLI_EXIT_OK;
    weft_error error = {errno == EEXIST ? WEFT_ERROR_USAGE : WEFT_ERROR_IO, ""};
    snprintf(error.message, sizeof error.message, "cannot write %s: %s", path,
             errno == EEXIST ? "it exists; --overwrite replaces it" : strerror(errno));
    // A driver would crash on part of a binary.
    struct stat partial;
    if (file && lstat(path, &partial) == 0 && S_ISREG(partial.st_mode))
        remove(path);
    return cli_fail(&error);
}

static int compile_file_for_device(const cli_args *args, weft_context *context, int device,
                                   const weft_compile_options *options) {
    weft_error error;
    weft_compiled compiled;
    if (weft_compile_file(context, device, args->pipeline, options, &compiled, &error) != WEFT_OK)
        return cli_fail(&error);
    cli_put_text(stdout, weft_context_device_info(context, device)->name);
    printf(": built and reloaded %zu bytes, with kernels ", compiled.binary_size);
    cli_put_text(stdout, compiled.kernels);
    printf("\nbuild log: ");
    cli_put_message(stdout, compiled.log[0] ? compiled.log : "empty");
    putchar('\n');
    const char *output = cli_get_value(args, "output");
    int status =
        output ? write_binary(output, cli_has_option(args, "overwrite"), &compiled) : CLI_EXIT_OK;
    weft_compiled_free(&compiled);
    return status;
}

static int compile_file(const cli_args *args, const char **values) {
    weft_compile_options options = {sizeof options, .defines = values};
    options.define_count = collect_values(args, "define", values);
    options.include_dirs = values + options.define_count;
    options.include_dir_count = collect_values(args, "include", values + options.define_count);
    weft_error error;
    weft_context *context = nullptr;
    if (cli_open_context(args, &context, &error) != WEFT_OK)
        return cli_fail(&error);
    int count = weft_context_device_count(context), status = CLI_EXIT_OK;
    if (count > 1 && cli_get_value(args, "output")) {
        status = cli_fail_usage(args, "a binary is for one device; choose it with --device");
        count = 0;
    }
    for (int i = 0; i < count; i++) {
        int result = compile_file_for_device(args, context, i, &options);
        status = result != CLI_EXIT_OK ? result : status;
    }
    weft_context_destroy(context);
    return status;
}

// A second context then has to find every program in the cache, and run it.
static int compile_and_verify(const cli_args *args, const weft_pipeline *pipeline,
                              const weft_precompile_options *options) {
    weft_error error;
    weft_program_counts counts[2];
    for (int pass = 0; pass < 2; pass++) {
        weft_context *context = nullptr;
        weft_status status = cli_open_context(args, &context, &error);
        if (status == WEFT_OK) {
            status = weft_compile_pipeline(context, pipeline, options, &error);
            counts[pass] = weft_context_program_counts(context);
        }
        weft_context_destroy(context);
        if (status != WEFT_OK)
            return cli_fail(&error);
    }
    printf("programs: %d compiled, %d already cached, %d reloaded and run\n", counts[0].compiled,
           counts[0].cached, counts[1].cached);
    if (counts[1].compiled == 0)
        return CLI_EXIT_OK;
    return cli_fail(&(weft_error){WEFT_ERROR_IO, "the cache did not keep every program"});
}

static int compile_pipeline(const cli_args *args, const char **values, weft_pixel_format *formats) {
    weft_precompile_options options = {sizeof options, formats,
                                       collect_values(args, "pixel-format", values), values,
                                       .exact = cli_has_option(args, "exact")};
    weft_error error;
    for (int i = 0; i < options.pixel_format_count; i++)
        if (weft_pixel_format_parse(values[i], &formats[i], &error) != WEFT_OK)
            return cli_fail(&error);
    options.file_count = collect_values(args, "input", values);
    if (!cli_parse_file_format(args, &options.format))
        return CLI_EXIT_USAGE;
    weft_pipeline *pipeline = nullptr;
    int status = cli_load_pipeline(args, &pipeline);
    if (status == CLI_EXIT_OK)
        status = compile_and_verify(args, pipeline, &options);
    weft_pipeline_destroy(pipeline);
    return status;
}

static int run_compile_command(const cli_args *args) {
    const char *extension = args->pipeline ? strrchr(args->pipeline, '.') : nullptr;
    bool is_source = extension && strcasecmp(extension, ".cl") == 0;
    static const char *const exclusive_options[2][8] = {
        {"pixel-format", "input", "format", "exact", "set", "no-code"},
        {"define", "include", "output", "overwrite"}};
    for (const char *const *name = exclusive_options[!is_source]; *name; name++)
        if (cli_has_option(args, *name))
            return cli_fail_usage(args, "--%s is only for %s", *name,
                                  is_source ? "a pipeline" : "a .cl file");
    const char **values = calloc(args->option_count + 1, sizeof *values);
    weft_pixel_format *formats = calloc(args->option_count + 1, sizeof *formats);
    int status = !values || !formats ? cli_fail_memory()
                 : is_source         ? compile_file(args, values)
                                     : compile_pipeline(args, values, formats);
    free(values);
    free(formats);
    return status;
}

const cli_command cli_compile_command = {
    .name = "compile",
    .operands = "PIPELINE|FILE.cl",
    .summary = "build ahead of time, and fill the cache",
    .description = "Builds a pipeline's programs, so that a later run compiles nothing, or builds "
                   "an OpenCL C file and prints the compiler's log. Each binary is loaded again to "
                   "verify it.",
    .options =
        (const cli_option[]){
            {"device", "gpu|cpu|all|INDEX|NAME",
             .help = "what to build for (the best GPU, else the CPU)"},
            {"pixel-format", "NAME", .help = "of the inputs; may be repeated (rgb8, rgba8, gray8)"},
            {"input", "FILE", .help = "build for images like this one; may be repeated"},
            {"format", .help = "the outputs' format, as weft run will have it",
             .get_value_name = cli_get_file_format_name},
            {"exact", .help = "build for weft run --exact"},
            {"define", "NAME[=TEXT]", "for FILE.cl: define a macro", .letter = 'D'},
            {"include", "DIR", "for FILE.cl: a directory in which #include looks", .letter = 'I'},
            {"output", "OUT", "for FILE.cl: write the binary here", .letter = 'o'},
            {"overwrite", .help = "for FILE.cl: replace OUT if it exists"},
            {0},
        },
    .examples =
        (const cli_example[]){
            {"weft compile web --device all", "warm the cache for every device"},
            {"weft compile blur.cl -D RADIUS=3 -I include -o blur.bin", "build a file"},
            {0},
        },
    .takes_pipeline = true,
    .run = run_compile_command,
};
