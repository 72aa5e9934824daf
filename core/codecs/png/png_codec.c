#include "codecs/codecs.h"

const weft_codec weft_png_codec = {
    .display_name = "PNG",
    .extensions = (const char *const[]){"png", nullptr},
    // Either half of the signature matches, so that a file corrupted in transfer fails as damaged.
    .signatures = (const weft_signature[]){WEFT_SIGNATURE("\x89PNG"),
                                           WEFT_SIGNATURE("????\r\n\x1A\n????IHDR"),
                                           {}},
    .capabilities = {.max_dimension = WEFT_MAX_DIMENSION,
                     .max_depth = 16,
                     .has_gray = true,
                     .has_alpha = true,
                     .has_lossless_mode = true,
                     .metadata =
                         {
                             .media_type = "image/png",
                             .has_color_chunks = true,
                             .has_resolution = true,
                             .has_iptc = true,
                             .has_text_chunks = true,
                             .has_comments = true,
                         }},
    .options = WEFT_CODEC_OPTION_DEPTH,
    .decoding = &weft_png_decoding,
    .encoding = &weft_png_encoding,
};
