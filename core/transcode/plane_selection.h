// Selects the form in which an image passes between a codec and the plan: a JPEG scan that kernels
// decode or encode, the codec's stored planes, or its RGB rows.
//
// Kernels are faster than libjpeg-turbo unless the image is so small that their launches dominate.
// Planes halve the bytes that cross the bus to a device with its own memory, and take the color
// conversion off the host. On a CPU they compete with libjpeg-turbo's SIMD conversions, and are
// used only where they are as fast.
#pragma once

#include "codecs/jpeg/jpeg_coding.h"
#include "transcode/decoder_source.h"

// Whether `layout` has several planes, which the kernels convert as the codec would.
bool weft_layout_matches_codec(const weft_image_layout *layout);

// Whether kernels should transform the blocks of a JPEG input, which may have no components.
bool weft_prefers_decode_kernels(const weft_jpeg_coding *coding, const weft_device *device);

// For an input that the codec decodes. A source without a decoder has no planes.
bool weft_prefers_source_planes(const weft_decoder_source *source, const weft_device *device);

// The forms that outputs may take besides interleaved rows. A zeroed value allows none.
typedef struct weft_output_forms {
    bool allows_planes;
    int64_t min_scan_pixel_count; // of a JPEG that kernels encode; 0 if they encode none
} weft_output_forms;

weft_output_forms weft_select_output_forms(const weft_transcode_job *job,
                                           const weft_device *device);
