#include "metadata/exif_update.h"

#include "metadata/previews.h"

#include <sys/param.h>

// Zeroes a range of `exif`, and truncates `exif` if only padding follows the range.
static void erase_range(weft_bytes *exif, uint64_t offset, uint64_t size) {
    constexpr size_t HEADER_SIZE = 8;
    constexpr size_t MAX_PADDING = 4;
    if (offset < HEADER_SIZE || offset >= exif->size || !size)
        return;
    size = MIN(size, exif->size - offset);
    memset((uint8_t *)exif->data + offset, 0, size);
    if (offset + size + MAX_PADDING > exif->size)
        exif->size = offset;
}

// Returns a copy of `exif` without the pixels of the thumbnail, which the second IFD describes.
static weft_bytes erase_thumbnail(weft_arena *arena, weft_bytes exif) {
    constexpr int STRIP_OFFSETS = 0x111;
    constexpr int STRIP_BYTE_COUNTS = 0x117;
    constexpr int JPEG_OFFSET = 0x201;
    constexpr int JPEG_LENGTH = 0x202;
    weft_reader reader = weft_reader_from_bytes(exif);
    weft_ifd thumbnail = weft_ifd_get_next(weft_ifd_get_first(&reader));
    weft_bytes copy = weft_bytes_copy(arena, exif);
    erase_range(&copy, weft_ifd_get_uint(thumbnail, JPEG_OFFSET, 0),
                weft_ifd_get_uint(thumbnail, JPEG_LENGTH, 0));
    constexpr int MAX_STRIPS = 1024;
    uint64_t offset, erased_size = 0;
    for (int i = 0; i < MAX_STRIPS && erased_size < exif.size &&
                    (offset = weft_ifd_get_uint(thumbnail, STRIP_OFFSETS, i));
         i++) {
        uint64_t size = weft_ifd_get_uint(thumbnail, STRIP_BYTE_COUNTS, i);
        erase_range(&copy, offset, size);
        erased_size += MIN(size, exif.size);
    }
    return copy;
}

// Sets an integer tag if it is present.
static void replace_integer(weft_exif_block *block, weft_exif_tag tag, double value) {
    if (weft_exif_block_find(block, tag))
        weft_exif_block_set_numbers(block, tag, WEFT_IFD_SHORT, &value, 1);
}

static void update_pixel_description(const weft_update_context *context, weft_exif_block *block) {
    static const weft_exif_tag width_tags[] = {WEFT_EXIF_IMAGE_WIDTH, WEFT_EXIF_PIXEL_X_DIMENSION,
                                               WEFT_EXIF_RELATED_IMAGE_WIDTH};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(width_tags); i++)
        for (int axis = 0; axis < 2; axis++) // the height's tag follows the width's
            replace_integer(block, width_tags[i] + axis, context->map.output_size[axis]);
    replace_integer(block, WEFT_EXIF_ORIENTATION, 1);
    replace_integer(block, WEFT_EXIF_SAMPLES_PER_PIXEL, context->channel_count);
    replace_integer(
        block, WEFT_EXIF_PHOTOMETRIC_INTERPRETATION,
        weft_update_get_photometric(
            context, weft_exif_block_get_number(block, WEFT_EXIF_PHOTOMETRIC_INTERPRETATION)));
    double bits = context->bits_per_sample;
    if (weft_exif_block_find(block, WEFT_EXIF_BITS_PER_SAMPLE))
        weft_exif_block_set_numbers(block, WEFT_EXIF_BITS_PER_SAMPLE, WEFT_IFD_SHORT,
                                    (double[]){bits, bits, bits, bits}, context->channel_count);
}

// After a conversion, only the output's profile describes its colors.
static void update_color_description(const weft_update_context *context, weft_exif_block *block) {
    enum { SRGB = 1, UNCALIBRATED = 0xFFFF };
    static const weft_exif_tag superseded_tags[] = {WEFT_EXIF_TRANSFER_FUNCTION,
                                                    WEFT_EXIF_WHITE_POINT, WEFT_EXIF_GAMMA,
                                                    WEFT_EXIF_PRIMARY_CHROMATICITIES};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(superseded_tags); i++)
        weft_exif_block_remove(block, superseded_tags[i]);
    replace_integer(block, WEFT_EXIF_COLOR_SPACE, context->is_srgb ? SRGB : UNCALIBRATED);
    // DCF's "R98" declares sRGB, and its "R03" Adobe RGB.
    if (weft_exif_block_remove(block, WEFT_EXIF_INTEROP_INDEX) && context->is_srgb)
        weft_exif_block_set_bytes(block, WEFT_EXIF_INTEROP_INDEX, WEFT_IFD_ASCII,
                                  WEFT_LITERAL("R98\0"));
}

// Updates `x_tag` and the tag after it, which holds the value for the y axis.
static void update_resolution(const weft_update_context *context, weft_exif_block *block,
                              weft_exif_tag x_tag, const char *name,
                              bool (*transform)(const weft_position_map *, double[2])) {
    double values[] = {weft_exif_block_get_number(block, x_tag),
                       weft_exif_block_get_number(block, x_tag + 1)};
    if (!values[0] && !values[1])
        return;
    bool is_valid = transform(&context->map, values);
    for (int axis = 0; axis < 2; axis++) {
        if (is_valid && values[axis])
            weft_exif_block_set_numbers(block, x_tag + axis, WEFT_IFD_RATIONAL, &values[axis], 1);
        else
            weft_exif_block_remove(block, x_tag + axis);
    }
    if (!is_valid)
        weft_record_tag_loss(context->target, "the EXIF %s" WEFT_STALE_GEOMETRY, name);
}

static void update_subject(const weft_update_context *context, weft_exif_block *block,
                           weft_exif_tag tag, const char *name) {
    double values[4];
    size_t count = weft_exif_block_get_numbers(block, tag, values, WEFT_ARRAY_LENGTH(values));
    if (weft_position_map_transform_subject(&context->map, values, count))
        weft_exif_block_set_numbers(block, tag, WEFT_IFD_SHORT, values, count);
    else if (weft_exif_block_remove(block, tag))
        weft_record_tag_loss(context->target, "the EXIF tag %s" WEFT_STALE_GEOMETRY, name);
}

weft_exif_block weft_exif_update(const weft_update_context *context, weft_bytes exif) {
    exif = weft_erase_previews(context->arena, exif);
    weft_exif_block block = weft_exif_block_parse(context->arena, exif, context->target->losses);
    if (weft_exif_block_is_empty(&block))
        return (weft_exif_block){.arena = context->arena};
    block.background = erase_thumbnail(context->arena, exif);
    update_pixel_description(context, &block);
    if (context->is_color_converted)
        update_color_description(context, &block);
    if (context->map.kind != WEFT_GEOMETRY_IDENTITY) {
        update_resolution(context, &block, WEFT_EXIF_X_RESOLUTION, "resolution",
                          weft_position_map_transform_resolution);
        update_resolution(context, &block, WEFT_EXIF_FOCAL_PLANE_X_RESOLUTION,
                          "focal plane resolution", weft_position_map_transform_density);
        update_subject(context, &block, WEFT_EXIF_SUBJECT_AREA, "SubjectArea");
        update_subject(context, &block, WEFT_EXIF_SUBJECT_LOCATION, "SubjectLocation");
    }
    return block;
}
