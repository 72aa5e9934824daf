#include "graph/value.h"

#include "graph/names.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <weft/colour.h>
#include <xxhash.h>

// Kernels compute in float, so no number may be larger than a float can be.
static bool read_number(const weft_param *param, const cJSON *json, double *number) {
    *number = json->valuedouble;
    return cJSON_IsNumber(json) && fabs(*number) <= FLT_MAX &&
           (!weft_param_is_bounded(param) || (*number >= param->min && *number <= param->max));
}

static bool read_choice(const weft_param *param, const cJSON *json, weft_value *value) {
    for (int i = 0; param->choices && param->choices[i]; i++) {
        // A choice such as "420" arrives from --set as a number.
        if (cJSON_IsString(json)
                ? strcmp(param->choices[i], json->valuestring) == 0
                : cJSON_IsNumber(json) &&
                      strcmp(param->choices[i], weft_json_format_excerpt(json).text) == 0) {
            value->choice = i;
            value->string = param->choices[i];
            return true;
        }
    }
    return false;
}

// Reads `count` items from `first` on.
static bool read_row(const weft_param *param, const cJSON *first, int count, double *numbers) {
    for (int i = 0; i < count; i++, first = first->next)
        if (!read_number(param, first, &numbers[i]))
            return false;
    return true;
}

// A bare value counts as a list of one.
static const cJSON *get_list_items(const cJSON *json, int *count) {
    *count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 1;
    return cJSON_IsArray(json) ? json->child : json;
}

static bool read_numbers(const weft_param *param, const cJSON *first, weft_arena *arena,
                         weft_value *value) {
    if (value->count > weft_param_max_count(param))
        return false;
    double *numbers = WEFT_NEW(arena, double, value->count);
    value->numbers = numbers;
    return numbers && read_row(param, first, value->count, numbers);
}

static bool read_matrix(const weft_param *param, const cJSON *json, weft_arena *arena,
                        weft_value *value) {
    int rows = cJSON_GetArraySize(json), columns = cJSON_GetArraySize(json->child);
    if (!cJSON_IsArray(json) || columns == 0 ||
        weft_max(rows, columns) > weft_param_max_count(param))
        return false;
    double *numbers = WEFT_NEW(arena, double, rows *columns);
    value->numbers = numbers;
    value->count = rows * columns;
    value->columns = columns;
    for (const cJSON *row = json->child; row && numbers; row = row->next, numbers += columns)
        if (!cJSON_IsArray(row) || cJSON_GetArraySize(row) != columns ||
            !read_row(param, row->child, columns, numbers))
            return false;
    return numbers != nullptr;
}

static bool read_color(const cJSON *json, weft_arena *arena, weft_value *value) {
    double *rgba = WEFT_NEW(arena, double, 4);
    if (!rgba)
        return false;
    value->numbers = rgba;
    value->count = 4;
    value->is_srgb = cJSON_IsString(json);
    if (value->is_srgb)
        return weft_colour_parse(json->valuestring, rgba, nullptr) == WEFT_OK;
    int count;
    const cJSON *first = get_list_items(json, &count);
    if (count < 1 || count > 4 || !read_row(&(weft_param){.max = 1}, first, count, rgba))
        return false;
    rgba[3] = count % 2 == 0 ? rgba[count - 1] : 1;
    if (count <= 2)
        rgba[1] = rgba[2] = rgba[0];
    return true;
}

// Reads the items' keys if they have any, and else their text.
static bool read_strings(const weft_param *param, const cJSON *item, bool keys, weft_arena *arena,
                         weft_value *value) {
    if (value->count > weft_param_max_count(param))
        return false;
    const char **strings = WEFT_NEW(arena, const char *, value->count);
    value->strings = strings;
    for (int i = 0; strings && i < value->count; i++, item = item->next) {
        const char *text = keys ? item->string : cJSON_GetStringValue(item);
        strings[i] = text ? weft_arena_printf(arena, "%s", text) : nullptr;
        if (!strings[i])
            return false;
    }
    return strings != nullptr;
}

static bool read_named_numbers(const weft_param *param, const cJSON *json, weft_arena *arena,
                               weft_value *value) {
    value->count = cJSON_GetArraySize(json);
    if (!cJSON_IsObject(json) || !read_numbers(param, json->child, arena, value))
        return false;
    for (const cJSON *item = json->child; item; item = item->next)
        if (!weft_is_identifier(item->string) || weft_json_get_member(json, item->string) != item)
            return false;
    return read_strings(param, json->child, true, arena, value);
}

bool weft_value_read(const weft_param *param, const cJSON *json, weft_arena *arena,
                     weft_value *value) {
    *value = (weft_value){.is_present = true, .choice = -1};
    switch (param->type) {
    case WEFT_PARAM_NUMBER:
        return read_choice(param, json, value) || read_number(param, json, &value->number);
    case WEFT_PARAM_INTEGER:
        return read_number(param, json, &value->number) && fabs(value->number) <= INT_MAX &&
               value->number == floor(value->number);
    case WEFT_PARAM_BOOLEAN:
        value->number = cJSON_IsTrue(json);
        return cJSON_IsBool(json);
    case WEFT_PARAM_CHOICE:
        return read_choice(param, json, value);
    case WEFT_PARAM_NUMBERS:
        // Only a list that may be left out may be empty.
        return read_numbers(param, get_list_items(json, &value->count), arena, value) &&
               (value->count || param->optional ||
                (param->fallback && strcmp(param->fallback, "[]") == 0));
    case WEFT_PARAM_MATRIX:
        return read_matrix(param, json, arena, value);
    case WEFT_PARAM_COLOUR:
        return read_color(json, arena, value);
    case WEFT_PARAM_STRING:
    case WEFT_PARAM_PATH:
        if (cJSON_IsString(json))
            value->string = weft_arena_printf(arena, "%s", json->valuestring);
        return value->string && (param->type == WEFT_PARAM_STRING || *value->string);
    case WEFT_PARAM_STRINGS:
    case WEFT_PARAM_PATHS:
        return read_strings(param, get_list_items(json, &value->count), false, arena, value);
    case WEFT_PARAM_NAMED_NUMBERS:
        return read_named_numbers(param, json, arena, value);
    }
    return false;
}

uint64_t weft_value_hash(const weft_value *value, uint64_t hash) {
    double scalars[] = {value->is_present, value->is_explicit, value->number,
                        value->choice,     value->count,       value->columns};
    hash = XXH64(scalars, sizeof scalars, hash);
    if (value->string)
        hash = XXH64(value->string, strlen(value->string), hash);
    if (value->numbers)
        hash = XXH64(value->numbers, value->count * sizeof(double), hash);
    for (int i = 0; value->strings && i < value->count; i++)
        hash = XXH64(value->strings[i], strlen(value->strings[i]), hash);
    return hash;
}
