// A conversion between two RGB profiles, as tables that a device can apply.
#pragma once

#include "base/bytes.h"

enum { WEFT_CURVE_SIZE = 4096, WEFT_GRID_SIZE = 33 };

// Profiles made of curves and primaries fill in the first three, and any others `grid`.
typedef struct weft_profile_tables {
    float *to_linear;   // a curve over 0..1 for each of red, green and blue
    float matrix[12];   // 3 rows, each ending in a 0
    float *from_linear; // likewise, but indexed by the linear value's square root
    float *grid;        // red, green, blue and an unused float for each entry, red fastest
} weft_profile_tables;

// `intent` is as ICC numbers them. False if there is no such conversion, or the arena has failed.
bool weft_profile_build_tables(weft_arena *arena, weft_bytes source, weft_bytes destination,
                               int intent, weft_profile_tables *tables);
