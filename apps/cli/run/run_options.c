#include "run_options.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, nullptr})

// The choices of --metadata and --subsampling are in the order of their enumerations.
const cli_option run_options[] = {
    {"output", "OUT", "a directory, an image file, or - for standard output", .letter = 'o'},
    {"files-from", "LIST",
     .help = "more inputs, one a line or NUL-separated; - for standard input"},
    {"overwrite", .help = "replace any file that has an output's name"},
    {"resume", .help = "skip outputs that are up to date, and replace weft's stale ones"},
    {"in-place", .help = "replace each input with its output; needs no -o"},
    {"allow-loss", .help = "replace an input even if its output lacks some of its content"},
    {"dry-run", .help = "list what would be written, and stop", .letter = 'n'},
    {"report", "FILE", .help = "write a line of JSON for each input; - for standard output"},
    {"trace", "FILE", .help = "write a timeline of every worker, for ui.perfetto.dev"},
    {"quiet", .help = "print only failures", .letter = 'q'},

    {"format", .help = "the outputs' format (the input's)",
     .get_value_name = cli_get_file_format_name},
    {"quality", "N", .help = "of JPEG and WebP, 1 to 100 (85; a replaced input keeps its own)"},
    {"depth", .choices = CHOICES("8", "16", "32"),
     .help = "bits a sample in PNG and TIFF; 32 is float TIFF (the input's)"},
    {"effort", "N", .help = "from 1, the fastest, to 9, the smallest files"},
    {"metadata", .choices = CHOICES("safe", "all", "none"),
     .help = "safe keeps the profile, date and copyright but no location (safe; all for a file "
             "that replaces its input)"},
    {"subsampling", .choices = CHOICES("444", "422", "420"),
     .help = "of chroma in JPEG (420 below quality 90; a replaced input keeps its own)"},
    {"progressive", .help = "write progressive JPEG"},
    {"no-progressive", .help = "write baseline JPEG, whatever the pipeline says"},
    {"optimize", .help = "make JPEG's Huffman tables for each image"},
    {"no-optimize", .help = "use the standard tables, whatever the effort"},
    {"lossless", .help = "write lossless WebP"},
    {"no-lossless", .help = "write lossy WebP, even from a lossless one"},
    {"background", "COLOR", .help = "behind transparency in JPEG, such as '#336699' (white)"},
    {"first-frame", .help = "take the first frame or page of a file that has several"},
    {"exact", .help = "use no reduced JPEG decoding and no approximate blur"},

    {"device", "gpu|cpu|all|INDEX|NAME",
     .help = "what runs the filters (the best GPU, else the CPU)"},
    {"jobs", "N", "files in progress at once (the cores allowed)", .letter = 'j'},
    {"max-memory", "SIZE",
     .help = "for pixels, codecs, overlays and scratch, such as 512M (half the memory allowed)"},
    {"max-pixels", "N", .help = "reject larger inputs and outputs (1000000000)"},
    {"shard", "I/N", .help = "take part I, from 0, of N parts of the inputs"},
    {0},
};

static bool read_switch(const cli_args *args, const char *off_name, weft_switch *value) {
    const char *on_name = off_name + strlen("no-");
    bool on = cli_has_option(args, on_name), off = cli_has_option(args, off_name);
    *value = on ? WEFT_SWITCH_ON : off ? WEFT_SWITCH_OFF : WEFT_SWITCH_DEFAULT;
    if (on && off)
        cli_fail_usage(args, "--%s and --%s contradict each other", on_name, off_name);
    return !(on && off);
}

static bool read_background(const cli_args *args, weft_encode_options *encode) {
    const char *text = cli_get_value(args, "background");
    weft_error error;
    double rgba[4] = {0};
    if (text && weft_colour_parse(text, rgba, &error) != WEFT_OK) {
        cli_fail_usage(args, "--background: %s", error.message);
        return false;
    }
    encode->has_background = text != nullptr;
    for (int i = 0; i < 3; i++)
        encode->background[i] = (float)rgba[i];
    return true;
}

