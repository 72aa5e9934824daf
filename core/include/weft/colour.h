// Parsing of color strings.
#pragma once

#include <weft/status.h>

// Reads "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a basic CSS name such as "white" or
// "transparent", giving red, green, blue and alpha from 0 to 1.
WEFT_API weft_status weft_colour_parse(const char *text, double rgba[4], weft_error *error);
