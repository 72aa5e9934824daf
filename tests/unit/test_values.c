// Each type of parameter, and `prepare_probe`, through filters of the test's own.
#include "../../filters/registry.h"
#include "graph/chain.h"

#include "support/pipelines.h"

#include <stdlib.h>

static int prepare_count;

static weft_status prepare_probe(weft_node *node, weft_arena *arena, weft_error *error) {
    node->prepared = weft_arena_printf(arena, "number %d", ++prepare_count);
    return node->prepared ? WEFT_OK : weft_fail_memory(error);
}

static const weft_filter probe = {
    .name = "probe",
    .params =
        (const weft_param[]){
            {"level", WEFT_PARAM_NUMBER, .fallback = "0.5", .max = 1,
             .choices = (const char *const[]){"auto", nullptr}},
            {"any", WEFT_PARAM_NUMBER, .optional = true},
            {"flag", WEFT_PARAM_BOOLEAN, .fallback = "true"},
            {"list", WEFT_PARAM_NUMBERS, .fallback = "1", .max = 9, .max_count = 3},
            {"rows", WEFT_PARAM_MATRIX, .optional = true, .max_count = 3},
            {"color", WEFT_PARAM_COLOUR, .optional = true},
            {"code", WEFT_PARAM_STRING, .optional = true},
            {"file", WEFT_PARAM_PATH, .optional = true},
            {"directories", WEFT_PARAM_PATHS, .optional = true},
            {"args", WEFT_PARAM_NAMED_NUMBERS, .optional = true},
            {0},
        },
    .runs_code = true,
    .prepare = prepare_probe,
};
static const weft_filter noise = {.name = "noise", .generator = true};
static const weft_filter *const extra[] = {&probe, &noise, nullptr};

// The chain may use $k.
static weft_status try_build_graph(const char *chain, double k, weft_load_options options,
                                   weft_graph **graph, weft_error *error) {
    cJSON *document;
    assert_ok(weft_chain_parse(chain, &document, error), *error);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(document, "params"), "k", k);
    options.builtin_filters = weft_filters;
    options.extra_filters = extra;
    weft_status status = weft_graph_build(document, &options, graph, error);
    cJSON_Delete(document);
    return status;
}

static weft_graph *build_graph(const char *chain, double k, weft_load_options options) {
    weft_graph *graph;
    weft_error error;
    assert_ok(try_build_graph(chain, k, options, &graph, &error), error);
    return graph;
}

static void assert_rejected(const char *chain, weft_load_options options, const char *message) {
    weft_graph *graph;
    weft_error error;
    assert_int_equal(try_build_graph(chain, 0, options, &graph, &error), WEFT_ERROR_PIPELINE);
    assert_contains(error.message, message);
}

static void numbers_are_read(void **) {
    static const struct {
        const char *chain, *name;
        int count;
        double numbers[6];
    } cases[] = {
        {"probe", "list", 1, {1}},
        {"probe list=[0,\"$k\",9]", "list", 3, {0, 7, 9}},
        {"probe rows=[[1,2,3],[4,5,-6]]", "rows", 6, {1, 2, 3, 4, 5, -6}},
        {"probe args={\"a\": 1, \"b_2\": \"$k\"}", "args", 2, {1, 7}},
        {"probe color=white", "color", 4, {1, 1, 1, 1}},
        {"probe color=transparent", "color", 4, {0, 0, 0, 0}},
        {"probe color=#F30", "color", 4, {1, 0.2, 0, 1}},
        {"probe color=#0033ff66", "color", 4, {0, 0.2, 1, 0.4}},
        {"probe color=0.25", "color", 4, {0.25, 0.25, 0.25, 1}},
        {"probe color=[0.25,0.5]", "color", 4, {0.25, 0.25, 0.25, 0.5}},
        {"probe color=[1,0.5,0]", "color", 4, {1, 0.5, 0, 1}},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_graph *graph = build_graph(cases[i].chain, 7, (weft_load_options){0});
        const weft_value *value = weft_node_get_value(graph->nodes, cases[i].name);
        assert_int_equal(value->count, cases[i].count);
        assert_memory_equal(value->numbers, cases[i].numbers, value->count * sizeof(double));
        weft_graph_destroy(graph);
    }
}

