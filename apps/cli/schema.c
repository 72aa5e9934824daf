#include "args.h"
#include "describe.h"

// The parts that no table describes.
static const char base_schema[] =
    "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
    " \"title\": \"weft pipeline\","
    " \"type\": \"object\", \"required\": [\"nodes\"], \"additionalProperties\": false,"
    " \"properties\": {"
    "  \"$schema\": {\"type\": \"string\"},"
    "  \"version\": {\"const\": 1},"
    "  \"description\": {\"type\": \"string\", \"description\": \"what the pipeline is for\"},"
    "  \"params\": {\"type\": \"object\", \"description\": \"values for \\\"$name\\\" and --set\"},"
    "  \"inputs\": {\"type\": \"array\", \"items\": {\"type\": \"string\"},"
    "   \"description\": \"the names of images besides source, given through the C API\"},"
    "  \"nodes\": {\"type\": \"array\", \"items\": {\"$ref\": \"#/definitions/node\"}},"
    "  \"outputs\": {\"type\": \"array\", \"minItems\": 1,"
    "   \"items\": {\"$ref\": \"#/definitions/output\"}}}}";

// Describes an object with these keys in `schema`, and returns its "properties".
static cJSON *add_keys(cJSON *schema, const weft_param *keys) {
    cJSON_AddStringToObject(schema, "type", "object");
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    for (; keys->name; keys++) {
        cJSON_AddItemToObject(properties, keys->name, cli_create_param_schema(keys));
        if (cli_param_is_required(keys))
            cJSON_AddItemToArray(required, cJSON_CreateString(keys->name));
    }
    return properties;
}

// If a node has this filter, then it takes the filter's parameters.
static cJSON *create_filter_rule(const weft_filter_info *filter) {
    cJSON *rule = cJSON_CreateObject(), *condition = cJSON_AddObjectToObject(rule, "if");
    cJSON_AddItemToObject(condition, "required",
                          cli_json_create_string_array((const char *[]){"filter", nullptr}));
    cJSON *name =
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(condition, "properties"), "filter");
    cJSON_AddStringToObject(name, "const", filter->name);
    cJSON *then = cJSON_AddObjectToObject(rule, "then");
    cJSON_AddStringToObject(then, "description", filter->definition);
    cJSON_AddFalseToObject(then, "additionalProperties");
    cJSON *properties = add_keys(then, filter->params);
    for (const weft_param *key = weft_node_keys(); key->name; key++)
        cJSON_AddTrueToObject(properties, key->name);
    return rule;
}

static void describe_node(cJSON *node) {
    cJSON *name = cJSON_GetObjectItem(add_keys(node, weft_node_keys()), "filter");
    cJSON *names = cJSON_AddArrayToObject(name, "enum");
    cJSON *rules = cJSON_AddArrayToObject(node, "allOf");
    weft_filter_info filter;
    for (int i = 0; weft_filter_describe(i, &filter); i++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(filter.name));
        cJSON_AddItemToArray(rules, create_filter_rule(&filter));
    }
}

static int run_schema_command(const cli_args *) {
    cJSON *json = cJSON_Parse(base_schema),
          *definitions = cJSON_AddObjectToObject(json, "definitions");
    cJSON_AddItemToObject(definitions, "param",
                          cJSON_Parse("{\"type\": \"string\", \"pattern\": \"^\\\\$\\\\w+$\"}"));
    describe_node(cJSON_AddObjectToObject(definitions, "node"));
    cJSON *output = cJSON_AddObjectToObject(definitions, "output");
    cJSON_AddFalseToObject(output, "additionalProperties");
    add_keys(output, weft_output_keys());
    return cli_print_json(stdout, json, true);
}

const cli_command cli_schema_command = {
    .name = "schema",
    .summary = "print the JSON Schema of pipelines",
    .description = "Prints a JSON Schema of pipeline files. Name it in a pipeline's \"$schema\", "
                   "and an editor completes and checks filters and their parameters.",
    .examples = (const cli_example[]){{"weft schema > pipeline.schema.json", "save it"}, {0}},
    .run = run_schema_command,
};
