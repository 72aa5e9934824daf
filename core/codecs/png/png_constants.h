// Constants of the PNG format that its reader and its writer share.
#pragma once

#include <stddef.h>

#define WEFT_PNG_XMP_KEYWORD "XML:com.adobe.xmp"
#define WEFT_PNG_RAW_KEYWORD "Raw profile type " // followed by a name such as "exif"

constexpr int WEFT_PNG_SIGNATURE_SIZE = 8;
constexpr size_t WEFT_PNG_MAX_KEYWORD_LENGTH = 79;
constexpr double WEFT_METERS_PER_INCH = 0.0254;
