#include "metadata/xmp_tree.h"

#include <math.h>
#include <stdlib.h>

static void parse_packet(weft_xmp_tree *tree, const char *packet, const char *description,
                         weft_loss_list *losses) {
    if (!packet || !*packet)
        return;
    const char *failure;
    weft_xml_node *root = weft_xml_parse(&tree->document, packet, &failure);
    weft_xml_node *properties = root && weft_xml_matches(root, WEFT_XMP_RDF, "RDF")
                                    ? root
                                    : weft_xmp_find(root, WEFT_XMP_RDF, "RDF");
    if (!properties) {
        if (!root || root->text || (root->last_child && !root->last_child->is_attribute))
            weft_loss_list_add(losses, WEFT_LOSS_METADATA, "a malformed %s (%s)", description,
                               root ? "no rdf:RDF element" : failure);
        return;
    }
    if (!tree->root) {
        tree->root = root;
        tree->properties = properties;
    }
    // Every further rdf:RDF element is merged into the first.
    for (weft_xml_node *source = properties; source; source = source->next) {
        if (source == tree->properties || !weft_xml_matches(source, WEFT_XMP_RDF, "RDF"))
            continue;
        source->is_removed = true;
        for (weft_xml_node *child = source->first_child, *next; child; child = next) {
            next = child->next;
            if (!child->is_attribute)
                weft_xml_append_child(tree->properties, child);
        }
    }
    tree->properties->text = nullptr;
}

void weft_xmp_tree_parse(weft_xmp_tree *tree, weft_arena *arena, const weft_metadata *metadata,
                         weft_loss_list *losses) {
    tree->root = tree->properties = nullptr;
    weft_xml_document_init(&tree->document, arena);
    parse_packet(tree, metadata->xmp, "XMP packet", losses);
    parse_packet(tree, metadata->extended_xmp, "extended XMP packet", losses);
}

const char *weft_xmp_tree_serialize(weft_xmp_tree *tree, weft_arena *arena) {
    if (!tree->root)
        return nullptr;
    weft_string_buffer packet = {};
    weft_string_buffer_append_string(
        &packet, "<?xpacket begin=\"\xEF\xBB\xBF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>");
    weft_xml_serialize(&tree->document, tree->root, &packet);
    weft_string_buffer_append_string(&packet, "<?xpacket end=\"w\"?>");
    return (const char *)weft_bytes_from_string_buffer(arena, &packet).data;
}

// The fields of a structure may be wrapped in rdf:Description or, at the top level, typed nodes.
static bool is_field_wrapper(const weft_xml_node *structure, const weft_xml_node *node) {
    return node->parent == structure && node->first_child && !node->is_removed &&
           (weft_xml_matches(node, WEFT_XMP_RDF, "Description") ||
            weft_xml_matches(structure, WEFT_XMP_RDF, "RDF"));
}

static weft_xml_node *get_successor(const weft_xml_node *structure, const weft_xml_node *node) {
    return node->next || node->parent == structure ? node->next : node->parent->next;
}

weft_xml_node *weft_xmp_find_next(const weft_xml_node *structure, const weft_xml_node *previous,
                                  const char *uri, const char *name) {
    if (!structure)
        return nullptr;
    weft_xml_node *node = previous ? get_successor(structure, previous) : structure->first_child;
    while (node) {
        if (is_field_wrapper(structure, node))
            node = node->first_child;
        if (weft_xml_matches(node, uri, name))
            break;
        node = get_successor(structure, node);
    }
    return node;
}

weft_xml_node *weft_xmp_get_array(const weft_xml_node *property) {
    static const char *const kinds[] = {"Seq", "Bag", "Alt"};
    weft_xml_node *array = nullptr;
    for (int i = 0; !array && i < WEFT_ARRAY_LENGTH(kinds); i++)
        array = weft_xmp_find(property, WEFT_XMP_RDF, kinds[i]);
    return array;
}

const char *weft_xmp_get_text(const weft_xml_node *property) {
    const weft_xml_node *qualified_value = weft_xmp_find(property, WEFT_XMP_RDF, "value");
    return qualified_value ? qualified_value->text : property ? property->text : nullptr;
}

double weft_xmp_get_number(const weft_xml_node *property) {
    const char *text = weft_xmp_get_text(property);
    if (!text)
        return NAN;
    char *end;
    double value = strtod(text, &end);
    if (*end == '/')
        value /= strtod(end + 1, &end);
    return end > text && isfinite(value) ? value : NAN;
}

void weft_xmp_set_text(weft_xml_node *property, const char *text) {
    if (!property)
        return;
    property->first_child = property->last_child = nullptr;
    property->text = text;
}

void weft_xmp_set_number(weft_xmp_tree *tree, weft_xml_node *property, double value) {
    char *text = property ? weft_arena_printf(tree->document.arena, "%.6f", value) : nullptr;
    if (!text)
        return;
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    weft_xmp_set_text(property, text);
}
