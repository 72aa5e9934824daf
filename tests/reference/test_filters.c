// Checks every registered filter against its reference: test_filters [PART PARTS | FILTER].
#include "../../filters/registry.h"
#include "reference/harness.h"

#include <stdlib.h>
#include <string.h>

// Test cases take the pixel formats in rotation, in the order of the references' tables.
static int count_earlier_test_cases(const filter_reference *target) {
    int count = 0;
    for (const filter_reference *const *table = reference_tables; *table; table++)
        for (const filter_reference *entry = *table; entry->filter; entry++) {
            if (entry == target)
                return count;
            for (const test_case *t = entry->test_cases; t->chain; t++)
                count++;
        }
    return count;
}

static void matches_its_reference(void **state) {
    const weft_filter *filter = *state;
    const filter_reference *entry = reference_find(filter->name);
    if (!entry) {
        fail_msg("%s has no reference", filter->name);
        return;
    }
    int variant = count_earlier_test_cases(entry);
    for (const test_case *t = entry->test_cases; t->chain; t++)
        harness_check(&(harness_case){t->chain, t->tolerance, variant++,
                                      .fused_only = t != entry->test_cases, .format = t->format});
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[256];
    size_t count = 0;
    for (int i = 0; weft_filters[i]; i++) {
        const char *name = weft_filters[i]->name;
        if (argc == 1 || (argc == 2 ? strcmp(argv[1], name) == 0
                                    : i % parse_integer(argv[2]) == parse_integer(argv[1])))
            tests[count++] = (struct CMUnitTest){name, matches_its_reference,
                                                 .initial_state = (void *)weft_filters[i]};
    }
    return count == 0 ||
           _cmocka_run_group_tests("filters", tests, count, harness_start, harness_stop);
}
