// Reading public options structs and environment variables.
#pragma once

#include <stdlib.h>
#include <string.h>

// Copies a public options struct, which starts with its size, into `copy`. Fields that the caller's
// version lacks are zero, as are all if `source` is nullptr. A size of 0 means the current size.
static inline void weft_options_read(void *copy, size_t size, const void *source) {
    memset(copy, 0, size);
    if (!source)
        return;
    size_t source_size = *(const size_t *)source;
    memcpy(copy, source, source_size > 0 && source_size < size ? source_size : size);
}

// Returns an environment variable, or nullptr if it is unset or empty.
static inline const char *weft_getenv_nonempty(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : nullptr;
}
