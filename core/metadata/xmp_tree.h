// XMP's data model over an XML tree: properties, structures and arrays, in any of RDF's forms.
#pragma once

#include "metadata/metadata.h"
#include "metadata/xml.h"

#define WEFT_XMP_RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define WEFT_XMP_BASIC "http://ns.adobe.com/xap/1.0/"
#define WEFT_XMP_DC "http://purl.org/dc/elements/1.1/"
#define WEFT_XMP_EXIF "http://ns.adobe.com/exif/1.0/"
#define WEFT_XMP_TIFF "http://ns.adobe.com/tiff/1.0/"
#define WEFT_XMP_PHOTOSHOP "http://ns.adobe.com/photoshop/1.0/"
#define WEFT_XMP_GOOGLE "http://ns.google.com/photos/1.0/"

typedef struct weft_xmp_tree {
    weft_xml_document document;
    weft_xml_node *root;
    weft_xml_node *properties; // the rdf:RDF element, or nullptr; a structure of all properties
} weft_xmp_tree;

// Parses the standard and the extended packet of `metadata` into one tree. A malformed packet is
// omitted, and recorded in `losses`, which may be nullptr.
void weft_xmp_tree_parse(weft_xmp_tree *tree, weft_arena *arena, const weft_metadata *metadata,
                         weft_loss_list *losses);

// Returns a packet allocated in `arena`, or nullptr if nothing was parsed.
const char *weft_xmp_tree_serialize(weft_xmp_tree *tree, weft_arena *arena);

// In the following functions, any node may be nullptr, which stands for an absent one.

// Returns the first field after `previous`, or from the start, that weft_xml_matches accepts.
weft_xml_node *weft_xmp_find_next(const weft_xml_node *structure, const weft_xml_node *previous,
                                  const char *uri, const char *name);

static inline weft_xml_node *weft_xmp_find(const weft_xml_node *structure, const char *uri,
                                           const char *name) {
    return weft_xmp_find_next(structure, nullptr, uri, name);
}

#define WEFT_XMP_FOR_EACH_FIELD(field, structure, uri, name)                                       \
    for (weft_xml_node * (field) = weft_xmp_find(structure, uri, name); (field);                   \
         (field) = weft_xmp_find_next(structure, field, uri, name))

// Returns the rdf:Seq, rdf:Bag or rdf:Alt of a property, whose fields are its rdf:li items.
weft_xml_node *weft_xmp_get_array(const weft_xml_node *property);

// Returns a simple value, or nullptr if there is none.
const char *weft_xmp_get_text(const weft_xml_node *property);

// Returns an integer, real or rational value, or NAN. Needs the C locale.
double weft_xmp_get_number(const weft_xml_node *property);

// Replaces the value with a simple one.
void weft_xmp_set_text(weft_xml_node *property, const char *text);

// Needs the C locale.
void weft_xmp_set_number(weft_xmp_tree *tree, weft_xml_node *property, double value);
