// Removes the items of GDAL's XML metadata that are no longer true.
#include "codecs/tiff/tiff_update.h"
#include "codecs/trailer.h"

#include <expat.h>

typedef struct item_filter {
    XML_Parser parser;
    const weft_tiff_change *change;
    const char *xml;
    weft_string_buffer output;
    size_t copied_size; // of `xml`, that has been copied to `output` or skipped
    int depth, kept_count;
    bool is_skipping;
} item_filter;

static const char *get_attribute(const XML_Char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static bool remains_true(const XML_Char **attributes, const weft_tiff_change *change) {
    const char *role = get_attribute(attributes, "role");
    bool is_identity = change->geometry.kind == WEFT_GEOMETRY_IDENTITY;
    if (strncmp(get_attribute(attributes, "name"), "STATISTICS_", strlen("STATISTICS_")) == 0)
        return is_identity && change->preserves_values;
    if (strcmp(role, "scale") == 0 || strcmp(role, "offset") == 0 || strcmp(role, "unittype") == 0)
        return change->preserves_values;
    // Domains such as RPC, GEOLOCATION and TILING_SCHEME refer to pixel positions.
    return (is_identity || !*get_attribute(attributes, "domain")) &&
           (change->preserves_format || !*get_attribute(attributes, "sample"));
}

static void start_element(void *context, const XML_Char *, const XML_Char **attributes) {
    item_filter *filter = context;
    if (++filter->depth != 2)
        return;
    bool describes_encoding = strcmp(get_attribute(attributes, "domain"), "IMAGE_STRUCTURE") == 0;
    filter->is_skipping = describes_encoding || !remains_true(attributes, filter->change);
    filter->kept_count += !filter->is_skipping;
    if (!filter->is_skipping)
        return;
    if (!describes_encoding)
        weft_loss_list_add(
            filter->change->losses, WEFT_LOSS_METADATA, "the GDAL item %s",
            weft_get_printable_name(weft_bytes_from_string(get_attribute(attributes, "name")))
                .text);
    size_t start = XML_GetCurrentByteIndex(filter->parser);
    if (start > filter->copied_size)
        weft_string_buffer_append(&filter->output, filter->xml + filter->copied_size,
                                  start - filter->copied_size);
}

static void end_element(void *context, const XML_Char *) {
    item_filter *filter = context;
    if (filter->depth-- == 2 && filter->is_skipping)
        filter->copied_size =
            XML_GetCurrentByteIndex(filter->parser) + XML_GetCurrentByteCount(filter->parser);
}

static void reject_doctype(void *context, const XML_Char *, const XML_Char *, const XML_Char *,
                           int) {
    XML_StopParser(((item_filter *)context)->parser, XML_FALSE); // entities have no byte range
}

void weft_tiff_update_gdal_metadata(weft_tiff_tags *tags, const weft_tiff_change *change) {
    item_filter filter = {.change = change,
                          .xml = weft_tiff_get_text(tags, WEFT_TAG_GDAL_METADATA)};
    if (!*filter.xml)
        return;
    filter.parser = XML_ParserCreate(nullptr);
    if (!filter.parser) {
        tags->arena->failed = true;
        return;
    }
    XML_SetUserData(filter.parser, &filter);
    XML_SetElementHandler(filter.parser, start_element, end_element);
    XML_SetStartDoctypeDeclHandler(filter.parser, reject_doctype);
    bool is_valid =
        XML_Parse(filter.parser, filter.xml, (int)strlen(filter.xml), XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(filter.parser);
    weft_string_buffer_append_string(&filter.output, filter.xml + filter.copied_size);
    weft_bytes output = weft_bytes_from_string_buffer(tags->arena, &filter.output);
    weft_tiff_remove_tag(tags, WEFT_TAG_GDAL_METADATA);
    if (!is_valid)
        weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "GDAL metadata with invalid XML");
    else if (filter.kept_count)
        weft_tiff_set_text(tags, WEFT_TAG_GDAL_METADATA, (const char *)output.data);
}
