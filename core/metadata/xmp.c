#include "metadata/xmp.h"

#include "metadata/text.h"

#include <stdlib.h>

#define PACKET(attributes, elements)                                                               \
    "<?xpacket begin=\"\xEF\xBB\xBF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>"                           \
    "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF xmlns:rdf=\"" WEFT_XMP_RDF "\">"               \
    "<rdf:Description rdf:about=\"\" " attributes ">" elements "</rdf:Description>"                \
    "</rdf:RDF></x:xmpmeta><?xpacket end=\"w\"?>"

const char *weft_xmp_decode(weft_arena *arena, weft_bytes packet) {
    static const struct {
        const char *name;
        int unit_size;
        bool big_endian;
    } encodings[] = {{"UTF-32BE", 4, true},
                     {"UTF-32LE", 4, false},
                     {"UTF-16BE", 2, true},
                     {"UTF-16LE", 2, false}};
    for (int i = 0; packet.size >= 4 && i < WEFT_ARRAY_LENGTH(encodings); i++) {
        int unit_size = encodings[i].unit_size;
        uint64_t first = weft_load_uint(packet.data, unit_size, encodings[i].big_endian);
        if (first != 0xFEFF && first != '<' && first != ' ' && first != '\n')
            continue;
        packet.size -= packet.size % unit_size;
        const char *text = weft_text_convert(arena, packet, encodings[i].name);
        if (text)
            packet = weft_bytes_from_string(text);
        break;
    }
    weft_bytes_consume_prefix(&packet, WEFT_LITERAL("\xEF\xBB\xBF"));
    return weft_text_decode(arena, packet);
}

int weft_xmp_get_orientation(weft_arena *arena, const weft_metadata *metadata) {
    weft_arena scratch = {};
    weft_xmp_tree tree;
    weft_xmp_tree_parse(&tree, &scratch, metadata, nullptr);
    const char *text =
        weft_xmp_get_text(weft_xmp_find(tree.properties, WEFT_XMP_TIFF, "Orientation"));
    long orientation = text ? strtol(text, nullptr, 10) : 0;
    arena->failed |= scratch.failed;
    weft_arena_free(&scratch);
    return orientation >= 1 && orientation <= 8 ? (int)orientation : 0;
}

// Returns the default item of a language alternative, which is the first unless one is marked.
static const weft_xml_node *find_default_item(const weft_xml_node *array) {
    WEFT_XMP_FOR_EACH_FIELD (item, array, WEFT_XMP_RDF, "li") {
        const char *language =
            weft_xmp_get_text(weft_xmp_find(item, "http://www.w3.org/XML/1998/namespace", "lang"));
        if (language && strcmp(language, "x-default") == 0)
            return item;
    }
    return weft_xmp_find(array, WEFT_XMP_RDF, "li");
}

// Returns a simple value, or the items of an array joined. Structures contribute nothing.
static const char *get_property_text(const weft_xmp_tree *tree, const char *uri, const char *name) {
    weft_arena *arena = tree->document.arena;
    const weft_xml_node *property = weft_xmp_find(tree->properties, uri, name);
    const weft_xml_node *array = weft_xmp_get_array(property);
    if (!array || weft_xml_matches(array, WEFT_XMP_RDF, "Alt")) {
        const char *text = weft_xmp_get_text(array ? find_default_item(array) : property);
        return weft_text_decode(arena, weft_bytes_from_string(text));
    }
    weft_string_buffer joined = {};
    WEFT_XMP_FOR_EACH_FIELD (item, array, WEFT_XMP_RDF, "li") {
        const char *text = weft_text_decode(arena, weft_bytes_from_string(weft_xmp_get_text(item)));
        if (text)
            weft_string_buffer_printf(&joined, "%s%s", joined.length ? "; " : "", text);
    }
    return (const char *)weft_bytes_from_string_buffer(arena, &joined).data;
}

static weft_date get_date(const weft_xmp_tree *tree, const char *uri, const char *name) {
    return weft_date_parse(get_property_text(tree, uri, name));
}

weft_attribution weft_xmp_get_attribution(const weft_xmp_tree *tree) {
    if (!tree->properties)
        return (weft_attribution){};
    weft_attribution preferred = {
        .artist = get_property_text(tree, WEFT_XMP_DC, "creator"),
        .copyright = get_property_text(tree, WEFT_XMP_DC, "rights"),
        .capture_date = get_date(tree, WEFT_XMP_EXIF, "DateTimeOriginal"),
        .creation_date = get_date(tree, WEFT_XMP_BASIC, "CreateDate"),
    };
    weft_attribution fallback = {
        .artist = get_property_text(tree, WEFT_XMP_TIFF, "Artist"),
        .copyright = get_property_text(tree, WEFT_XMP_TIFF, "Copyright"),
        .capture_date = get_date(tree, WEFT_XMP_PHOTOSHOP, "DateCreated"),
        .creation_date = get_date(tree, WEFT_XMP_EXIF, "DateTimeDigitized"),
    };
    return weft_attribution_merge(preferred, fallback);
}

static void set_only_item(weft_xmp_tree *tree, const char *name, const char *text) {
    weft_xml_node *property = weft_xmp_find(tree->properties, WEFT_XMP_DC, name);
    weft_xml_node *item = weft_xmp_find(weft_xmp_get_array(property), WEFT_XMP_RDF, "li");
    if (!item)
        return;
    item->text = text;
    property->is_removed = !text;
}

const char *weft_xmp_create_attribution(weft_arena *arena, weft_attribution attribution) {
    static const weft_metadata template = {
        .xmp = PACKET("xmlns:dc=\"" WEFT_XMP_DC "\"",
                      "<dc:creator><rdf:Seq><rdf:li/></rdf:Seq></dc:creator><dc:rights><rdf:Alt>"
                      "<rdf:li xml:lang=\"x-default\"/></rdf:Alt></dc:rights>")};
    if (!attribution.artist && !attribution.copyright)
        return nullptr;
    weft_xmp_tree tree;
    weft_xmp_tree_parse(&tree, arena, &template, nullptr);
    set_only_item(&tree, "creator", attribution.artist);
    set_only_item(&tree, "rights", attribution.copyright);
    return weft_xmp_tree_serialize(&tree, arena);
}

const char *weft_xmp_create_extension_reference(weft_arena *arena, const char *digest) {
    return weft_arena_printf(
        arena,
        PACKET("xmlns:xmpNote=\"http://ns.adobe.com/xmp/note/\" xmpNote:HasExtendedXMP=\"%s\"", ""),
        digest);
}
