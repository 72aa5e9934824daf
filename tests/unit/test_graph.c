// What valid pipelines load as.
#include "base/string_buffer.h"
#include "support/files.h"
#include "support/german_locale.h"
#include "support/pipelines.h"
#include "support/program.h"

#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t get_fingerprint(const char *text) {
    weft_pipeline *pipeline = pipeline_load(text);
    uint64_t fingerprint = pipeline->graph->fingerprint;
    weft_pipeline_destroy(pipeline);
    return fingerprint;
}

static void empty_graph_outputs_the_source(void **) {
    weft_pipeline *pipeline = pipeline_load("{'$schema': 'x.json', 'nodes': []}");
    assert_int_equal(pipeline->graph->output_count, 1);
    assert_int_equal(pipeline->graph->outputs[0].from, WEFT_NODE_SOURCE);
    assert_int_equal(pipeline->graph->fingerprint, get_fingerprint(" "));
    weft_pipeline_destroy(pipeline);
}

static void nodes_default_to_previous_input_and_unique_id(void **) {
    weft_pipeline *pipeline = pipeline_load("invert | invert | flip id=invert_2 | flip");
    const char *ids[] = {"invert", "invert_1002", "invert_2", "flip"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(ids); i++) {
        assert_string_equal(pipeline->graph->nodes[i].id, ids[i]);
        assert_int_equal(pipeline->graph->nodes[i].inputs[0], i - 1);
    }
    weft_pipeline_destroy(pipeline);
}

static void extra_sources_have_names(void **) {
    weft_pipeline *pipeline = pipeline_load(
        "{'inputs': ['a', 'b'], 'nodes': [{'filter': 'blend', 'inputs': ['b', 'source']}]}");
    assert_int_equal(weft_pipeline_input_count(pipeline), 3);
    assert_string_equal(weft_pipeline_input_name(pipeline, 2), "b");
    assert_null(weft_pipeline_input_name(pipeline, 3));
    assert_int_equal(pipeline->graph->nodes[0].inputs[0], WEFT_NODE_SOURCE - 2);
    assert_int_equal(pipeline->graph->nodes[0].inputs[1], WEFT_NODE_SOURCE);
    weft_pipeline_destroy(pipeline);
}

// Node N reads nodes of lower numbers, or the source as -1; they are written in shuffled order.
static void check_random_graph(uint64_t *seed, int count) {
    int reads[WEFT_MAX_NODES][2], order[WEFT_MAX_NODES] = {0};
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < 2; j++)
            reads[i][j] = weft_max(i - 1 - (int)(next_random(seed) % 6), -1);
        int other = next_random(seed) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    weft_string_buffer json = {0};
    weft_string_buffer_printf(&json, "{'inputs': ['-1'], 'outputs': [{'from': '%d'}], 'nodes': [",
                              count - 1);
    for (int i = 0; i < count; i++)
        weft_string_buffer_printf(
            &json, "{'id': '%d', 'filter': 'blend', 'inputs': ['%d', '%d']}%s", order[i],
            reads[order[i]][0], reads[order[i]][1], i + 1 < count ? "," : "]}");
    bool needed[WEFT_MAX_NODES + 1] = {false}; // of node N at N + 1
    int needed_count = 0;
    needed[count] = true;
    for (int i = count - 1; i >= 0; i--)
        if (needed[i + 1])
            needed[reads[i][0] + 1] = needed[reads[i][1] + 1] = true, needed_count++;

    weft_pipeline *pipeline = pipeline_load(json.data);
    const weft_graph *graph = pipeline->graph;
    assert_int_equal(graph->node_count, needed_count);
    assert_int_equal(graph->unused_count, count - needed_count);
    assert_int_equal(parse_integer(graph->nodes[graph->outputs[0].from].id), count - 1);
    for (int i = 0; i < graph->node_count; i++) {
        for (int j = 0; j < 2; j++) {
            int input = graph->nodes[i].inputs[j];
            assert_true(input < i);
            assert_int_equal(input < 0 ? -1 : parse_integer(graph->nodes[input].id),
                             reads[parse_integer(graph->nodes[i].id)][j]);
        }
    }
    weft_pipeline_destroy(pipeline);
    weft_string_buffer_free(&json);
}