static bool read_encoding(const cli_args *args, weft_encode_options *encode) {
    long long quality = 0, effort = 0;
    int depth = cli_get_choice(args, "depth");
    bool valid = cli_parse_integer(args, "quality", 1, 100, &quality) &&
                 cli_parse_integer(args, "effort", 1, WEFT_MAX_EFFORT, &effort);
    *encode = (weft_encode_options){
        .struct_size = sizeof *encode,
        .quality = (int)quality,
        .effort = (int)effort,
        .depth = depth < 0 ? 0 : 8 << depth,
        .metadata = (weft_metadata_policy)(cli_get_choice(args, "metadata") + 1),
        .subsampling = (weft_subsampling)(cli_get_choice(args, "subsampling") + 1),
    };
    return valid && cli_parse_file_format(args, &encode->format) && read_background(args, encode) &&
           read_switch(args, "no-progressive", &encode->progressive) &&
           read_switch(args, "no-optimize", &encode->optimize) &&
           read_switch(args, "no-lossless", &encode->lossless);
}

// Such as 512M, 1.5G, 2GiB or a number of bytes. 0 if it is none of these.
static double parse_size(const char *text) {
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(text, &end);
    end += *end == ' ';
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : nullptr;
    if (unit) {
        size *= (double)(1ULL << (10 * (unit - units + 1)));
        end++;
    }
    return !*end || strcasecmp(end, "B") == 0 || (unit && strcasecmp(end, "iB") == 0) ? size : 0;
}

static bool read_memory(const cli_args *args, size_t *bytes) {
    const char *text = cli_get_value(args, "max-memory");
    if (!text)
        return true;
    double size = parse_size(text);
    bool valid = size >= 1 << 20 && size < (double)PTRDIFF_MAX;
    if (valid)
        *bytes = (size_t)size;
    else
        cli_fail_usage(args, "--max-memory takes a size from 1M up, such as 512M or 4G, not '%s'",
                       text);
    return valid;
}

static bool read_shard(const cli_args *args, weft_batch_options *batch) {
    const char *text = cli_get_value(args, "shard");
    if (!text)
        return true;
    char *slash, *end = nullptr;
    long index = strtol(text, &slash, 10), count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    bool valid = end && !*end && slash != text && index >= 0 && index < count && count <= INT_MAX;
    batch->shard = (int)index;
    batch->shard_count = (int)count;
    if (!valid)
        cli_fail_usage(args, "--shard takes I/N with I from 0 to N-1, such as 0/4, not '%s'", text);
    return valid;
}

static int check_output(const cli_args *args) {
    const char *output = cli_get_value(args, "output"), *report = cli_get_value(args, "report");
    if (!output && !cli_has_option(args, "in-place"))
        return cli_fail_usage(args, "no output is specified; use -o OUT or --in-place");
    if (!output || strcmp(output, "-") != 0)
        return CLI_EXIT_OK;
    if (report && strcmp(report, "-") == 0)
        return cli_fail_usage(args, "the image and the report cannot share standard output");
    if (isatty(STDOUT_FILENO) && !cli_has_option(args, "dry-run"))
        return cli_fail_usage(args, "standard output is a terminal; redirect it, or name a file");
    return CLI_EXIT_OK;
}

int run_settings_read(const cli_args *args, run_settings *settings) {
    *settings = (run_settings){
        .batch = {.struct_size = sizeof settings->batch,
                  .output = cli_get_value(args, "output"),
                  .decode = &settings->decode,
                  .encode = &settings->encode,
                  .exact = cli_has_option(args, "exact"),
                  .overwrite = cli_has_option(args, "overwrite"),
                  .resume = cli_has_option(args, "resume"),
                  .in_place = cli_has_option(args, "in-place"),
                  .allow_loss = cli_has_option(args, "allow-loss"),
                  .record_start = !cli_has_option(args, "dry-run")},
        .decode = {.struct_size = sizeof settings->decode,
                   .first_frame = cli_has_option(args, "first-frame")},
    };
    long long jobs = 0, max_pixels = 0;
    if (!read_encoding(args, &settings->encode) || !read_shard(args, &settings->batch) ||
        !read_memory(args, &settings->batch.max_memory) ||
        !cli_parse_integer(args, "jobs", 1, 4096, &jobs) ||
        !cli_parse_integer(args, "max-pixels", 1, LLONG_MAX, &max_pixels))
        return CLI_EXIT_USAGE;
    settings->batch.jobs = (int)jobs;
    settings->decode.max_pixels = (uint64_t)max_pixels;
    int status = check_output(args);
    return status == CLI_EXIT_OK ? run_settings_read_inputs(args, settings) : status;
}

void run_settings_free(run_settings *settings) {
    free(settings->inputs);
    free(settings->list);
}
