#include "support/german_locale.h"

#include "support/files.h"
#include "support/program.h"

#include <locale.h>
#include <stdlib.h>

int enter_german_locale(void **state) {
    assert_int_equal(enter_temporary_directory(state), 0);
    // Few machines have it compiled, and this character set compiles the fastest.
    program_call compile = {
        .argv = STRING_LIST("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de")};
    assert_exit(program_run(compile), 0);
    setenv("LOCPATH", *state, 1);
    assert_non_null(setlocale(LC_ALL, "de"));
    // glibc's newlocale leaks when this is set.
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
    return 0;
}

int leave_german_locale(void **state) {
    setlocale(LC_ALL, "C");
    return leave_temporary_directory(state);
}
