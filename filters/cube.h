// Color look-up tables in the .cube format of Adobe and DaVinci Resolve.
#pragma once

#include "base/arena.h"

typedef struct weft_cube_table {
    int size;              // entries along each axis; 0 if the file has no such table
    float low[3], high[3]; // the values that the first and the last entries are for
    float *values;
    int count; // of `values`
} weft_cube_table;

typedef struct weft_cube {
    weft_cube_table curves; // applied first: all of red's entries, then green's, then blue's
    weft_cube_table grid;   // red, green, blue and a padding float for each entry, red fastest
} weft_cube;

// Reads `length` bytes, which a NUL follows. Messages give the line, but not the file.
weft_status weft_cube_parse(const char *text, size_t length, weft_arena *arena, weft_cube *cube,
                            weft_error *error);
