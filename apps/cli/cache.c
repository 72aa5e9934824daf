#include "args.h"
#include "output.h"

#include <string.h>

static const double mebibyte = 1 << 20;

static int print_json(const weft_cache_info *info) {
    cJSON *json = cJSON_CreateObject();
    cli_json_add_text(json, "folder", info->folder);
    cJSON_AddNumberToObject(json, "entries", info->entries);
    cJSON_AddNumberToObject(json, "size", (double)info->size);
    cJSON_AddNumberToObject(json, "max_size", (double)info->max_size);
    return cli_print_json(stdout, json, true);
}

static int run_cache_command(const cli_args *args) {
    bool clear = strcmp(args->operands[0], "clear") == 0;
    weft_error error;
    weft_cache_info info;
    if (weft_cache_describe(nullptr, &info, &error) != WEFT_OK ||
        (clear && weft_cache_clear(nullptr, &error) != WEFT_OK))
        return cli_fail(&error);
    if (cli_has_option(args, "json"))
        return print_json(&info);
    fputs("path:    ", stdout);
    cli_put_text(stdout, info.folder[0] ? info.folder : "none; set WEFT_CACHE_DIR or HOME");
    printf("\n%s %d\n", clear ? "removed:" : "entries:", info.entries);
    printf("%s %.1f MiB of %.0f MiB\n",
           clear ? "freed:  " : "size:   ", (double)info.size / mebibyte,
           (double)info.max_size / mebibyte);
    return CLI_EXIT_OK;
}

const cli_command cli_cache_command = {
    .name = "cache",
    .operands = "info|clear",
    .summary = "show or empty the cache of compiled programs",
    .description = "Compiled programs are kept in WEFT_CACHE_DIR, by default $XDG_CACHE_HOME/weft "
                   "or ~/.cache/weft. Past WEFT_CACHE_MAX_MB, those unused for longest are "
                   "removed. Clearing is always safe, and touches no other file.",
    .options = (const cli_option[]){{.name = "json", .help = "print JSON"}, {0}},
    .examples = (const cli_example[]){{"weft cache info", "where the cache is, and its size"}, {0}},
    .min_operands = 1,
    .max_operands = 1,
    .words = (const char *const[]){"info", "clear", nullptr},
    .run = run_cache_command,
};
