#include "report_file.h"

#include "output.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static bool is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

// A mistake such as `--report *.jpg` must not overwrite an image or the pipeline.
static bool has_other_content(const char *path, const cli_report_kind *kind) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : nullptr;
    if (!file)
        return false;
    char header[128] = "";
    bool is_own_format = fread(header, 1, sizeof header - 1, file) == 0;
    fclose(file);
    for (size_t i = 0; i < sizeof kind->prefixes / sizeof *kind->prefixes && kind->prefixes[i]; i++)
        is_own_format |= strstr(header, kind->prefixes[i]) == header;
    return !is_own_format;
}

bool cli_report_check_path(const cli_args *args, const cli_report_kind *kind) {
    const char *path = cli_get_value(args, kind->option), *extension = strrchr(path, '.');
    if (is_stdout(path) && kind->allows_stdout)
        return true;
    if (is_stdout(path))
        cli_fail_usage(args, "--%s takes a file, not standard output", kind->option);
    else if (extension && weft_file_format_find(extension + 1))
        cli_fail_usage(args, "the %s is %s, but %s is the name of an image", kind->noun,
                       kind->format, path);
    else if (has_other_content(path, kind))
        cli_fail_usage(args, "%s exists and is not a %s, so it is not replaced", path, kind->noun);
    else
        return true;
    return false;
}

// The file may be meant for the output directory, which does not exist yet.
static void create_parent_directories(const char *path) {
    char directory[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(directory, sizeof directory, "%.*s", (int)(slash - path), path);
        mkdir(directory, 0777);
    }
}

static void report_write_error(const cli_args *args, const cli_report_kind *kind) {
    weft_error error = {.status = WEFT_ERROR_IO};
    snprintf(error.message, sizeof error.message, "cannot write the %s %s: %s", kind->noun,
             cli_get_value(args, kind->option), strerror(errno));
    cli_fail(&error);
}

FILE *cli_report_open(const cli_args *args, const cli_report_kind *kind) {
    const char *path = cli_get_value(args, kind->option);
    if (!cli_report_check_path(args, kind))
        return nullptr;
    if (is_stdout(path))
        return stdout;
    create_parent_directories(path);
    FILE *file = fopen(path, "we");
    if (!file)
        report_write_error(args, kind);
    return file;
}

bool cli_report_close(const cli_args *args, const cli_report_kind *kind, FILE *file) {
    if (file == stdout) // main checks it
        return true;
    bool written = !ferror(file);
    if (fclose(file) == 0 && written)
        return true;
    report_write_error(args, kind);
    return false;
}
