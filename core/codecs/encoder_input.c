// Selects the pixel format that an encoder receives.
#include "codecs/encoder_state.h"
#include "codecs/sample_depth.h"
#include "codecs/stored_format.h"
#include "color/profile.h"

// Whether the file is tagged as linear, by the input or by a filter that replaced the profile.
static bool has_linear_profile(const weft_encode_options *options, const weft_image_info *source) {
    if (!source || options->metadata == WEFT_METADATA_NONE)
        return false;
    return source->is_linear || (!source->geometry.preserves_values && source->metadata &&
                                 weft_profile_is_linear(source->metadata->profile));
}

weft_encoder_input weft_select_encoder_input(const weft_encode_options *explicit_options,
                                             const weft_image_info *source, int channel_count,
                                             weft_sample sample) {
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    const weft_codec_capabilities *capabilities = weft_get_output_capabilities(&options);
    const float *background = options.background;
    weft_encoder_input input = {.file_format = options.format};
    memcpy(input.background, background, sizeof input.background);

    input.flatten = weft_has_alpha(channel_count) && !capabilities->has_alpha &&
                    !weft_has_extra_band(source, channel_count);
    bool is_background_gray = background[0] == background[1] && background[0] == background[2];
    if (channel_count < 3 && (!capabilities->has_gray || (input.flatten && !is_background_gray)))
        channel_count += 2;
    channel_count -= input.flatten;

    // Eight bits are too few for linear samples, so a format that can gives them sixteen.
    int image_depth = weft_get_sample_depth(sample);
    int depth = weft_limit_output_depth(&options, image_depth);
    if (depth < weft_limit_output_depth(&options, 16) && has_linear_profile(&options, source))
        depth = 16;
    input.format = weft_make_canonical_format(channel_count, weft_get_sample_of_depth(depth));

    // An encoder that converts color takes the samples unrounded.
    if (image_depth > depth) {
        weft_arena arena = {};
        if (weft_select_stored_format(&arena, &options, source, input.format).conversion)
            input.format.sample = weft_get_sample_of_depth(image_depth);
        weft_arena_free(&arena);
    }
    return input;
}
