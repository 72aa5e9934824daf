// Reads deflate strips and tiles. libtiff stops at the last pixel, before the stream's checksum,
// and so accepts corrupt data.
#pragma once

#include "codecs/tiff/tiff_file.h"

typedef struct weft_tiff_inflater weft_tiff_inflater;

// Bytes that an inflater occupies.
size_t weft_tiff_inflater_get_size(void);

// Returns nullptr if memory runs out. The functions below store the cause of a failure in `file`.
weft_tiff_inflater *weft_tiff_inflater_create(weft_arena *arena, weft_tiff_file *file);

void weft_tiff_inflater_start(weft_tiff_inflater *inflater, uint32_t segment_index);

// Inflates the next rows, reverses the predictor, and yields samples in the host's byte order.
bool weft_tiff_inflater_read(weft_tiff_inflater *inflater, uint8_t *rows, size_t row_size,
                             int row_count);

// Skips the rest of the segment, and verifies its checksum.
bool weft_tiff_inflater_finish(weft_tiff_inflater *inflater);
