// Building and serializing XML trees.
#include "metadata/xml.h"

constexpr size_t MAX_PREFIX_LENGTH = 64;

static bool is_prefix_available(const weft_xml_document *document, const char *prefix) {
    for (int i = 0; i < document->namespace_count; i++)
        if (strcmp(document->namespaces[i].prefix, prefix) == 0)
            return false;
    return true;
}

static weft_xml_namespace *intern_namespace(weft_xml_document *document, weft_bytes uri,
                                            weft_bytes preferred_prefix) {
    for (int i = document->namespace_count - 1; i >= 0; i--)
        if (weft_bytes_equal(uri, weft_bytes_from_string(document->namespaces[i].uri)))
            return &document->namespaces[i];
    if (document->namespace_count == WEFT_XML_MAX_NAMESPACES)
        return nullptr;
    weft_arena *arena = document->arena;
    const char *prefix = preferred_prefix.size <= MAX_PREFIX_LENGTH
                             ? (const char *)weft_bytes_copy(arena, preferred_prefix).data
                             : nullptr;
    for (int i = document->namespace_count;
         !arena->failed && !(prefix && is_prefix_available(document, prefix)); i++)
        prefix = weft_arena_printf(arena, "ns%d", i);
    weft_xml_namespace xmlns = {(const char *)weft_bytes_copy(arena, uri).data, prefix, false};
    if (!xmlns.uri || !xmlns.prefix)
        return nullptr;
    document->namespaces[document->namespace_count] = xmlns;
    return &document->namespaces[document->namespace_count++];
}

void weft_xml_append_child(weft_xml_node *parent, weft_xml_node *child) {
    child->parent = parent;
    child->next = nullptr;
    *(parent->first_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

weft_xml_node *weft_xml_add_node(weft_xml_document *document, weft_xml_node *parent, weft_bytes uri,
                                 weft_bytes prefix, weft_bytes name) {
    weft_xml_node *node = weft_arena_alloc(document->arena, 1, sizeof *node + name.size + 1);
    if (node && uri.size)
        node->xmlns = intern_namespace(document, uri, prefix);
    if (!node || (uri.size && !node->xmlns))
        return nullptr;
    if (name.size)
        memcpy(node->name, name.data, name.size);
    if (parent)
        weft_xml_append_child(parent, node);
    return node;
}

bool weft_xml_matches(const weft_xml_node *node, const char *uri, const char *name) {
    size_t length = strlen(name);
    return !node->is_removed && node->xmlns &&
           strncmp(node->name, name, name[length - 1] == '*' ? length - 1 : length + 1) == 0 &&
           strcmp(node->xmlns->uri, uri) == 0;
}

static void write_escaped(weft_string_buffer *output, const char *text, bool is_attribute) {
    static const char *const references[] = {['\t'] = "&#x9;", ['\n'] = "&#xA;", ['\r'] = "&#xD;",
                                             ['"'] = "&quot;", ['&'] = "&amp;",  ['<'] = "&lt;",
                                             ['>'] = "&gt;"};
    while (text && *text) {
        size_t length = strcspn(text, is_attribute ? "&<>\r\"\n\t" : "&<>\r");
        weft_string_buffer_append(output, text, length);
        text += length;
        if (*text)
            weft_string_buffer_append_string(output, references[(uint8_t)*text++]);
    }
}

static void write_name(weft_string_buffer *output, const char *delimiter,
                       const weft_xml_node *node) {
    weft_string_buffer_printf(output, "%s%s%s%s", delimiter, node->xmlns ? node->xmlns->prefix : "",
                              node->xmlns ? ":" : "", node->name);
}

static void write_attribute_value(weft_string_buffer *output, const char *text) {
    weft_string_buffer_append_string(output, "=\"");
    write_escaped(output, text, true);
    weft_string_buffer_append_string(output, "\"");
}

static void mark_used_namespaces(const weft_xml_node *node) {
    if (node->is_removed)
        return;
    if (node->xmlns)
        node->xmlns->is_used = true;
    for (const weft_xml_node *child = node->first_child; child; child = child->next)
        mark_used_namespaces(child);
}

// `declarations` is nullptr except for the root.
static void write_element(weft_string_buffer *output, const weft_xml_node *element,
                          const weft_xml_document *declarations) {
    write_name(output, "<", element);
    for (int i = 0; declarations && i < declarations->namespace_count; i++) {
        const weft_xml_namespace *xmlns = &declarations->namespaces[i];
        if (xmlns->is_used && strcmp(xmlns->prefix, "xml") != 0) {
            weft_string_buffer_printf(output, " xmlns:%s", xmlns->prefix);
            write_attribute_value(output, xmlns->uri);
        }
    }
    for (const weft_xml_node *child = element->first_child; child; child = child->next) {
        if (child->is_attribute && !child->is_removed) {
            write_name(output, " ", child);
            write_attribute_value(output, child->text);
        }
    }
    weft_string_buffer_append_string(output, ">");
    size_t content_start = output->length;
    write_escaped(output, element->text, false);
    for (const weft_xml_node *child = element->first_child; child; child = child->next)
        if (!child->is_attribute && !child->is_removed)
            write_element(output, child, nullptr);
    if (output->length > content_start || output->failed) {
        write_name(output, "</", element);
    } else {
        output->length--;
        weft_string_buffer_append_string(output, "/");
    }
    weft_string_buffer_append_string(output, ">");
}

void weft_xml_serialize(weft_xml_document *document, const weft_xml_node *root,
                        weft_string_buffer *output) {
    for (int i = 0; i < document->namespace_count; i++)
        document->namespaces[i].is_used = false;
    mark_used_namespaces(root);
    write_element(output, root, document);
}
