// An unlinked temporary file that holds a decoded image, for bands that read it in another order
// than it is decoded in.
#pragma once

#include "runtime/image_view.h"

// Creates the file in TMPDIR, or else in /var/tmp. The caller closes `*fd` unless it is negative.
weft_status weft_spill_file_create(int *fd, weft_error *error);

// `rows` has the image's full width and no gaps.
weft_status weft_spill_file_write(int fd, const weft_plane_view *rows, weft_error *error);

// Fills `region`, which has no gaps, from an image whose rows have `image_row_size` bytes.
weft_status weft_spill_file_read(int fd, size_t image_row_size, const weft_plane_view *region,
                                 weft_error *error);