static void nodes_are_sorted_and_unused_ones_dropped(void **) {
    uint64_t seed = 1;
    for (int count = 1; count < 60; count++)
        check_random_graph(&seed, count);
    check_random_graph(&seed, WEFT_MAX_NODES);
}

static void chains_equal_their_json(void **) {
    assert_int_equal(
        get_fingerprint(
            "\n resize id='a | b' width=800\tfit=cover enlarge=false|unsharp sigma=.5 "
            "| convolve id=\"x y\" kernel=[[1, 2, 1]] | blend inputs=[\"a | b\", \"x y\"]"),
        get_fingerprint(
            "{'nodes': [{'id': 'a | b', 'filter': 'resize', 'width': 800, 'fit': 'cover',"
            " 'enlarge': false}, {'filter': 'unsharp', 'sigma': 0.5},"
            "{'id': 'x y', 'filter': 'convolve', 'kernel': [[1, 2, 1]]},"
            "{'filter': 'blend', 'inputs': ['a | b', 'x y']}]}"));
}

static void fingerprint_depends_on_the_computation(void **) {
    static const char *const different[] = {
        "",
        "gamma gamma=2",
        "gamma gamma=2.0000001",
        "contrast amount=2 id=gamma",
        "convolve kernel=[[1,2,1]]",
        "convolve kernel=[[1],[2],[1]]",
        "invert id=a | blend inputs=[\"a\",\"source\"]",
        "invert id=a | blend inputs=[\"source\",\"a\"]",
        "{'nodes': [{'filter': 'invert'}], 'outputs': [{}, {'id': 'b'}]}",
        "{'nodes': [{'filter': 'invert'}], 'outputs': [{}, {'id': 'b', 'from': 'source'}]}",
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(different); i++)
        for (int j = 0; j < i; j++)
            assert_int_not_equal(get_fingerprint(different[i]), get_fingerprint(different[j]));
    assert_int_equal(get_fingerprint("flip | gamma gamma=2 input=source"),
                     get_fingerprint("{'description': 'x', 'params': {'g': 2},"
                                     " 'nodes': [{'gamma': '$g', 'filter': 'gamma'}]}"));
}

static void params_are_substituted_and_overridden(void **) {
    const char *json = "{'params': {'g': 2, 'h': null, 'name': 'x'}, 'nodes': ["
                       "{'id': '$$g', 'filter': 'linear', 'gain': [1, '$g', 3]},"
                       "{'id': '$name', 'filter': 'resize', 'width': 9, 'height': '$h'}]}";
    weft_pipeline_options options = {sizeof options, STRING_LIST("g=4", "g=0.25", "name=$g=a b"),
                                     .override_count = 3};
    weft_pipeline *first, *second;
    weft_error error;
    assert_ok(pipeline_try_load(json, &options, &first, &error), error);
    assert_string_equal(first->graph->nodes[0].id, "$g");
    assert_string_equal(first->graph->nodes[1].id, "$g=a b");
    assert_false(weft_node_get_value(&first->graph->nodes[1], "height")->is_present);

    assert_int_equal(weft_pipeline_with_params(first, STRING_LIST("nmae=1"), 1, &second, &error),
                     WEFT_ERROR_PIPELINE);
    assert_contains(error.message,
                    "cannot set 'nmae=1': unknown param 'nmae'; did you mean 'name'?");
    assert_int_equal(weft_pipeline_with_params(first, STRING_LIST("g"), 1, &second, nullptr),
                     WEFT_ERROR_USAGE);
    assert_ok(weft_pipeline_with_params(first, STRING_LIST("h=7"), 1, &second, &error), error);
    assert_string_equal(weft_pipeline_param_value(first, 1), "null");
    weft_pipeline_destroy(first);
    assert_true(weft_node_get_value(&second->graph->nodes[0], "gain")->numbers[1] == 0.25);
    assert_true(weft_node_get_number(&second->graph->nodes[1], "height") == 7);
    weft_pipeline_destroy(second);
}

