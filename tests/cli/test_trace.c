// weft run --trace.
#include "support/json.h"
#include "support/solid_image.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_COUNT = 5 };

static bool is_span(const cJSON *event, const char *track, const char *name) {
    return strcmp(json_get_string(event, "ph"), "X") == 0 &&
           strcmp(json_get_string(event, "cat"), track) == 0 &&
           strcmp(json_get_string(event, "name"), name) == 0;
}

// The first such span that belongs to `input`.
static const cJSON *find_span(const cJSON *events, const char *input, const char *track,
                              const char *name) {
    const cJSON *event = events->child;
    while (event && !(is_span(event, track, name) &&
                      strcmp(json_get_string(json_get_member(event, "args"), "input"), input) == 0))
        event = event->next;
    assert_non_null(event);
    return event;
}

static double get_span_end(const cJSON *span) {
    return json_get_number(span, "ts") + json_get_number(span, "dur");
}

static void each_file_is_decoded_filtered_and_encoded_in_order(void **) {
    create_solid_images("in", FILE_COUNT);
    assert_exit(run_brighten("in", "-o", "out", "--jobs", "2", "--trace", "trace"), 0);
    assert_images_brightened("out", FILE_COUNT);
    char *text = file_read("trace", nullptr);
    cJSON *document = cJSON_Parse(text);
    const cJSON *events = json_get_member(document, "traceEvents");
    for (int i = 0; i < FILE_COUNT; i++) {
        const char *input = get_solid_image_path("in", i);
        const cJSON *file = find_span(events, input, "files", input);
        const cJSON *steps[] = {find_span(events, input, "decode", "decode"),
                                find_span(events, input, "device", "linear"),
                                find_span(events, input, "encode", "encode")};
        double time = json_get_number(file, "ts");
        for (int k = 0; k < 3; k++) {
            assert_true(json_get_number(steps[k], "pid") == json_get_number(file, "pid"));
            assert_true(json_get_number(steps[k], "ts") >= time &&
                        get_span_end(steps[k]) <= get_span_end(file));
            time = json_get_number(steps[k], "ts");
        }
    }
    assert_contains(text, "\"worker 0\"");
    cJSON_Delete(document);
    free(text);
}

static void a_trace_replaces_only_a_trace(void **) {
    create_solid_image("a.png", 50);
    file_write_text("mine.json", "{\"nodes\": []}");
    for (const char *const *name = STRING_LIST("a.png", "mine.json", "-"); *name; name++)
        assert_exit(run_brighten("a.png", "-o", "out", "--trace", *name), 2);
    assert_int_equal(read_solid_level("a.png"), 50);
    assert_false(file_exists("out"));
    for (int pass = 0; pass < 2; pass++)
        assert_exit(run_brighten("a.png", "-o", "out", "--overwrite", "--trace", "t.json"), 0);
    assert_exit(run_brighten("a.png", "-o", "out", "--overwrite", "--trace", "/dev/full"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(each_file_is_decoded_filtered_and_encoded_in_order),
        temporary_directory_test(a_trace_replaces_only_a_trace),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
