// Generated source depends on a pipeline's structure alone, so that pipelines share cache entries.
#include "support/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

static char *explain_pipeline(const char *id, weft_explain_options options) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{'version': 1, 'nodes': [{'id': '%s1', 'filter': 'resize', 'width': 300},"
        "{'id': '%s2', 'filter': 'equalize'}, {'id': '%s3', 'filter': 'median', 'radius': 5},"
        "{'id': '%s4', 'filter': 'rotate', 'degrees': 10}, {'id': '%s5', 'filter': 'unsharp'}]}",
        id, id, id, id, id);
    weft_pipeline *pipeline = pipeline_load(text);
    char *explanation;
    weft_error error;
    options.struct_size = sizeof options;
    assert_ok(weft_pipeline_explain(pipeline, &options, &explanation, &error), error);
    weft_pipeline_destroy(pipeline);
    return explanation;
}

static void test_source_has_no_node_ids_or_sizes(void **) {
    for (weft_schedule schedule = WEFT_SCHEDULE_CPU; schedule <= WEFT_SCHEDULE_GPU; schedule++) {
        weft_explain_options options = {.form = WEFT_EXPLAIN_SOURCE, .schedule = schedule};
        char *first = explain_pipeline("first_id", options);
        options.width = 1234;
        options.height = 567;
        char *second = explain_pipeline("another_id", options);
        assert_null(strstr(first, "first_id"));
        assert_true(strcmp(first, second) == 0);
        free(first);
        free(second);
    }
}

static void test_plan_text_has_node_ids(void **) {
    char *text = explain_pipeline("first_id", (weft_explain_options){});
    assert_contains(text, "first_id1");
    assert_contains(text, "first_id5");
    free(text);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_source_has_no_node_ids_or_sizes),
        cmocka_unit_test(test_plan_text_has_node_ids),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