static void text_choices_and_defaults_are_read(void **) {
    weft_graph *graph = build_graph("probe level=auto code=$k file=a.cl directories=[\"b\",\"/c\"]",
                                    0, (weft_load_options){.directory = "here"});
    const weft_node *node = graph->nodes;
    assert_int_equal(weft_node_get_value(node, "level")->choice, 0);
    assert_string_equal(weft_node_get_value(node, "code")->string, "$k");
    assert_string_equal(weft_node_get_value(node, "file")->string, "here/a.cl");
    assert_string_equal(weft_node_get_value(node, "directories")->strings[0], "here/b");
    assert_string_equal(weft_node_get_value(node, "directories")->strings[1], "/c");
    const weft_value *flag = weft_node_get_value(node, "flag");
    assert_true(flag->is_present && !flag->is_explicit && flag->number == 1);
    assert_false(weft_node_get_value(node, "any")->is_present);
    weft_graph_destroy(graph);
}

static void invalid_values_report_the_valid_range(void **) {
    static const char *const cases[][2] = {
        {"probe level=1.01", "a number from 0 to 1 or \"auto\", not 1.01"},
        {"probe any=1e39", "a number, not 1e+39"},
        {"probe any=1e999", "a number, not \"1e999\""},
        {"probe any=nan", "a number, not \"nan\""},
        {"probe flag=1", "true or false, not 1"},
        {"probe list=[]", "up to 3 numbers from 0 to 9"},
        {"probe list=[1,2,3,4]", "up to 3 numbers"},
        {"probe list=[1,10]", "from 0 to 9"},
        {"probe rows=[[1,2],[3]]", "equally long rows"},
        {"probe rows=[1,2]", "equally long rows"},
        {"probe rows=[[1,2,3,4]]", "up to 3 each way"},
        {"probe color=#12345", "a color"},
        {"probe color=[255,0,0]", "numbers from 0 to 1"},
        {"probe code=3", "a string, not 3"},
        {"probe file=''", "a path"},
        {"probe directories=[1]", "paths"},
        {"probe args={\"a b\": 1}", "C identifiers"},
        {"probe args={\"a\": 1, \"a\": 2}", "different C identifiers"},
        {"noise input=source", "takes no input, not 1"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        assert_rejected(cases[i][0], (weft_load_options){0}, cases[i][1]);
}

static void code_is_refused_before_it_is_prepared(void **) {
    prepare_count = 0;
    assert_rejected("probe | invert input=source", (weft_load_options){.refuse_code = true},
                    "node 1 (probe): this filter runs the pipeline's own code");
    assert_int_equal(prepare_count, 0);
}

static void only_changed_nodes_are_prepared_again(void **) {
    const char *chain = "noise | probe | probe any=$k";
    prepare_count = 0;
    weft_graph *first = build_graph(chain, 1, (weft_load_options){0});
    weft_graph *second = build_graph(chain, 2, (weft_load_options){.base = first});
    assert_int_not_equal(first->fingerprint, second->fingerprint);
    weft_graph_destroy(first);
    assert_int_equal(second->nodes[0].input_count, 0);
    assert_string_equal(second->nodes[1].prepared, "number 1");
    assert_string_equal(second->nodes[2].prepared, "number 3");
    weft_graph_destroy(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read),
        cmocka_unit_test(text_choices_and_defaults_are_read),
        cmocka_unit_test(invalid_values_report_the_valid_range),
        cmocka_unit_test(code_is_refused_before_it_is_prepared),
        cmocka_unit_test(only_changed_nodes_are_prepared_again),

    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
