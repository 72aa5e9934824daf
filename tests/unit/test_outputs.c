// A pipeline's outputs: their options and their paths.
#include "support/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

static weft_pipeline *load_with_outputs(const char *outputs) {
    char json[1024];
    snprintf(json, sizeof json,
             "{'params': {'size': 80, 'tag': '{stem}'}, 'nodes': [], 'outputs': [%s]}", outputs);
    return pipeline_load(json);
}

static void options_reach_the_encoder(void **) {
    weft_pipeline *pipeline = load_with_outputs(
        "{'format': 'jpeg', 'quality': '$size', 'depth': 8, 'metadata': 'none', 'effort': 7,"
        " 'subsampling': 422, 'progressive': true, 'optimize': false, 'background': 'blue'},"
        "{'format': 'webp', 'lossless': true}, {'path': '{name}.TIFF'}, {}");
    const weft_graph_output *outputs = pipeline->graph->outputs;
    const weft_encode_options *jpeg = &outputs[0].options;
    assert_int_equal(jpeg->format, WEFT_FILE_JPEG);
    assert_true(jpeg->quality == 80 && jpeg->depth == 8 && jpeg->effort == 7);
    assert_int_equal(jpeg->metadata, WEFT_METADATA_NONE);
    assert_int_equal(jpeg->subsampling, WEFT_SUBSAMPLING_422);
    assert_true(jpeg->progressive == WEFT_SWITCH_ON && jpeg->optimize == WEFT_SWITCH_OFF);
    assert_true(jpeg->has_background && jpeg->background[0] == 0 && jpeg->background[2] == 1);
    assert_int_equal(outputs[1].options.format, WEFT_FILE_WEBP);
    assert_int_equal(outputs[1].options.lossless, WEFT_SWITCH_ON);
    assert_int_equal(outputs[2].options.format, WEFT_FILE_TIFF);
    assert_true(outputs[2].path_fixes_format && !outputs[0].path_fixes_format);
    const weft_encode_options *unset = &outputs[3].options;
    assert_false(unset->format || unset->quality || unset->metadata || unset->progressive);
    weft_pipeline_destroy(pipeline);
}

static void names_are_data(void **) {
    // The output, the input's directory and stem, and the path; none if it must be rejected.
    static const char *const cases[][4] = {
        {"{}", "", "a", "a.jpg"},
        {"{}", "x/y", "{stem}%s", "x/y/{stem}%s.jpg"},
        {"{}", "/x", "é [1]\n", "x/é [1]\n.jpg"},
        {"{}", ".", "..", "...jpg"},
        {"{'id': 'small'}", "x", "a", "x/a-small.jpg"},
        {"{'path': '{size}/{dir}/{name}'}", "", "a", "80/a.jpg"},
        {"{'path': '{{{stem}}}{tag}.png'}", "x", "a", "{a}{stem}.png"},
        {"{}", "x/../..", "a", nullptr},
        {"{'path': '{stem}/a.png'}", "", "..", nullptr},
        {"{'path': '.{stem}/a.png'}", "", ".", nullptr},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_pipeline *pipeline = load_with_outputs(cases[i][0]);
        char *path;
        weft_status status = weft_graph_expand_output_path(pipeline->graph, 0, cases[i][1],
                                                           cases[i][2], "jpg", &path, nullptr);
        assert_int_equal(status, cases[i][3] ? WEFT_OK : WEFT_ERROR_PIPELINE);
        if (status == WEFT_OK)
            assert_string_equal(path, cases[i][3]);
        free(path);
        weft_pipeline_destroy(pipeline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_reach_the_encoder),
        cmocka_unit_test(names_are_data),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
