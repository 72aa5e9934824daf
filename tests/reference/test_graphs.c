// Checks whole graphs against the references: test_graphs [FIRST_SEED COUNT [TEST_PATTERN]].
#include "base/string_buffer.h"
#include "reference/harness.h"

#include <stdlib.h>

// A graph takes a few seconds to compile.
enum { DEFAULT_SEED_COUNT = 8, FULL_SEED_COUNT = 72 };

static uint64_t first_seed = 1;
static int seed_count;

// Nodes that keep the size, so that any two can be blended. None magnifies errors much.
static const char *const size_preserving_nodes[] = {
    "\"invert\"",
    "\"contrast\", \"amount\": 0.8",
    "\"grayscale\"",
    "\"linear\", \"gain\": [1.1, 0.9, 1]",
    "\"gaussian_blur\", \"sigma\": 0.8",
    "\"gaussian_blur\", \"sigma\": 2.5, \"border\": \"mirror\"",
    "\"gaussian_blur\", \"sigma\": 5.7",
    "\"unsharp\", \"amount\": 0.6",
    "\"convolve\", \"kernel\": [[1, 2, 1], [0, 3, 1], [2, 1, 1]], \"divisor\": 12",
    "\"convolve\", \"kernel\": [[1, 2, 4]], \"divisor\": 7, \"border\": \"wrap\"",
    "\"flip\"",
    "\"flip\", \"axis\": \"vertical\"",
};

static const char *const resizing_nodes[] = {
    "\"resize\", \"scale\": 0.43, \"kernel\": \"linear\"",
    "\"resize\", \"scale\": 1.2, \"kernel\": \"linear\"",
    "\"resize\", \"width\": 33, \"height\": 20, \"fit\": \"cover\", \"kernel\": \"box\"",
    "\"crop\", \"left\": 1, \"top\": 1",
};

// Each node reads one of the last few, and blends take two of one size. The outputs are the last
// node and one from the middle.
static char *create_random_graph(uint64_t seed) {
    enum { NODES = 8 };
    int sizes[NODES + 1] = {0}; // nodes with the same number have the same size
    weft_string_buffer json = {0};
    weft_string_buffer_append_string(&json, "{\"nodes\": [{\"id\": \"0\", \"filter\": \"linear\"}");
    for (int i = 1; i <= NODES; i++) {
        int input = weft_max(i - 1 - (next_random(&seed) % 4 == 0), 0);
        int other = (int)(next_random(&seed) % i);
        uint32_t kind = next_random(&seed) % 6;
        uint32_t choice = next_random(&seed);
        sizes[i] = kind == 0 ? i : sizes[input];
        weft_string_buffer_printf(&json, ",\n{\"id\": \"%d\", \"filter\": ", i);
        if (kind >= 4 && sizes[other] == sizes[input])
            weft_string_buffer_printf(
                &json, "\"blend\", \"opacity\": 0.4, \"inputs\": [\"%d\", \"%d\"]}", input, other);
        else
            weft_string_buffer_printf(
                &json, "%s, \"input\": \"%d\"}",
                kind == 0
                    ? resizing_nodes[choice % WEFT_ARRAY_LENGTH(resizing_nodes)]
                    : size_preserving_nodes[choice % WEFT_ARRAY_LENGTH(size_preserving_nodes)],
                input);
    }
    weft_string_buffer_printf(
        &json, "],\n\"outputs\": [{\"from\": \"%d\"}, {\"from\": \"%u\", \"path\": \"b/{name}\"}]}",
        NODES, next_random(&seed) % NODES);
    return weft_string_buffer_detach(&json);
}

static void random_graphs_match(void **) {
    for (int i = 0; i < seed_count; i++) {
        char *json = create_random_graph(first_seed + i);
        harness_check(&(harness_case){json, .variant = (int)first_seed + i,
                                      .fused_only = (first_seed + i) % 8 != 1,
                                      .single_format = true});
        free(json);
    }
}

static void every_orientation_is_applied(void **) {
    for (int orientation = 2; orientation <= 8; orientation++)
        harness_check(
            &(harness_case){"resize scale=0.6", .orientation = orientation, .fused_only = true});
    harness_check(
        &(harness_case){"flip | crop top=1", .variant = 1, .orientation = 6, .fused_only = true});
}

// A box is lopsided where a pixel lies on its boundary, and so is what `cover` keeps.
static void deferred_orientation_matches(void **) {
    static const char *const chains[] = {"resize width=6 height=2 fit=fill kernel=box",
                                         "resize width=5 height=4 fit=cover"};
    for (int orientation = 3; orientation <= 8; orientation++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++)
            harness_check(&(harness_case){chains[i], .orientation = orientation, .fused_only = true,
                                          .persistent_memory_limit = SIZE_MAX});
}

// A CPU does these on bytes (plan/byte_permutation.h), except for the last two, which only seem to
// suit that.
static void byte_permutations_match(void **) {
    static const harness_case cases[] = {
        {"levels black=[0.1,0.2,0] gamma=1.3 | invert", .format = "rgb8"},
        {"linear gain=[0.7,0.9,1.2,0.6] | flip axis=vertical | gamma gamma=2", .format = "rgba8"},
        {"flip | linear gain=[1.3,0.8]", .format = "graya8"},
        {"crop left=3 | linear gain=[1.2,1,0.7] | saturation amount=1.5", .format = "gray8"},
        {"resize scale=0.55 kernel=nearest | channels pick=bgr1", .format = "rgb8"},
        {"resize scale=0.4 kernel=nearest", .format = "rgb8"},
        {"flip | channels pick=abg", .format = "rgba16"},
        {"channels id=permuted pick=gbr | blend inputs=[\"source\",\"permuted\"] mode=min",
         .format = "rgb8"},
        {"flip id=back | blend inputs=[\"source\",\"back\"] mode=min", .format = "gray8"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        harness_check(
            &(harness_case){cases[i].text, .format = cases[i].format, .fused_only = true});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_match),
        cmocka_unit_test(every_orientation_is_applied),
        cmocka_unit_test(deferred_orientation_matches),
        cmocka_unit_test(byte_permutations_match),
    };
    seed_count = is_test_depth("full") ? FULL_SEED_COUNT : DEFAULT_SEED_COUNT;
    if (argc == 4)
        cmocka_set_test_filter(argv[3]);
    if (argc >= 3) {
        first_seed = parse_integer(argv[1]);
        seed_count = parse_integer(argv[2]);
    }
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
