#include "metadata/xmp_update.h"

#include "base/c_locale.h"
#include "metadata/xmp_geometry.h"
#include "metadata/xmp_regions.h"

#define GOOGLE_CAMERA WEFT_XMP_GOOGLE "camera/"
#define GOOGLE_DEPTH_MAP WEFT_XMP_GOOGLE "depthmap/"
#define GOOGLE_IMAGE WEFT_XMP_GOOGLE "image/"

typedef struct property_rule {
    const char *uri, *name;
    const char *content; // what the property holds or refers to
} property_rule;

static const property_rule embedded_images[] = {
    {GOOGLE_IMAGE, "Data", "a second image"},
    {GOOGLE_DEPTH_MAP, "Data", "a depth map"},
    {GOOGLE_DEPTH_MAP, "Confidence", "a depth confidence map"},
    {"http://ns.xdm.org/photos/1.0/device/", "Cameras", "depth maps and images"},
};

static const property_rule content_references[] = {
    {GOOGLE_IMAGE, "*", "a second image"},
    {GOOGLE_DEPTH_MAP, "*", "a depth map"},
    {WEFT_XMP_GOOGLE "focus/", "*", "a depth map"},
    {WEFT_XMP_GOOGLE "container/", "*", "appended files"},
    {"http://ns.google.com/photos/dd/1.0/device/", "*", "a depth map"},
    {"http://ns.google.com/photos/dd/1.0/container/", "*", "appended files"},
    {"http://ns.xdm.org/photos/1.0/device/", "*", "a depth map"},
    {"http://ns.adobe.com/hdr-gain-map/1.0/", "*", "a gain map"},
    {"http://ns.apple.com/HDRGainMap/1.0/", "*", "a gain map"},
    {"http://ns.apple.com/pixeldatainfo/1.0/", "*", "an auxiliary image"},
    {"http://ns.apple.com/depthData/1.0/", "*", "a depth map"},
};

// Removes every property that matches, and returns the first one, or nullptr.
static const weft_xml_node *remove_properties(weft_xmp_tree *tree, const char *uri,
                                              const char *name) {
    const weft_xml_node *first = weft_xmp_find(tree->properties, uri, name);
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, uri, name)
        property->is_removed = true;
    return first;
}

void weft_xmp_remove_embedded_images(weft_xmp_tree *tree, weft_loss_list *losses) {
    for (int i = 0; i < WEFT_ARRAY_LENGTH(embedded_images); i++) {
        const property_rule *rule = &embedded_images[i];
        const weft_xml_node *property = remove_properties(tree, rule->uri, rule->name);
        if (property)
            weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "%s in the XMP property %s:%s",
                               rule->content, property->xmlns->prefix, property->name);
    }
}

static void remove_reference(const weft_update_context *context, weft_xmp_tree *tree,
                             const property_rule *rule) {
    const weft_xml_node *property = remove_properties(tree, rule->uri, rule->name);
    if (property)
        weft_record_tag_loss(context->target, "the XMP properties %s:%s, which refer to %s",
                             property->xmlns->prefix, rule->name, rule->content);
}

static void remove_references(const weft_update_context *context, weft_xmp_tree *tree) {
    static const property_rule video_references[] = {{GOOGLE_CAMERA, "MotionPhoto*", "a video"},
                                                     {GOOGLE_CAMERA, "MicroVideo*", "a video"}};
    static const char *const video_flags[] = {"MotionPhoto", "MicroVideo"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(content_references); i++)
        remove_reference(context, tree, &content_references[i]);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(video_references); i++) // a flag of 0 is still true
        if (weft_xmp_get_number(weft_xmp_find(tree->properties, GOOGLE_CAMERA, video_flags[i])))
            remove_reference(context, tree, &video_references[i]);
    remove_properties(tree, "http://ns.adobe.com/xmp/note/", "HasExtendedXMP");
}

// Previews also occur inside structures, such as the metadata of a composite's ingredients.
static void remove_previews(weft_xml_node *node) {
    node->is_removed |= weft_xml_matches(node, WEFT_XMP_BASIC, "Thumbnails") ||
                        weft_xml_matches(node, WEFT_XMP_BASIC "g/img/", "image");
    for (weft_xml_node *child = node->first_child; child && !node->is_removed; child = child->next)
        remove_previews(child);
}

