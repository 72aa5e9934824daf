// The mapping from the source to each output that a plan reports, against hand-computed matrices.
#include "plan/plan.h"
#include "support/pipelines.h"

#include <math.h>

typedef struct test_case {
    const char *chain;
    weft_geometry_kind kind;
    double expected[2][3];
    int orientation;
    bool preserves_values;
} test_case;

static void check_geometry(const test_case *test) {
    bool transposed = test->orientation >= 5; // the upright image is always 402x200
    weft_request request = {.sources = {{.width = transposed ? 200 : 402,
                                         .height = transposed ? 402 : 200,
                                         .format = weft_make_canonical_format(3, WEFT_UNORM8),
                                         .orientation = test->orientation}},
                            .persistent_memory_limit = 1 << 20};
    weft_pipeline *pipeline = pipeline_load(test->chain);
    weft_plan plan;
    weft_error error;
    assert_ok(weft_plan_create(pipeline->graph, &request, WEFT_SCHEDULE_CPU, &plan, &error), error);
    const weft_geometry *actual = &plan.output_geometries[0];
    if (actual->kind != test->kind)
        fail_msg("%s: kind is %d; expected %d", test->chain, actual->kind, test->kind);
    assert_int_equal(actual->preserves_values, test->preserves_values);
    for (int i = 0; test->kind == WEFT_GEOMETRY_AFFINE && i < 6; i++)
        if (fabs(actual->matrix.elements[i / 3][i % 3] - test->expected[i / 3][i % 3]) > 1e-9)
            fail_msg("%s: entry %d is %g; expected %g", test->chain, i,
                     actual->matrix.elements[i / 3][i % 3], test->expected[i / 3][i % 3]);
    weft_plan_free(&plan);
    weft_pipeline_destroy(pipeline);
}

static void test_filters_that_keep_positions_give_identity(void **) {
    static const char *const chains[] = {"invert",
                                         "gaussian_blur sigma=2 border=mirror",
                                         "gaussian_blur sigma=30 border=wrap",
                                         "median",
                                         "canny",
                                         "equalize",
                                         "flip axis=vertical | flip axis=vertical"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++)
        check_geometry(&(test_case){chains[i], WEFT_GEOMETRY_IDENTITY, .orientation = i + 1,
                                    .preserves_values = strstr(chains[i], "flip")});
}

static void test_filters_that_move_pixels_give_their_matrix(void **) {
    constexpr weft_geometry_kind affine = WEFT_GEOMETRY_AFFINE;
    static const test_case cases[] = {
        {"crop margin=10", affine, .expected = {{1, 0, -10}, {0, 1, -10}},
         .preserves_values = true},
        {"pad margin=3 background=red | flip axis=horizontal", affine,
         .expected = {{-1, 0, 405}, {0, 1, 3}}},
        {"rotate degrees=90", affine, .expected = {{0, -1, 200}, {1, 0, 0}},
         .preserves_values = true},
        {"resize scale=0.5 kernel=nearest", affine, .expected = {{0.5, 0, -0.25}, {0, 0.5, -0.25}},
         .preserves_values = true},
        {"resize width=67 height=20 fit=fill", affine, .expected = {{1 / 6., 0, 0}, {0, 0.1, 0}},
         .orientation = 7},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        check_geometry(&cases[i]);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_filters_that_keep_positions_give_identity),
        cmocka_unit_test(test_filters_that_move_pixels_give_their_matrix),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
