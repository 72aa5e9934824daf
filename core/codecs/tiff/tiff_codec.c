#include "codecs/codecs.h"

const weft_codec weft_tiff_codec = {
    .display_name = "TIFF",
    .extensions = (const char *const[]){"tif", "tiff", nullptr},
    .signatures = (const weft_signature[]){WEFT_SIGNATURE("II*\0"),
                                           WEFT_SIGNATURE("MM\0*"),
                                           WEFT_SIGNATURE("II+\0"),
                                           WEFT_SIGNATURE("MM\0+"),
                                           {}},
    .capabilities = {.metadata = {.media_type = "image/tiff",
                                  .has_resolution = true,
                                  .has_iptc = true},
                     .max_dimension = WEFT_MAX_DIMENSION,
                     .max_depth = 32,
                     .has_gray = true,
                     .has_alpha = true,
                     .has_extra_band = true,
                     .has_lossless_mode = true,
                     .has_pages = true,
                     .needs_seekable_output = true}, // the header is completed last
    .options = WEFT_CODEC_OPTION_DEPTH,
    .decoding = &weft_tiff_decoding,
    .encoding = &weft_tiff_encoding,
};
