#include "codecs/tiff/tiff_metadata.h"
#include "codecs/tiff/tiff_update.h"
#include "metadata/position_map.h"

#include <math.h>

static void add_exif_tags(weft_tiff_tags *tags, weft_bytes exif, weft_loss_list *losses) {
    weft_reader reader = weft_reader_from_bytes(exif);
    weft_ifd ifd = weft_ifd_get_first(&reader);
    weft_tiff_tag_loader loader = {.losses = losses};
    weft_ifd_entry entry;
    for (int i = 0; weft_ifd_get_entry(ifd, i, &entry); i++) {
        weft_tiff_tag_role role = weft_tiff_get_tag_role(entry.tag);
        if (role == WEFT_ROLE_DESCRIPTIVE || role == WEFT_ROLE_RESOLUTION ||
            role == WEFT_ROLE_COLORIMETRY)
            weft_tiff_load_tag(&loader, tags, ifd, &entry);
        else if (role != WEFT_ROLE_ENCODING) // in a TIFF, it could change how the file is read
            weft_loss_list_add(losses, WEFT_LOSS_METADATA, "EXIF tag %d", entry.tag);
    }
}

// EXIF's own resolution tags stay if they agree, since they have the original unit.
static void set_resolution(weft_tiff_tags *tags, weft_resolution resolution) {
    double unit = weft_tiff_get_number(weft_tiff_find_tag(tags, TIFFTAG_RESOLUTIONUNIT), 0);
    double scale = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
    double x = scale * weft_tiff_get_number(weft_tiff_find_tag(tags, TIFFTAG_XRESOLUTION), 0);
    double y = scale * weft_tiff_get_number(weft_tiff_find_tag(tags, TIFFTAG_YRESOLUTION), 0);
    if (!resolution.x || (fabs(x / resolution.x - 1) < 1e-6 && fabs(y / resolution.y - 1) < 1e-6 &&
                          (unit == RESUNIT_NONE) == resolution.is_aspect_ratio_only))
        return;
    weft_tiff_set_number(tags, TIFFTAG_XRESOLUTION, TIFF_RATIONAL, resolution.x);
    weft_tiff_set_number(tags, TIFFTAG_YRESOLUTION, TIFF_RATIONAL, resolution.y);
    weft_tiff_set_number(tags, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT,
                         resolution.is_aspect_ratio_only ? RESUNIT_NONE : RESUNIT_INCH);
}

static void set_block(weft_tiff_tags *tags, int id, int type, weft_bytes block) {
    if (block.size)
        weft_tiff_set_tag(tags, id, type, block);
}

// The mapping from the source as it is stored, before its orientation is applied, to the output.
static weft_geometry get_stored_geometry(const weft_encoder *encoder) {
    const weft_image_info *source = &encoder->source;
    weft_position_map map = weft_position_map_create(
        &(weft_metadata_target){.shape = &encoder->shape,
                                .source_size = {source->width, source->height},
                                .source_orientation = source->orientation,
                                .geometry = source->geometry});
    return (weft_geometry){.kind = map.kind, .matrix = map.matrix};
}

// The policy `safe` keeps the resolution, of which ImageJ's description names the unit.
static weft_tiff_tags select_source_tags(weft_encoder *encoder) {
    weft_tiff_tags tags = {.arena = &encoder->arena};
    weft_metadata_policy policy = encoder->options.metadata;
    const weft_image_info *source = &encoder->source;
    if (source->file_format != WEFT_FILE_TIFF || !source->metadata || policy == WEFT_METADATA_NONE)
        return tags;
    for (const weft_unknown_chunk *chunk = source->metadata->unknown_chunks; chunk;
         chunk = chunk->next) {
        int id = (uint16_t)chunk->kind;
        if (policy == WEFT_METADATA_ALL || id == TIFFTAG_IMAGEDESCRIPTION ||
            weft_tiff_get_tag_role(id) == WEFT_ROLE_RESOLUTION)
            weft_tiff_set_tag(&tags, id, (int)(chunk->kind >> WEFT_TIFF_CHUNK_TYPE_SHIFT),
                              chunk->contents);
    }
    if (policy != WEFT_METADATA_ALL &&
        weft_tiff_classify_description(&tags) != WEFT_DESCRIPTION_IMAGEJ)
        tags.first = nullptr;
    return tags;
}

static void add_source_tags(weft_tiff_tags *tags, weft_encoder *encoder) {
    const weft_image_info *source = &encoder->source;
    weft_tiff_tags source_tags = select_source_tags(encoder);
    if (!source_tags.first)
        return;
    bool preserves_format = weft_pixel_format_equal(source->format, encoder->shape.format);
    const weft_tiff_change change = {
        .geometry = get_stored_geometry(encoder),
        .preserves_format = preserves_format,
        .preserves_values = preserves_format && source->geometry.preserves_values,
        .preserves_color_space = preserves_format && !source->metadata->is_color_converted,
        .losses = encoder->writer.output.losses};
    weft_tiff_update_tags(&source_tags, &change);
    for (const weft_tiff_tag *tag = source_tags.first; tag; tag = tag->next)
        weft_tiff_copy_tag(tags, tag);
}

weft_tiff_tags weft_tiff_create_metadata_tags(weft_encoder *encoder,
                                              const weft_metadata *metadata) {
    weft_tiff_tags tags = {.arena = &encoder->arena};
    add_exif_tags(&tags, metadata->exif, encoder->writer.output.losses);
    set_resolution(&tags, metadata->resolution);
    set_block(&tags, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, metadata->profile);
    set_block(&tags, TIFFTAG_XMLPACKET, TIFF_BYTE, weft_bytes_from_string(metadata->xmp));
    set_block(&tags, TIFFTAG_RICHTIFFIPTC, TIFF_UNDEFINED, metadata->iptc);
    add_source_tags(&tags, encoder);
    return tags;
}
