// The metadata policies: weft_metadata_select.
#include "base/pixel_format.h"
#include "color/profile.h"
#include "metadata/color_chunks.h"
#include "metadata/exif.h"
#include "metadata/exif_update.h"
#include "metadata/iptc.h"
#include "metadata/previews.h"
#include "metadata/text.h"
#include "metadata/text_chunks.h"
#include "metadata/xmp.h"
#include "metadata/xmp_update.h"

static void select_color(weft_arena *arena, const weft_metadata *source,
                         const weft_metadata_target *target, weft_metadata *output) {
    weft_metadata_policy policy = target->options->metadata;
    bool has_chunks = target->capabilities->has_color_chunks && policy != WEFT_METADATA_NONE;
    weft_bytes profile =
        has_chunks ? source->profile : weft_metadata_resolve_profile(arena, source);
    output->profile =
        weft_profile_adapt(arena, profile, target->shape->format.order < WEFT_ORDER_RGB ? 1 : 3);
    if (!has_chunks)
        return;
    // A profile overrides every chunk but cICP. The others are then fallbacks for that profile.
    if (!profile.size ||
        (policy == WEFT_METADATA_ALL && weft_bytes_equal(output->profile, profile)))
        memcpy(output->color_chunks, source->color_chunks, sizeof output->color_chunks);
    else
        output->color_chunks[WEFT_CICP] = source->color_chunks[WEFT_CICP];
}

static weft_resolution select_resolution(weft_resolution resolution,
                                         const weft_metadata_target *target) {
    weft_position_map map = weft_position_map_create(target);
    double values[] = {resolution.x, resolution.y};
    if (weft_position_map_transform_resolution(&map, values))
        return (weft_resolution){values[0], values[1], resolution.is_aspect_ratio_only};
    weft_record_tag_loss(target, "the resolution of %.0f by %.0f" WEFT_STALE_GEOMETRY, resolution.x,
                         resolution.y);
    return (weft_resolution){};
}

