// A JPEG that is only shrunk is decoded at a reduced scale, as long as the result stays within
// 44 dB PSNR of the exact one. The planes are decoded whole, since that is known only at the end.
#pragma once

#include "jpeg/reduction.h"
#include "transcode/jpeg_source.h"

typedef struct weft_reduced_source {
    weft_jpeg_reduction reduction;
    weft_image_layout layout; // these two are as in weft_source
    weft_reduced_plane planes[WEFT_MAX_PLANES];
    double max_error;     // as weft_scan_decoder_get_error estimates it
    weft_image_view view; // its memory is set once it is decoded
    size_t size;          // of all planes, in bytes
} weft_reduced_source;

// Describes the planes of the scale to try in this `attempt`, from 0 on.
// Returns false, and changes nothing, if there is no such scale.
bool weft_reduced_source_propose(weft_reduced_source *reduced, const weft_jpeg_source *source,
                                 int attempt, const weft_request *request);

size_t weft_reduced_source_get_memory(const weft_reduced_source *reduced,
                                      const weft_jpeg_source *source);

// Sets `*excess` to the estimated error over the allowed one. Above 1, the planes must not be used,
// and the file can be read again. It may be infinite.
weft_status weft_reduced_source_decode(weft_reduced_source *reduced, weft_jpeg_source *source,
                                       double *excess, weft_error *error);
