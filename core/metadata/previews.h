// Preview images inside uninterpreted metadata, such as maker notes.
#pragma once

#include "base/bytes.h"

// Returns a copy of `bytes` in which each JPEG image is overwritten with zeros.
weft_bytes weft_erase_previews(weft_arena *arena, weft_bytes bytes);
