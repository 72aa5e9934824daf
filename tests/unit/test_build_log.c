#include "runtime/build_log.h"
#include "support/testing.h"

#include <stdlib.h>

static void lines_follow_the_directives(void **) {
    char *log = weft_build_log_map_locations(
        "<kernel>:1:2: a\n<kernel>:4:9: b\n<kernel>:6:1: c\nother.cl:6:1: d",
        "one\n#line 10 \"my \\\"a\\\".h\"\nten\neleven\n#line 3 \"b.cl\"\nthree\n");
    assert_string_equal(log, "<kernel>:1:2: a\nmy \"a\".h:11:9: b\nb.cl:3:1: c\nother.cl:6:1: d");
    free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_follow_the_directives)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
