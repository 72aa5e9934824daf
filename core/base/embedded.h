// Files compiled into the library, so that it needs no data files at run time.
#pragma once

#include "base/common.h"

typedef struct weft_embedded_file {
    const char *name; // the path relative to its directory, such as "cpu/rings.cl"
    const char *text;
    size_t size; // without the NUL that follows
} weft_embedded_file;

// The directories kernels/ and pipelines/, sorted by name. A nullptr name ends each table.
extern const weft_embedded_file weft_embedded_kernels[];
extern const weft_embedded_file weft_embedded_pipelines[];

// Returns the text of the file `name`, or nullptr.
const char *weft_embedded_get_text(const weft_embedded_file *table, const char *name);

// Returns the bytes of the file `name`. Their `data` is nullptr if there is no such file.
weft_bytes weft_embedded_get_bytes(const weft_embedded_file *table, const char *name);
