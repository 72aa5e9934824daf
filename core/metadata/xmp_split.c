#include "metadata/xmp_split.h"

#include "metadata/xmp.h"

#include <lcms2_plugin.h>
#include <stdio.h>

static size_t estimate_size(const weft_xml_node *node) {
    size_t size = strlen(node->name) + (node->text ? strlen(node->text) : 0);
    for (const weft_xml_node *child = node->first_child; child; child = child->next)
        size += estimate_size(child);
    return size;
}

// Hides the properties over `threshold` bytes, or for the extension all others.
static void partition_properties(weft_xmp_tree *tree, size_t threshold, bool is_extension) {
    for (weft_xml_node *description = tree->properties->first_child; description;
         description = description->next)
        for (weft_xml_node *property = description->first_child; property;
             property = property->next)
            if (property->xmlns && strcmp(property->xmlns->uri, WEFT_XMP_RDF) != 0)
                property->is_removed = (estimate_size(property) > threshold) != is_extension;
}

static void compute_digest(weft_arena *arena, weft_xmp_packets *packets) {
    cmsHANDLE md5 = packets->extension ? cmsMD5alloc(nullptr) : nullptr;
    if (!md5) {
        arena->failed = true;
        return;
    }
    cmsProfileID digest;
    cmsMD5add(md5, (const uint8_t *)packets->extension,
              (cmsUInt32Number)strlen(packets->extension));
    cmsMD5finish(&digest, md5);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(digest.ID8); i++)
        snprintf(packets->digest + 2 * i, 3, "%02X", digest.ID8[i]);
}

// Returns the standard packet, or nullptr if it does not fit.
static const char *create_standard_packet(weft_arena *arena, weft_xmp_tree *tree, size_t threshold,
                                          size_t max_size) {
    weft_arena scratch = {};
    partition_properties(tree, threshold, false);
    weft_bytes packet = weft_bytes_from_string(weft_xmp_tree_serialize(tree, &scratch));
    packet = packet.size <= max_size ? weft_bytes_copy(arena, packet) : (weft_bytes){};
    arena->failed |= scratch.failed;
    weft_arena_free(&scratch);
    return (const char *)packet.data;
}

// Returns `standard`, which may be nullptr, with the reference to the extension added.
static const char *add_reference(weft_arena *arena, const char *standard, const char *digest) {
    weft_xmp_tree tree;
    const weft_metadata both = {.xmp = standard,
                                .extended_xmp = weft_xmp_create_extension_reference(arena, digest)};
    weft_xmp_tree_parse(&tree, arena, &both, nullptr);
    return weft_xmp_tree_serialize(&tree, arena);
}

weft_xmp_packets weft_xmp_split(weft_arena *arena, const char *xmp, size_t max_size) {
    constexpr size_t REFERENCE_SIZE = 512; // an upper bound of what add_reference adds
    if (!xmp || strlen(xmp) <= max_size)
        return (weft_xmp_packets){.standard = xmp};
    weft_xmp_tree tree;
    weft_xmp_tree_parse(&tree, arena, &(weft_metadata){.xmp = xmp}, nullptr);
    weft_xmp_packets packets = {.extension = xmp};
    for (size_t threshold = max_size; tree.root && threshold && !packets.standard; threshold /= 4) {
        packets.standard =
            create_standard_packet(arena, &tree, threshold, max_size - REFERENCE_SIZE);
        if (packets.standard) {
            weft_string_buffer text = {};
            partition_properties(&tree, threshold, true);
            weft_xml_serialize(&tree.document, tree.root, &text);
            packets.extension = (const char *)weft_bytes_from_string_buffer(arena, &text).data;
        }
    }
    compute_digest(arena, &packets);
    packets.standard = add_reference(arena, packets.standard, packets.digest);
    return packets;
}
