#include "codecs/jpeg/jpeg_parameters.h"
#include "metadata/exif.h"

const weft_codec weft_jpeg_codec = {
    .display_name = "JPEG",
    .extensions = (const char *const[]){"jpg", "jpeg", "jpe", "jfif", nullptr},
    .signatures = (const weft_signature[]){WEFT_SIGNATURE("\xFF\xD8\xFF"), {}},
    .capabilities = {.max_dimension = JPEG_MAX_DIMENSION,
                     .max_depth = 8,
                     .has_gray = true,
                     .has_lossy_mode = true,
                     .metadata =
                         {
                             .media_type = "image/jpeg",
                             .max_exif_size = WEFT_MAX_JPEG_EXIF,
                             .has_resolution = true,
                             .has_iptc = true,
                             .has_comments = true,
                         }},
    .options = WEFT_CODEC_OPTION_QUALITY | WEFT_CODEC_OPTION_SUBSAMPLING |
               WEFT_CODEC_OPTION_PROGRESSIVE | WEFT_CODEC_OPTION_OPTIMIZE |
               WEFT_CODEC_OPTION_BACKGROUND,
    .inherit_options = weft_jpeg_inherit_options,
    .decoding = &weft_jpeg_decoding,
    .encoding = &weft_jpeg_encoding,
};
