// Metadata for tests, and direct calls of weft_metadata_select. Results live in get_fixture_arena.
#pragma once

#include "support/file_fixtures.h"

#define XMP_NAMESPACES                                                                             \
    "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "                                     \
    "xmlns:dc='http://purl.org/dc/elements/1.1/' xmlns:xmp='http://ns.adobe.com/xap/1.0/' "        \
    "xmlns:tiff='http://ns.adobe.com/tiff/1.0/' xmlns:exif='http://ns.adobe.com/exif/1.0/' "       \
    "xmlns:photoshop='http://ns.adobe.com/photoshop/1.0/' "                                        \
    "xmlns:xmpGImg='http://ns.adobe.com/xap/1.0/g/img/' "                                          \
    "xmlns:GImage='http://ns.google.com/photos/1.0/image/'"

// A packet with one rdf:Description.
#define XMP(attributes, elements)                                                                  \
    "<x:xmpmeta xmlns:x='adobe:ns:meta/' " XMP_NAMESPACES "><rdf:RDF><rdf:Description " attributes \
    ">" elements "</rdf:Description></rdf:RDF></x:xmpmeta>"

typedef struct exif_fixture_tag {
    int tag, type;
    weft_bytes value; // big-endian
} exif_fixture_tag;

// A big-endian EXIF block with values in the order of `tags`, which ends with a zeroed element.
// Tags from 0x9000 on go into the Exif IFD.
weft_bytes create_fixture_exif_with_tags(const exif_fixture_tag *tags);
#define EXIF_WITH_TAGS(...) create_fixture_exif_with_tags((exif_fixture_tag[]){__VA_ARGS__, {}})

// An output of a source that is stored as 400x200 pixels. Zeroed fields mean an unchanged copy
// under the policy `all`, in a format that stores everything.
typedef struct selection_options {
    weft_metadata_policy policy;
    int orientation;
    int width, height;
    weft_geometry geometry;
    const weft_metadata_capabilities *capabilities; // of another format than the source's
} selection_options;

#define AFFINE(xx, xy, x0, yx, yy, y0)                                                             \
    ((weft_geometry){.kind = WEFT_GEOMETRY_AFFINE,                                                 \
                     .matrix = {{{xx, xy, x0}, {yx, yy, y0}, {0, 0, 1}}}})

typedef struct selection {
    weft_metadata metadata;
    const char *losses; // their descriptions, each followed by a newline
    weft_loss_kind first_loss_kind;
} selection;

selection select_metadata(weft_metadata source, selection_options options);

// Returns the value of a tag as libexif reads it, with numbers as decimal text separated by
// spaces, or "absent".
const char *read_exif_tag(weft_bytes exif, int tag);
