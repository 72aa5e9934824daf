// A namespace-aware XML tree for XMP, parsed by expat. Attributes are child nodes, so that both of
// XMP's forms of a property look alike. Comments and processing instructions are discarded.
#pragma once

#include "base/bytes.h"

constexpr int WEFT_XML_MAX_NAMESPACES = 256;

typedef struct weft_xml_namespace {
    const char *uri;
    const char *prefix; // unique in the document; the source's own where possible
    bool is_used;       // set during serialization
} weft_xml_namespace;

typedef struct weft_xml_node {
    struct weft_xml_node *parent, *first_child, *last_child, *next;
    weft_xml_namespace *xmlns; // nullptr for a name in no namespace
    const char *text;          // nullptr if empty; an element with child elements has none
    bool is_attribute;
    bool is_removed;
    char name[];
} weft_xml_node;

// Holds any number of trees.
typedef struct weft_xml_document {
    weft_arena *arena;
    int namespace_count;
    weft_xml_namespace namespaces[WEFT_XML_MAX_NAMESPACES];
} weft_xml_document;

// Leaves `namespaces` uninitialized, since it is large and most files have no XMP.
static inline void weft_xml_document_init(weft_xml_document *document, weft_arena *arena) {
    document->arena = arena;
    document->namespace_count = 0;
}

// Returns the root element of the UTF-8 `text`. If that is malformed, has a DTD or mixed content,
// or exceeds a limit, returns nullptr and sets `*failure` to the cause.
weft_xml_node *weft_xml_parse(weft_xml_document *document, const char *text, const char **failure);

// Appends the tree of `root`, which declares every namespace that the tree uses.
void weft_xml_serialize(weft_xml_document *document, const weft_xml_node *root,
                        weft_string_buffer *output);

// Appends a new node to `parent`, which may be nullptr, and returns it, or nullptr on failure.
// `uri` and `prefix` may be empty.
weft_xml_node *weft_xml_add_node(weft_xml_document *document, weft_xml_node *parent, weft_bytes uri,
                                 weft_bytes prefix, weft_bytes name);

void weft_xml_append_child(weft_xml_node *parent, weft_xml_node *child);

// Whether the node is not removed and has this name. A final '*' in `name` matches any suffix.
bool weft_xml_matches(const weft_xml_node *node, const char *uri, const char *name);