static void replace_number(weft_xmp_tree *tree, const char *uri, const char *name, double value) {
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, uri, name)
        weft_xmp_set_number(tree, property, value);
}

static void update_bits_per_sample(const weft_update_context *context, weft_xmp_tree *tree) {
    weft_xml_node *property = weft_xmp_find(tree->properties, WEFT_XMP_TIFF, "BitsPerSample");
    weft_xml_node *array = weft_xmp_get_array(property);
    if (!array) {
        weft_xmp_set_number(tree, property, context->bits_per_sample);
        return;
    }
    weft_xmp_set_text(array, nullptr);
    for (int i = 0; i < context->channel_count; i++)
        weft_xmp_set_number(tree,
                            weft_xml_add_node(&tree->document, array, WEFT_LITERAL(WEFT_XMP_RDF),
                                              WEFT_LITERAL("rdf"), WEFT_LITERAL("li")),
                            context->bits_per_sample);
}

static void update_pixel_description(const weft_update_context *context, weft_xmp_tree *tree) {
    const int *size = context->map.output_size;
    replace_number(tree, WEFT_XMP_TIFF, "Orientation", 1);
    replace_number(tree, WEFT_XMP_TIFF, "ImageWidth", size[0]);
    replace_number(tree, WEFT_XMP_TIFF, "ImageLength", size[1]);
    replace_number(tree, WEFT_XMP_TIFF, "ImageHeight", size[1]);
    replace_number(tree, WEFT_XMP_EXIF, "PixelXDimension", size[0]);
    replace_number(tree, WEFT_XMP_EXIF, "PixelYDimension", size[1]);
    replace_number(tree, WEFT_XMP_TIFF, "SamplesPerPixel", context->channel_count);
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, WEFT_XMP_TIFF, "PhotometricInterpretation")
        weft_xmp_set_number(tree, property,
                            weft_update_get_photometric(context, weft_xmp_get_number(property)));
    update_bits_per_sample(context, tree);
    if (context->target->options->format == context->target->source_format)
        return;
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, WEFT_XMP_DC, "format")
        weft_xmp_set_text(property, context->target->capabilities->media_type);
    remove_properties(tree, WEFT_XMP_TIFF, "Compression");
    remove_properties(tree, WEFT_XMP_TIFF, "PlanarConfiguration");
    remove_properties(tree, WEFT_XMP_TIFF, "YCbCr*");
}

static void update_color_description(const weft_update_context *context, weft_xmp_tree *tree) {
    enum { GRAY_MODE = 1, RGB_MODE = 3, SRGB = 1, UNCALIBRATED = 0xFFFF };
    int mode = context->channel_count < 3 ? GRAY_MODE : RGB_MODE;
    bool has_new_mode = false; // the decoder converts CMYK and Lab
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, WEFT_XMP_PHOTOSHOP, "ColorMode")
        has_new_mode |= weft_xmp_get_number(property) != mode;
    replace_number(tree, WEFT_XMP_PHOTOSHOP, "ColorMode", mode);
    if (!context->is_color_converted && !has_new_mode)
        return;
    replace_number(tree, WEFT_XMP_EXIF, "ColorSpace", context->is_srgb ? SRGB : UNCALIBRATED);
    WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, WEFT_XMP_PHOTOSHOP, "ICCProfile") {
        weft_xmp_set_text(property, context->profile_name);
        property->is_removed = !context->profile_name;
    }
    remove_properties(tree, WEFT_XMP_TIFF, "TransferFunction");
    remove_properties(tree, WEFT_XMP_TIFF, "WhitePoint");
    remove_properties(tree, WEFT_XMP_TIFF, "PrimaryChromaticities");
    remove_properties(tree, "http://cipa.jp/exif/1.0/", "Gamma");
}

void weft_xmp_update(const weft_update_context *context, weft_xmp_tree *tree) {
    if (!tree->root)
        return;
    locale_t previous_locale = weft_c_locale_enter();
    remove_previews(tree->root);
    remove_references(context, tree);
    update_pixel_description(context, tree);
    update_color_description(context, tree);
    weft_xmp_update_panorama(context, tree);
    if (context->map.kind != WEFT_GEOMETRY_IDENTITY) {
        weft_xmp_update_geometry(context, tree);
        weft_xmp_update_regions(context, tree);
    }
    weft_c_locale_leave(previous_locale);
}
