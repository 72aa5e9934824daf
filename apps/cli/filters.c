#include "args.h"
#include "describe.h"

enum { NAME_COLUMN = 22, PARAM_COLUMN = 16 };

static const char *const type_names[] = {
    [WEFT_PARAM_NUMBER] = "number",   [WEFT_PARAM_INTEGER] = "integer",
    [WEFT_PARAM_BOOLEAN] = "boolean", [WEFT_PARAM_CHOICE] = "choice",
    [WEFT_PARAM_NUMBERS] = "numbers", [WEFT_PARAM_MATRIX] = "matrix",
    [WEFT_PARAM_COLOUR] = "colour",   [WEFT_PARAM_STRING] = "string",
    [WEFT_PARAM_STRINGS] = "strings", [WEFT_PARAM_PATH] = "path",
    [WEFT_PARAM_PATHS] = "paths",     [WEFT_PARAM_NAMED_NUMBERS] = "named_numbers",
};

static cJSON *create_param_json(const weft_param *param) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", param->name);
    cJSON_AddStringToObject(json, "type", type_names[param->type]);
    cJSON_AddStringToObject(json, "help", param->help);
    cJSON_AddBoolToObject(json, "required", cli_param_is_required(param));
    if (param->fallback)
        cJSON_AddItemToObject(json, "default", cJSON_Parse(param->fallback));
    if (weft_param_is_bounded(param)) {
        cJSON_AddNumberToObject(json, "min", param->min);
        cJSON_AddNumberToObject(json, "max", param->max);
    }
    if (param->choices)
        cJSON_AddItemToObject(json, "choices", cli_json_create_string_array(param->choices));
    return json;
}

static cJSON *create_filter_json(const weft_filter_info *filter) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", filter->name);
    cJSON_AddStringToObject(json, "summary", filter->summary);
    cJSON_AddStringToObject(json, "definition", filter->definition);
    cJSON_AddStringToObject(json, "example", filter->example);
    cJSON_AddItemToObject(json, "inputs",
                          cJSON_CreateStringArray(filter->input_names, filter->max_inputs));
    cJSON_AddNumberToObject(json, "required_inputs", filter->min_inputs);
    cJSON_AddBoolToObject(json, "runs_code", filter->runs_code);
    cJSON *params = cJSON_AddArrayToObject(json, "params");
    for (const weft_param *param = filter->params; param->name; param++)
        cJSON_AddItemToArray(params, create_param_json(param));
    return json;
}

static void print_param(const weft_param *param) {
    char allowed[WEFT_PARAM_PHRASE_SIZE], description[2 * WEFT_PARAM_PHRASE_SIZE];
    snprintf(description, sizeof description, "%s: %s (%s%s)", param->help,
             weft_param_allowed(param, allowed), param->fallback ? "default " : "",
             cli_param_get_default(param));
    cli_put_entry(stdout, param->name, description, PARAM_COLUMN);
}

static void print_filter(const weft_filter_info *filter) {
    printf("%s: %s\n\n", filter->name, filter->summary);
    cli_put_wrapped(stdout, filter->definition, 0, 0);
    if (filter->max_inputs != 1)
        printf("\nInputs: %s\n", cli_format_filter_inputs(filter).text);
    if (filter->params->name)
        puts("\nParameters:");
    for (const weft_param *param = filter->params; param->name; param++)
        print_param(param);
    printf("\nExample chain:\n  %s\n", filter->example);
}

static int list_filters(bool as_json) {
    weft_filter_info filter;
    if (!as_json) {
        for (int i = 0; weft_filter_describe(i, &filter); i++)
            cli_put_entry(stdout, filter.name, filter.summary, NAME_COLUMN);
        puts("\n'weft filters NAME' describes a filter.");
        return CLI_EXIT_OK;
    }
    cJSON *json = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(json, "filters");
    for (int i = 0; weft_filter_describe(i, &filter); i++)
        cJSON_AddItemToArray(list, create_filter_json(&filter));
    return cli_print_json(stdout, json, true);
}

static int run_filters_command(const cli_args *args) {
    if (args->operand_count == 0)
        return list_filters(cli_has_option(args, "json"));
    int index;
    weft_error error;
    if (weft_filter_index(args->operands[0], &index, &error) != WEFT_OK)
        return cli_fail(&error);
    weft_filter_info filter;
    weft_filter_describe(index, &filter);
    if (cli_has_option(args, "json"))
        return cli_print_json(stdout, create_filter_json(&filter), true);
    print_filter(&filter);
    return CLI_EXIT_OK;
}

const cli_command cli_filters_command = {
    .name = "filters",
    .operands = "[NAME]",
    .summary = "list the filters, or describe one",
    .description = "Lists the filters. With a NAME, gives that filter's definition, its parameters "
                   "with their ranges and defaults, and an example. Needs no OpenCL device.",
    .options = (const cli_option[]){{.name = "json", .help = "print everything as JSON"}, {0}},
    .examples = (const cli_example[]){{"weft filters resize", "see what resize takes"}, {0}},
    .max_operands = 1,
    .suggest = cli_get_filter_name,
    .run = run_filters_command,
};
