#include "describe.h"

#include <string.h>

const char *cli_get_filter_name(int index, char[WEFT_SHIPPED_NAME_SIZE]) {
    weft_filter_info filter;
    return weft_filter_describe(index, &filter) ? filter.name : nullptr;
}

cli_string cli_format_filter_inputs(const weft_filter_info *filter) {
    cli_string string = {"none"};
    for (int i = 0; i < filter->max_inputs; i++) {
        size_t length = i ? strlen(string.text) : 0;
        snprintf(string.text + length, sizeof string.text - length, "%s%s%s", i ? ", " : "",
                 filter->input_names[i], i < filter->min_inputs ? "" : " (optional)");
    }
    return string;
}

static cJSON *create_type_schema(const char *type) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "type", type);
    return schema;
}

static cJSON *create_number_schema(const char *type, double min, double max) {
    cJSON *schema = create_type_schema(type);
    if (min != 0 || max != 0) {
        cJSON_AddNumberToObject(schema, "minimum", min);
        cJSON_AddNumberToObject(schema, "maximum", max);
    }
    return schema;
}

static cJSON *create_enum_schema(const char *const *words) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddItemToObject(schema, "enum", cli_json_create_string_array(words));
    return schema;
}

static cJSON *create_any_of_schema(cJSON *first, cJSON *second) {
    cJSON *schema = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(schema, "anyOf");
    cJSON_AddItemToArray(list, first);
    cJSON_AddItemToArray(list, second);
    return schema;
}

// Any value, at any depth, may be a "$name".
static cJSON *allow_param_reference(cJSON *schema) {
    cJSON *param = cJSON_CreateObject();
    cJSON_AddStringToObject(param, "$ref", "#/definitions/param");
    return create_any_of_schema(schema, param);
}

static cJSON *create_array_schema(cJSON *item, int max_count) {
    cJSON *schema = create_type_schema("array");
    cJSON_AddNumberToObject(schema, "maxItems", max_count);
    cJSON_AddItemToObject(schema, "items", item);
    return schema;
}

static cJSON *create_value_schema(const weft_param *param) {
    int max_count = weft_param_max_count(param);
    double min = param->min, max = param->max;
    switch (param->type) {
    case WEFT_PARAM_NUMBER:
        return param->choices ? create_any_of_schema(create_number_schema("number", min, max),
                                                     create_enum_schema(param->choices))
                              : create_number_schema("number", min, max);
    case WEFT_PARAM_INTEGER:
        return create_number_schema("integer", min, max);
    case WEFT_PARAM_BOOLEAN:
        return create_type_schema("boolean");
    case WEFT_PARAM_CHOICE:
        return create_enum_schema(param->choices);
    case WEFT_PARAM_NUMBERS:
        return create_any_of_schema(
            create_number_schema("number", min, max),
            create_array_schema(allow_param_reference(create_number_schema("number", min, max)),
                                max_count));
    case WEFT_PARAM_MATRIX:
        return create_array_schema(
            allow_param_reference(create_array_schema(
                allow_param_reference(create_number_schema("number", min, max)), max_count)),
            max_count);
    case WEFT_PARAM_COLOUR:
        return create_any_of_schema(
            create_type_schema("string"),
            create_any_of_schema(
                create_number_schema("number", 0, 1),
                create_array_schema(allow_param_reference(create_number_schema("number", 0, 1)),
                                    4)));
    case WEFT_PARAM_STRINGS:
    case WEFT_PARAM_PATHS:
        return create_any_of_schema(create_type_schema("string"),
                                    create_array_schema(create_type_schema("string"), max_count));
    case WEFT_PARAM_NAMED_NUMBERS: {
        cJSON *schema = create_type_schema("object");
        cJSON_AddItemToObject(schema, "additionalProperties",
                              allow_param_reference(create_number_schema("number", min, max)));
        return schema;
    }
    default:
        return create_type_schema("string");
    }
}

cJSON *cli_create_param_schema(const weft_param *param) {
    bool text = param->type == WEFT_PARAM_STRING || param->type == WEFT_PARAM_PATH;
    cJSON *schema =
        text ? create_value_schema(param) : allow_param_reference(create_value_schema(param));
    cJSON_AddStringToObject(schema, "description", param->help);
    if (param->fallback)
        cJSON_AddItemToObject(schema, "default", cJSON_Parse(param->fallback));
    return schema;
}
