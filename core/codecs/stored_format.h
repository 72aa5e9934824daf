// The pixel format and color encoding that an output file stores. Throughout, `options` has no
// defaults left, and `source` may be nullptr.
#pragma once

#include "codecs/codec.h"
#include "codecs/decoder.h"
#include "codecs/row_converter.h"

typedef struct weft_stored_format {
    weft_pixel_format format;
    weft_color_conversion conversion;
    weft_bytes input_profile; // describes the encoder's input; set if there is a conversion
} weft_stored_format;

// What the file stores of an encoder input in the plain format `input_format`.
weft_stored_format weft_select_stored_format(weft_arena *arena, const weft_encode_options *options,
                                             const weft_image_info *source,
                                             weft_pixel_format input_format);

// Records what a file that stores `stored` drops or degrades of the pixels of `source`.
void weft_record_pixel_losses(weft_loss_list *losses, const weft_encode_options *options,
                              const weft_image_info *source, weft_pixel_format input_format,
                              const weft_stored_format *stored);
