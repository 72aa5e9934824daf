// What every test includes: cmocka, and a few helpers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <weft/weft.h>

// cmocka does not declare that a failed assertion never returns.
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true(pointer)
#endif

// Fails the test, with the message in `error`, unless `call` returns WEFT_OK.
#define assert_ok(call, error) testing_assert_ok((call), &(error), __FILE__, __LINE__)
void testing_assert_ok(weft_status status, const weft_error *error, const char *file, int line);

#define assert_contains(text, part) testing_assert_contains((text), (part), __FILE__, __LINE__)
void testing_assert_contains(const char *text, const char *part, const char *file, int line);

// The next number of a seeded sequence that is the same on every machine.
uint32_t next_random(uint64_t *state);

// The value of a decimal string; fails the test if `text` is anything else.
int parse_integer(const char *text);

// The pixel format of this name; fails the test if there is none.
weft_pixel_format parse_pixel_format(const char *name);
