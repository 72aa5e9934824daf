// A locale that writes one half as 0,5.
#pragma once

// A cmocka setup and teardown: the test runs under de_DE, in a temporary directory.
int enter_german_locale(void **state);
int leave_german_locale(void **state);
#define german_locale_test(function)                                                               \
    cmocka_unit_test_setup_teardown(function, enter_german_locale, leave_german_locale)