static void bom_and_crlf_are_ignored(void **) {
    file_write_text("a/b.json",
                    "\xef\xbb\xbf{\r\n\t\"nodes\": [{\"filter\": \"invert\"}]\r\n}\r\n");
    assert_int_equal(utimensat(AT_FDCWD, "a/b.json", (struct timespec[]){{5, 0}, {1234, 0}}, 0), 0);
    weft_pipeline *pipeline;
    weft_error error;
    assert_ok(weft_pipeline_from_file("a/b.json", nullptr, &pipeline, &error), error);
    assert_int_equal(pipeline->graph->fingerprint, get_fingerprint("invert"));
    assert_int_equal(pipeline->graph->modified.tv_sec, 1234);
    assert_string_equal(pipeline->load.directory, "a");
    weft_pipeline_destroy(pipeline);
}

static void parsing_ignores_the_locale(void **) {
    weft_pipeline *pipeline =
        pipeline_load("{'params': {'g': 2.5}, 'nodes': [{'filter': 'gamma', 'gamma': '$g'}]}");
    weft_pipeline *adjusted;
    weft_error error;
    assert_ok(weft_pipeline_with_number(pipeline, "g", 1.0 / 3, &adjusted, &error), error);
    assert_true(weft_node_get_number(&adjusted->graph->nodes[0], "gamma") == 1.0 / 3);
    weft_pipeline_destroy(adjusted);
    assert_true(weft_node_get_number(&pipeline->graph->nodes[0], "gamma") == 2.5);
    weft_pipeline_destroy(pipeline);
    assert_pipeline_rejected("resize width=2.5", "not 2.5");
    char phrase[WEFT_PARAM_PHRASE_SIZE];
    assert_string_equal(weft_param_allowed(&(weft_param){.max = 0.5}, phrase),
                        "a number from 0 to 0.5");
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void every_filter_has_a_valid_example_and_defaults(void **) {
    weft_filter_info filter;
    const char *previous = "";
    for (int i = 0; weft_filter_describe(i, &filter); previous = filter.name, i++) {
        assert_true(strcmp(previous, filter.name) < 0);
        assert_true(*filter.summary && *filter.definition);
        assert_contains(filter.example, filter.name);
        bool names_files = false;
        for (const weft_param *param = filter.params; param->name; param++) {
            assert_true(*param->help);
            names_files |= param->type == WEFT_PARAM_PATH && !param->optional;
        }
        if (!names_files)
            weft_pipeline_destroy(pipeline_load(filter.example));
    }
    assert_true(*previous);
}

static void error_gains_multiply_along_paths_and_add_across_them(void **) {
    static const struct {
        const char *text;
        double gain; // from the first node to the outputs
    } cases[] = {
        {"gaussian_blur sigma=6", 1},
        {"gaussian_blur sigma=6 | laplacian | linear gain=[1,-100,1]", 800},
        {"invert | convolve kernel=[[-1,4,-1]] divisor=2 | levels black=0.5", 6},
        {"invert | curves points=[[0,0],[0.25,1]]", 4},
        {"invert id=a | contrast id=b amount=3 | blend inputs=[\"a\",\"b\"] mode=add", 4},
        {"invert | threshold", INFINITY},
        {"invert | threshold | linear gain=0", 0},
        {"{'nodes': [{'id': 'a', 'filter': 'invert'}, {'filter': 'contrast', 'amount': 2}],"
         " 'outputs': [{}, {'id': 'b', 'from': 'a'}]}",
         2},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_pipeline *pipeline = pipeline_load(cases[i].text);
        double gain = pipeline->graph->nodes[0].downstream_error_gain;
        if (gain != cases[i].gain || pipeline->graph->source_error_gain != gain)
            fail_msg("%s: the gain is %g; expected %g", cases[i].text, gain, cases[i].gain);
        weft_pipeline_destroy(pipeline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_graph_outputs_the_source),
        cmocka_unit_test(nodes_default_to_previous_input_and_unique_id),
        cmocka_unit_test(extra_sources_have_names),
        cmocka_unit_test(nodes_are_sorted_and_unused_ones_dropped),
        cmocka_unit_test(chains_equal_their_json),
        cmocka_unit_test(fingerprint_depends_on_the_computation),
        cmocka_unit_test(error_gains_multiply_along_paths_and_add_across_them),
        cmocka_unit_test(params_are_substituted_and_overridden),
        temporary_directory_test(bom_and_crlf_are_ignored),
        german_locale_test(parsing_ignores_the_locale),
        cmocka_unit_test(every_filter_has_a_valid_example_and_defaults),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
