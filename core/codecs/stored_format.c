#include "codecs/stored_format.h"

#include "codecs/sample_depth.h"
#include "color/profile.h"
#include "metadata/color_chunks.h"

weft_stored_format weft_select_stored_format(weft_arena *arena, const weft_encode_options *options,
                                             const weft_image_info *source,
                                             weft_pixel_format input_format) {
    int channel_count = (int)input_format.order, depth = weft_get_sample_depth(input_format.sample);
    if (weft_has_extra_band(source, channel_count) &&
        !weft_get_output_capabilities(options)->has_extra_band)
        channel_count--;
    depth = weft_min(depth, weft_limit_output_depth(options, depth));
    weft_stored_format stored = {
        .format = weft_make_canonical_format(channel_count, weft_get_sample_of_depth(depth))};

    bool needs_srgb = options->metadata == WEFT_METADATA_NONE;
    if (!source || !source->metadata || !(needs_srgb || (source->is_linear && depth == 8)))
        return stored;
    weft_bytes profile = weft_metadata_resolve_profile(arena, source->metadata);
    stored.input_profile =
        weft_profile_adapt(arena, profile, weft_get_color_channel_count(input_format));
    if (needs_srgb && !weft_profile_is_srgb(stored.input_profile))
        stored.conversion = WEFT_CONVERSION_TO_SRGB;
    else if (weft_profile_is_linear(profile)) // the pipeline may have changed the profile
        stored.conversion = WEFT_CONVERSION_SRGB_CURVE;
    return stored;
}

void weft_record_pixel_losses(weft_loss_list *losses, const weft_encode_options *options,
                              const weft_image_info *source, weft_pixel_format input_format,
                              const weft_stored_format *stored) {
    if (!source || !weft_pixel_size(source->format))
        return;
    const weft_codec_capabilities *capabilities = weft_get_output_capabilities(options);
    int source_depth = weft_get_sample_depth(source->format.sample),
        depth = weft_get_sample_depth(stored->format.sample);
    if (depth < source_depth)
        weft_loss_list_add(losses, WEFT_LOSS_DEPTH,
                           "the precision of %s samples, reduced to %d bits",
                           source_depth == 32 ? "float" : "16-bit", depth);
    else if (stored->conversion == WEFT_CONVERSION_SRGB_CURVE)
        weft_loss_list_add(losses, WEFT_LOSS_DEPTH,
                           "highlight levels of linear samples, stored with the sRGB curve");
    if (source->is_lossless && capabilities->has_lossy_mode && options->lossless != WEFT_SWITCH_ON)
        weft_loss_list_add(losses, WEFT_LOSS_QUALITY,
                           "the exact sample values of a lossless file, compressed as lossy %s",
                           weft_codec_get(options->format)->display_name);
    if (stored->format.order != input_format.order)
        weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "band %d, which is neither color nor alpha",
                           (int)source->format.order);
    if (weft_has_alpha((int)source->format.order) && !source->has_extra_band &&
        !source->is_alpha_consumed && !capabilities->has_alpha)
        weft_loss_list_add(losses, WEFT_LOSS_ALPHA, "the alpha channel");
}
