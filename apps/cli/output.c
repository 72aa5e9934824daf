#include "output.h"

#include "option_hints.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { RIGHT_MARGIN = 80 };

// The length of the character that starts `text`, or 0 if its bytes are not UTF-8.
static size_t decode_utf8(const char *text, wchar_t *character) {
    size_t length = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});
    return length <= 4 && *character <= 0x10ffff ? length : 0;
}

void cli_put_replacing(FILE *stream, const char *text, const char *special,
                       const char *const *replacements) {
    while (*text) {
        wchar_t character = 0;
        size_t length = decode_utf8(text, &character);
        const char *match = strchr(special, *text);
        if (!match && length && iswprint(character)) {
            fwrite(text, 1, length, stream);
            text += length;
            continue;
        }
        if (match)
            fputs(replacements[match - special], stream);
        else
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        text++;
    }
}

void cli_put_text(FILE *stream, const char *text) {
    cli_put_replacing(stream, text, "\n", (const char *const[]){"\\n"});
}

void cli_put_message(FILE *stream, const char *text) {
    cli_put_replacing(stream, text, "\n", (const char *const[]){"\n    "});
}

void cli_put_wrapped(FILE *stream, const char *text, int column, int indent) {
    for (bool starts_line = true; *text;) {
        int length = (int)strcspn(text, " \n");
        if (!starts_line && column + 1 + length > RIGHT_MARGIN)
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        else if (!starts_line)
            column += fprintf(stream, " ");
        column += fprintf(stream, "%.*s", length, text);
        text += length;
        starts_line = *text == '\n';
        if (starts_line)
            column = fprintf(stream, "\n\n%*s", indent, "") - 2;
        text += strspn(text, " \n");
    }
    fputc('\n', stream);
}

void cli_put_entry(FILE *stream, const char *term, const char *description, int indent) {
    int column = fprintf(stream, "  %s", term);
    if (column + 2 > indent) {
        fputc('\n', stream);
        column = 0;
    }
    fprintf(stream, "%*s", indent - column, "");
    cli_put_wrapped(stream, description, indent, indent);
}

static int get_exit_status(weft_status status) {
    switch (status) {
    case WEFT_OK:
        return CLI_EXIT_OK;
    case WEFT_ERROR_USAGE:
    case WEFT_ERROR_PIPELINE:
    case WEFT_ERROR_BUILD:
        return CLI_EXIT_USAGE;
    case WEFT_ERROR_NO_DEVICE:
        return CLI_EXIT_NO_DEVICE;
    case WEFT_ERROR_CANCELLED:
        return CLI_EXIT_INTERRUPTED;
    default:
        return CLI_EXIT_FAILED;
    }
}

void cli_print_error(const char *message) {
    fputs("weft: ", stderr);
    cli_put_message(stderr, message);
    fputc('\n', stderr);
}

void cli_print_warning(const char *library_message) {
    fputs("weft: warning: ", stderr);
    cli_put_message(stderr, cli_add_option_hints(library_message).text);
    fputc('\n', stderr);
}

int cli_fail(const weft_error *error) {
    cli_print_error(cli_add_option_hints(error->message).text);
    return get_exit_status(error->status);
}

int cli_fail_memory(void) {
    return cli_fail(&(weft_error){WEFT_ERROR_MEMORY, "out of memory"});
}

static void append_item(cli_string *list, const char *separator, const char *item) {
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? separator : "",
             item);
}

cli_string cli_join_strings(const char *const *words, const char *separator) {
    cli_string list = {};
    for (; *words; words++)
        append_item(&list, separator, *words);
    return list;
}

cli_string cli_join_option_values(const cli_option *option, const char *separator) {
    if (option->choices)
        return cli_join_strings(option->choices, separator);
    cli_string list = {};
    for (int i = 0; option->get_value_name && option->get_value_name(i); i++)
        append_item(&list, separator, option->get_value_name(i));
    return list;
}

cli_string cli_format_suggestion(const char *prefix, const char *name) {
    cli_string string = {0};
    if (name)
        snprintf(string.text, sizeof string.text, "; did you mean '%s%s'?", prefix, name);
    return string;
}

cJSON *cli_json_create_string(const char *text) {
    static const char replacement[] = "\xef\xbf\xbd";
    char *valid = calloc(strlen(text) + 1, strlen(replacement));
    if (!valid)
        return nullptr;
    for (char *next = valid; *text;) {
        size_t length = decode_utf8(text, &(wchar_t){0});
        next = length ? mempcpy(next, text, length) : stpcpy(next, replacement);
        text += length ? length : 1;
    }
    cJSON *string = cJSON_CreateString(valid);
    free(valid);
    return string;
}

void cli_json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON *string = cli_json_create_string(text);
    if (!cJSON_AddItemToObject(object, key, string))
        cJSON_Delete(string);
}

cJSON *cli_json_create_string_array(const char *const *words) {
    int count = 0;
    while (words[count])
        count++;
    return cJSON_CreateStringArray(words, count);
}

int cli_print_json(FILE *stream, cJSON *json, bool indented) {
    char *text = indented ? cJSON_Print(json) : cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    if (!text)
        return cli_fail_memory();
    fprintf(stream, "%s\n", text);
    cJSON_free(text);
    return CLI_EXIT_OK;
}
