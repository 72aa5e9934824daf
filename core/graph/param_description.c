// Describes a parameter's valid values, for messages, help and docs.
#include "base/c_locale.h"
#include "graph/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

WEFT_PRINTF(2) static void append_format(char *phrase, const char *format, ...) {
    size_t length = strlen(phrase);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase + length, WEFT_PARAM_PHRASE_SIZE - length, format, arguments);
    va_end(arguments);
}

// %d stands for the maximum count.
static const char *const type_descriptions[] = {
    [WEFT_PARAM_NUMBER] = "a number",
    [WEFT_PARAM_INTEGER] = "an integer",
    [WEFT_PARAM_BOOLEAN] = "true or false",
    [WEFT_PARAM_CHOICE] = "",
    [WEFT_PARAM_NUMBERS] = "a number, or a list of up to %d numbers",
    [WEFT_PARAM_MATRIX] = "a list of equally long rows, up to %d each way, of numbers",
    [WEFT_PARAM_COLOUR] = "a color's name, \"#rrggbb\", or 1 to 4 numbers from 0 to 1",
    [WEFT_PARAM_STRING] = "a string",
    [WEFT_PARAM_STRINGS] = "a list of up to %d strings",
    [WEFT_PARAM_PATH] = "a path",
    [WEFT_PARAM_PATHS] = "a list of up to %d paths",
    [WEFT_PARAM_NAMED_NUMBERS] =
        "an object of up to %d different C identifiers, each with a number",
};

const char *weft_param_allowed(const weft_param *param, char phrase[WEFT_PARAM_PHRASE_SIZE]) {
    locale_t locale = weft_c_locale_enter();
    *phrase = '\0';
    append_format(phrase, type_descriptions[param->type], weft_param_max_count(param));
    if (weft_param_is_bounded(param) && param->type != WEFT_PARAM_COLOUR)
        append_format(phrase, " from %.10g to %.10g", param->min, param->max);
    for (int i = 0; param->choices && param->choices[i]; i++) {
        const char *separator = param->choices[i + 1] ? ", " : " or ";
        append_format(phrase, "%s\"%s\"", *phrase ? separator : "", param->choices[i]);
    }
    weft_c_locale_leave(locale);
    return phrase;
}
