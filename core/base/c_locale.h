// Temporarily switches the calling thread to the C locale, for parsing and formatting numbers.
#pragma once

#include <locale.h>

// Returns the previous locale, to pass to weft_c_locale_leave.
static inline locale_t weft_c_locale_enter(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void weft_c_locale_leave(locale_t previous) {
    locale_t current = uselocale(previous);
    if (current != previous)
        freelocale(current);
}