// Returns the description in `profile`, or nullptr.
static const char *get_profile_name(weft_arena *arena, weft_bytes profile) {
    char name[256] = "";
    cmsHPROFILE handle = profile.size ? weft_profile_open(profile) : nullptr;
    if (handle)
        cmsGetProfileInfoASCII(handle, cmsInfoDescription, "en", "US", name, sizeof name);
    weft_profile_close(handle);
    for (char *character = name; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = '?';
    return weft_text_decode(arena, weft_bytes_from_string(name));
}

static weft_update_context create_update_context(weft_arena *arena, const weft_metadata *source,
                                                 const weft_metadata_target *target,
                                                 const weft_metadata *output) {
    weft_bytes profile = weft_metadata_resolve_profile(arena, output);
    const char *profile_name = get_profile_name(arena, profile);
    weft_pixel_format format = target->shape->format;
    return (weft_update_context){
        .arena = arena,
        .target = target,
        .map = weft_position_map_create(target),
        .profile_name = profile_name,
        .is_srgb = !profile.size || (profile_name && strncmp(profile_name, "sRGB", 4) == 0),
        .is_color_converted = source->is_color_converted,
        .channel_count = (int)format.order,
        .bits_per_sample = 8 * weft_sample_describe(format.sample)->size,
    };
}

static void record_unknown_chunk_loss(const weft_metadata_target *target,
                                      const weft_unknown_chunk *chunk) {
    const char *reason = "which only the input's format can store";
    uint8_t name[4];
    weft_store_uint(name, sizeof name, true, chunk->kind);
    if (chunk->kind <= UINT8_MAX)
        weft_record_tag_loss(target, "an APP%d segment, %s", name[3] & 0xF, reason);
    else if (!name[0])
        weft_record_tag_loss(target, "the TIFF tag %u, %s", chunk->kind & 0xFFFF, reason);
    else
        weft_record_tag_loss(target, "a '%.4s' chunk, %s", (const char *)name, reason);
}

// Selects what the `all` policy keeps besides EXIF and XMP.
static void select_chunks(const weft_update_context *context, const weft_metadata *source,
                          weft_metadata *output) {
    const weft_metadata_target *target = context->target;
    weft_arena *arena = context->arena;
    if (target->capabilities->has_iptc)
        output->iptc = weft_iptc_update(arena, source->iptc, context->map.output_size,
                                        context->map.kind != WEFT_GEOMETRY_IDENTITY);
    else if (source->iptc.size)
        weft_record_tag_loss(target, "IPTC datasets, which the output's format cannot store");
    weft_text_chunks_update(context, source->text_chunks, output);
    for (const weft_unknown_chunk *chunk = source->unknown_chunks; chunk; chunk = chunk->next) {
        if (target->options->format == target->source_format)
            weft_metadata_add_unknown_chunk(output, arena, chunk->kind,
                                            weft_erase_previews(arena, chunk->contents));
        else
            record_unknown_chunk_loss(target, chunk);
    }
}

static weft_attribution collect_attribution(weft_arena *arena, const weft_metadata *source,
                                            weft_attribution in_xmp) {
    weft_exif_block exif = weft_exif_block_parse(arena, source->exif, nullptr);
    weft_attribution result = weft_attribution_merge(weft_exif_get_attribution(&exif), in_xmp);
    result = weft_attribution_merge(result, weft_iptc_get_attribution(arena, source->iptc));
    return weft_attribution_merge(result, weft_text_chunks_get_attribution(source->text_chunks));
}

// Selects everything but the color, under `safe` or `all`. Temporary data goes into `scratch`.
static void select_tags(weft_arena *arena, weft_arena *scratch, const weft_metadata *source,
                        const weft_metadata_target *target, weft_xmp_tree *xmp,
                        weft_metadata *output) {
    const weft_metadata_capabilities *capabilities = target->capabilities;
    weft_attribution in_xmp = weft_xmp_get_attribution(xmp);
    weft_exif_block exif = {.arena = arena};
    output->resolution = select_resolution(source->resolution, target);
    if (target->options->metadata == WEFT_METADATA_ALL) {
        weft_update_context context = create_update_context(arena, source, target, output);
        exif = weft_exif_update(&context, source->exif);
        weft_xmp_update(&context, xmp);
        output->xmp = weft_xmp_tree_serialize(xmp, arena);
        select_chunks(&context, source, output);
    } else {
        output->xmp = weft_xmp_create_attribution(arena, in_xmp);
        if (capabilities->has_text_chunks)
            weft_text_chunks_copy_attribution(arena, source->text_chunks, output);
    }

    // Another format may have lost the IPTC datasets or text chunks that held the attribution.
    bool is_new_block = weft_exif_block_is_empty(&exif);
    if (is_new_block || target->options->format != target->source_format)
        weft_exif_add_attribution(&exif, collect_attribution(scratch, source, in_xmp));
    if (output->resolution.x &&
        (!capabilities->has_resolution || (is_new_block && !weft_exif_block_is_empty(&exif))))
        weft_exif_set_resolution(&exif, output->resolution);
    if (capabilities->max_exif_size)
        weft_exif_truncate_attribution(&exif, capabilities->max_exif_size, target->losses);
    output->exif = weft_exif_block_serialize(&exif, capabilities->max_exif_size, target->losses);
}

weft_metadata weft_metadata_select(weft_arena *arena, const weft_metadata *source,
                                   const weft_metadata_target *target) {
    weft_metadata output = {};
    if (!source)
        return output;
    weft_metadata_policy policy = target->options->metadata;
    select_color(arena, source, target, &output);

    weft_arena scratch = {};
    weft_xmp_tree xmp;
    weft_xmp_tree_parse(&xmp, &scratch, source,
                        policy == WEFT_METADATA_ALL ? target->losses : nullptr);
    weft_xmp_remove_embedded_images(&xmp, target->losses);
    if (policy != WEFT_METADATA_NONE)
        select_tags(arena, &scratch, source, target, &xmp, &output);
    arena->failed |= scratch.failed;
    weft_arena_free(&scratch);
    return output;
}
