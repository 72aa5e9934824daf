// Conversion of the text in metadata to UTF-8.
#pragma once

#include "base/bytes.h"

// Converts `bytes` from an encoding that iconv knows. Returns nullptr if they are invalid in it.
const char *weft_text_convert(weft_arena *arena, weft_bytes bytes, const char *encoding);

// Converts text of undeclared encoding: UTF-8 if it is valid as such, and otherwise Windows-1252.
// The text ends at the first NUL and loses its outer white space; nullptr if nothing remains.
const char *weft_text_decode(weft_arena *arena, weft_bytes bytes);
