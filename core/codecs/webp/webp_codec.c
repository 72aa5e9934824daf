#include "codecs/codecs.h"

#include <webp/encode.h>

static void inherit_options(weft_encode_options *options, const weft_image_info *source) {
    // An explicit quality requests lossy compression.
    if (!options->lossless && source->is_lossless && !options->quality)
        options->lossless = WEFT_SWITCH_ON;
}

const weft_codec weft_webp_codec = {
    .display_name = "WebP",
    .extensions = (const char *const[]){"webp", nullptr},
    .signatures = (const weft_signature[]){WEFT_SIGNATURE("RIFF????WEBP"), {}},
    .capabilities = {.max_dimension = WEBP_MAX_DIMENSION,
                     .max_depth = 8,
                     .has_alpha = true,
                     .has_lossless_mode = true,
                     .has_lossy_mode = true,
                     .metadata = {.media_type = "image/webp"}},
    .options = WEFT_CODEC_OPTION_QUALITY | WEFT_CODEC_OPTION_LOSSLESS,
    .inherit_options = inherit_options,
    .decoding = &weft_webp_decoding,
    .encoding = &weft_webp_encoding,
};
