#include "codecs/photoshop_resources.h"
#include "codecs/tiff/tiff_metadata.h"
#include "codecs/tiff/tiff_update.h"
#include "metadata/xmp.h"

// Blocks are byte strings, although writers declare IPTC as LONG.
static weft_bytes load_block(weft_decoder *decoder, const weft_tiff_images *images, int id) {
    weft_ifd_entry entry;
    if (!weft_ifd_find_entry(images->main->ifd, id, &entry) &&
        !weft_ifd_find_entry(images->first->ifd, id, &entry))
        return (weft_bytes){};
    if (entry.value_offset && entry.size <= WEFT_MAX_METADATA_SIZE)
        return weft_reader_load(&decoder->reader, entry.value_offset, entry.size, &decoder->arena);
    weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA,
                       "TIFF tag %d, which is invalid or too large", id);
    return (weft_bytes){};
}

static void add_chunk(weft_decoder *decoder, int id, int type, weft_bytes value) {
    weft_metadata_add_unknown_chunk(&decoder->metadata, &decoder->arena,
                                    (uint32_t)type << WEFT_TIFF_CHUNK_TYPE_SHIFT | id, value);
}

static void read_blocks(weft_decoder *decoder, const weft_tiff_images *images) {
    weft_metadata *metadata = &decoder->metadata;
    weft_photoshop_resources resources = weft_photoshop_parse_resources(
        load_block(decoder, images, TIFFTAG_PHOTOSHOP), &decoder->losses);
    metadata->profile = load_block(decoder, images, TIFFTAG_ICCPROFILE);
    metadata->xmp =
        weft_xmp_decode(&decoder->arena, load_block(decoder, images, TIFFTAG_XMLPACKET));
    metadata->iptc = load_block(decoder, images, TIFFTAG_RICHTIFFIPTC);
    if (!metadata->iptc.size)
        metadata->iptc = resources.iptc;
    // Photoshop repeats the IPTC tag, which it pads to a multiple of 4 bytes, among its resources.
    else if (resources.iptc.size &&
             !weft_bytes_consume_prefix(&(weft_bytes){metadata->iptc.data, metadata->iptc.size},
                                        resources.iptc))
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "a second, different IPTC block");
    add_chunk(decoder, TIFFTAG_PHOTOSHOP, TIFF_BYTE, resources.digest_resource);
}

// A thumbnail in the first IFD also holds the tags of the whole file, which the main image
// inherits.
static void load_tags(weft_tiff_tag_loader *loader, weft_tiff_tags *tags, weft_ifd ifd,
                      bool is_inherited) {
    weft_ifd_entry entry;
    for (int i = 0; weft_ifd_get_entry(ifd, i, &entry); i++) {
        weft_tiff_tag_role role = weft_tiff_get_tag_role(entry.tag);
        if (role == WEFT_ROLE_ENCODING || role == WEFT_ROLE_BLOCK ||
            (is_inherited && (role == WEFT_ROLE_RESOLUTION || weft_tiff_find_tag(tags, entry.tag))))
            continue;
        if (entry.tag == WEFT_TAG_PHOTOSHOP_LAYERS)
            weft_loss_list_add(loader->losses, WEFT_LOSS_CONTENT, "Photoshop layers");
        else if (is_inherited && role == WEFT_ROLE_GEOREFERENCING)
            weft_loss_list_add(loader->losses, WEFT_LOSS_METADATA, "a preview's georeferencing");
        else
            weft_tiff_load_tag(loader, tags, ifd, &entry);
    }
}

// Many writers state the default sample range, which says nothing about the pixels.
static void remove_default_range(weft_tiff_tags *tags, int bits_per_sample) {
    const double defaults[] = {0, (double)((UINT64_C(1) << bits_per_sample) - 1)};
    for (int i = 0; i < 2; i++) {
        const weft_tiff_tag *tag = weft_tiff_find_tag(tags, TIFFTAG_MINSAMPLEVALUE + i);
        size_t index = 0;
        while (weft_tiff_get_number(tag, index) == defaults[i])
            index++;
        if (index == weft_tiff_count_values(tag))
            weft_tiff_remove_tag(tags, TIFFTAG_MINSAMPLEVALUE + i);
    }
}

static void store_tags(weft_decoder *decoder, const weft_tiff_tags *tags, bool is_big_endian) {
    weft_tiff_description_kind description = weft_tiff_classify_description(tags);
    weft_tiff_tags exif = {.arena = &decoder->arena};
    for (const weft_tiff_tag *tag = tags->first; tag; tag = tag->next) {
        weft_tiff_tag_role role = weft_tiff_get_tag_role(tag->id);
        bool is_exif = role == WEFT_ROLE_RESOLUTION ||
                       (role == WEFT_ROLE_DESCRIPTIVE && (tag->id != TIFFTAG_IMAGEDESCRIPTION ||
                                                          description == WEFT_DESCRIPTION_PLAIN));
        if (is_exif)
            weft_tiff_copy_tag(&exif, tag);
        // ImageJ's calibration is the resolution in the unit that its description names.
        if (!is_exif || (role == WEFT_ROLE_RESOLUTION && description == WEFT_DESCRIPTION_IMAGEJ))
            add_chunk(decoder, tag->id, tag->type, tag->value);
    }
    // The block also conveys the byte order, so it is never empty.
    if (!weft_tiff_find_tag(&exif, TIFFTAG_ORIENTATION))
        weft_tiff_set_number(&exif, TIFFTAG_IMAGEWIDTH, TIFF_LONG, decoder->info.width);
    decoder->metadata.exif = weft_tiff_serialize(&exif, is_big_endian, false);
}

void weft_tiff_read_metadata(weft_decoder *decoder, const weft_tiff_images *images,
                             const weft_tiff_layout *layout) {
    weft_ifd ifd = images->main->ifd;
    weft_tiff_tags tags = {.arena = &decoder->arena};
    weft_tiff_tag_loader loader = {.losses = &decoder->losses};
    read_blocks(decoder, images);
    load_tags(&loader, &tags, ifd, false);
    if (images->first != images->main)
        load_tags(&loader, &tags, images->first->ifd, true);

    // A volume or an ImageJ stack may have one IFD for all of its slices.
    int slice_count = weft_max(weft_tiff_count_imagej_images(&tags),
                               (int)(weft_ifd_get_uint(ifd, TIFFTAG_IMAGEDEPTH, 0) & INT32_MAX));
    decoder->frame_count = weft_max(images->page_count, slice_count);
    if (decoder->frame_count > 1) {
        weft_tiff_remove_stack_description(&tags, &decoder->losses);
        weft_tiff_remove_tag(&tags, TIFFTAG_PAGENUMBER);
    }

    remove_default_range(&tags, layout->bits_per_sample);
    bool is_converted = layout->model == WEFT_TIFF_CMYK || layout->model == WEFT_TIFF_LAB;
    const weft_tiff_change decoding = {
        .preserves_format = layout->model <= WEFT_TIFF_RGB && layout->bits_per_sample >= 8,
        .preserves_values = weft_tiff_layout_preserves_values(layout),
        .preserves_color_space = !is_converted,
        .losses = &decoder->losses};
    weft_tiff_update_tags(&tags, &decoding);
    store_tags(decoder, &tags, ifd.big_endian);
}
