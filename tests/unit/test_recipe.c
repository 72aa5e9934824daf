// Pipelines built in code.
#include "support/pipelines.h"
#include "support/program.h"

#include <math.h>

static void a_recipe_equals_its_json(void **) {
    weft_recipe *recipe = weft_recipe_create();
    weft_recipe_strings(recipe, "inputs", STRING_LIST("logo"), 1);
    weft_recipe_add_node(recipe, "resize");
    weft_recipe_string(recipe, "width", "$size");
    weft_recipe_boolean(recipe, "enlarge", false);
    weft_recipe_add_node(recipe, "linear");
    weft_recipe_numbers(recipe, "gain", (double[]){1, 0.5, 2}, 3);
    weft_recipe_add_node(recipe, "convolve");
    weft_recipe_string(recipe, "id", "soft");
    weft_recipe_matrix(recipe, "kernel", (double[]){1, 2, 3}, 3, 1);
    weft_recipe_add_node(recipe, "blend");
    weft_recipe_json(recipe, "inputs", "[\"soft\", \"logo\"]");
    weft_recipe_add_output(recipe);
    weft_recipe_number(recipe, "quality", 70);
    weft_recipe_select_params(recipe);
    weft_recipe_number(recipe, "size", 800);
    weft_pipeline *built;
    weft_error error;
    assert_ok(weft_pipeline_from_recipe(recipe, nullptr, &built, &error), error);
    weft_recipe_destroy(recipe);

    weft_pipeline *written = pipeline_load(
        "{'inputs': ['logo'], 'nodes': [{'filter': 'resize', 'width': 800, 'enlarge': false},"
        "{'filter': 'linear', 'gain': [1, 0.5, 2]},"
        "{'id': 'soft', 'filter': 'convolve', 'kernel': [[1], [2], [3]]},"
        "{'filter': 'blend', 'inputs': ['soft', 'logo']}]}");
    assert_int_equal(built->graph->fingerprint, written->graph->fingerprint);
    assert_int_equal(built->graph->outputs[0].options.quality, 70);
    weft_pipeline_destroy(built);
    weft_pipeline_destroy(written);
}

static void expect_failure(weft_recipe *recipe, weft_status status, const char *message) {
    weft_recipe_add_node(recipe, "invert");
    weft_pipeline *pipeline;
    weft_error error;
    assert_int_equal(weft_pipeline_from_recipe(recipe, nullptr, &pipeline, &error), status);
    assert_null(pipeline);
    assert_contains(error.message, message);
    weft_recipe_destroy(recipe);
}

static void the_first_failure_is_reported_at_the_end(void **) {
    expect_failure(nullptr, WEFT_ERROR_MEMORY, "out of memory");

    weft_recipe *recipe = weft_recipe_create();
    weft_recipe_add_node(recipe, nullptr);
    expect_failure(recipe, WEFT_ERROR_USAGE, "NULL");

    recipe = weft_recipe_create();
    weft_recipe_json(recipe, "inputs", "[\"a\",]");
    expect_failure(recipe, WEFT_ERROR_PIPELINE, "'inputs': line 1, column 5");

    recipe = weft_recipe_create();
    weft_recipe_add_node(recipe, "gamma");
    weft_recipe_number(recipe, "gamma", NAN);
    expect_failure(recipe, WEFT_ERROR_PIPELINE, "node 1 (gamma): 'gamma' must be a number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recipe_equals_its_json),
        cmocka_unit_test(the_first_failure_is_reported_at_the_end),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
