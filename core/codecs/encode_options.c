// The ranges and defaults of encoder options.
#include "codecs/codecs.h"

static constexpr weft_file_format DEFAULT_FORMAT =
    WEFT_FILE_PNG; // for pixels that came from no file
static constexpr int DEFAULT_EFFORT = 4;
static constexpr int MIN_OPTIMIZING_EFFORT = 5;
static constexpr int MIN_FULL_CHROMA_QUALITY = 90;
static constexpr int MAX_QUALITY = 100;

static weft_status check_range(const char *name, int value, int max, weft_error *error) {
    if (value < 0 || value > max)
        return weft_fail(error, WEFT_ERROR_USAGE, "%s is %d; it must be 1 to %d", name, value, max);
    return WEFT_OK;
}

static bool has_16_bit_samples(const weft_codec *codec) {
    return codec->capabilities.max_depth >= 16;
}

static bool has_float_samples(const weft_codec *codec) {
    return codec->capabilities.max_depth >= 32;
}

static bool has_lossless_mode(const weft_codec *codec) {
    return codec->capabilities.has_lossless_mode;
}

static weft_status check_capabilities(const weft_encode_options *options, weft_error *error) {
    const weft_codec *codec = weft_codec_get(options->format);
    const char *name = weft_file_format_name(options->format);
    if (!codec)
        return weft_fail(error, WEFT_ERROR_USAGE, "format is %d, which is not a weft_file_format",
                         (int)options->format);
    if (options->depth > codec->capabilities.max_depth) {
        weft_codec_list formats = weft_codec_format_list(
            WEFT_CODEC_LIST_NAMES, options->depth == 16 ? has_16_bit_samples : has_float_samples);
        return weft_fail(error, WEFT_ERROR_USAGE, "%s cannot hold a depth of %d; use %s", name,
                         options->depth, formats.text);
    }
    if (options->lossless == WEFT_SWITCH_ON && !has_lossless_mode(codec))
        return weft_fail(error, WEFT_ERROR_USAGE, "%s cannot be lossless; use %s", name,
                         weft_codec_format_list(WEFT_CODEC_LIST_NAMES, has_lossless_mode).text);
    return WEFT_OK;
}

weft_status weft_encode_options_check(const weft_encode_options *options, weft_error *error) {
    if (!options)
        return WEFT_OK;
    WEFT_TRY(check_range("quality", options->quality, MAX_QUALITY, error));
    WEFT_TRY(check_range("effort", options->effort, WEFT_MAX_EFFORT, error));
    WEFT_TRY(check_range("metadata", (int)options->metadata, WEFT_METADATA_NONE, error));
    WEFT_TRY(check_range("subsampling", (int)options->subsampling, WEFT_SUBSAMPLING_420, error));
    int depth = options->depth;
    if (depth != 0 && depth != 8 && depth != 16 && depth != 32)
        return weft_fail(error, WEFT_ERROR_USAGE, "depth is %d; it must be 8, 16 or 32", depth);
    for (int i = 0; options->has_background && i < 3; i++)
        if (!(options->background[i] >= 0 && options->background[i] <= 1))
            return weft_fail(error, WEFT_ERROR_USAGE, "background[%d] is %g; it must be 0 to 1", i,
                             options->background[i]);
    return options->format ? check_capabilities(options, error) : WEFT_OK;
}

static void resolve_switch(weft_switch *value, bool is_on_by_default) {
    if (*value == WEFT_SWITCH_DEFAULT)
        *value = is_on_by_default ? WEFT_SWITCH_ON : WEFT_SWITCH_OFF;
}

weft_encode_options weft_encode_options_resolve(const weft_encode_options *explicit_options,
                                                const weft_image_info *source) {
    weft_encode_options options = explicit_options ? *explicit_options : (weft_encode_options){};
    if (!options.format)
        options.format = source && source->file_format ? source->file_format : DEFAULT_FORMAT;
    const weft_codec *codec = weft_codec_get(options.format);
    if (source && source->file_format == options.format && codec->inherit_options)
        codec->inherit_options(&options, source);
    // A replacement must not be coarser than its source, whose quality is in general unknown.
    if (!options.quality)
        options.quality = source && source->is_replaced ? MAX_QUALITY : WEFT_DEFAULT_QUALITY;
    if (!options.effort)
        options.effort = DEFAULT_EFFORT;
    if (!options.metadata)
        options.metadata = WEFT_METADATA_SAFE;
    if (!options.subsampling)
        options.subsampling =
            options.quality < MIN_FULL_CHROMA_QUALITY ? WEFT_SUBSAMPLING_420 : WEFT_SUBSAMPLING_444;
    if (!has_lossless_mode(codec))
        options.lossless = WEFT_SWITCH_OFF;
    resolve_switch(&options.lossless, false);
    resolve_switch(&options.progressive, false);
    resolve_switch(&options.optimize, options.effort >= MIN_OPTIMIZING_EFFORT);
    for (int i = 0; !options.has_background && i < 3; i++)
        options.background[i] = 1;
    return options;
}

void weft_encode_options_override(weft_encode_options *options,
                                  const weft_encode_options *overrides) {
#define OVERRIDE(field) (options->field = overrides->field ? overrides->field : options->field)
    OVERRIDE(format);
    OVERRIDE(quality);
    OVERRIDE(depth);
    OVERRIDE(effort);
    OVERRIDE(metadata);
    OVERRIDE(subsampling);
    OVERRIDE(progressive);
    OVERRIDE(optimize);
    OVERRIDE(lossless);
    OVERRIDE(has_background);
    OVERRIDE(allow_loss);
#undef OVERRIDE
    if (overrides->has_background)
        memcpy(options->background, overrides->background, sizeof options->background);
}
