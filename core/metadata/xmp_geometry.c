#include "metadata/xmp_geometry.h"

#include <math.h>
#include <strings.h>

#define CAMERA_RAW "http://ns.adobe.com/camera-raw-settings/1.0/"
#define PANORAMA WEFT_XMP_GOOGLE "panorama/"

void weft_xmp_remove_stale_fields(const weft_update_context *context, weft_xml_node *structure,
                                  const char *uri, const char *name) {
    const weft_xml_node *first = weft_xmp_find(structure, uri, name);
    if (first)
        weft_record_tag_loss(context->target, "the XMP property %s:%s" WEFT_STALE_GEOMETRY,
                             first->xmlns->prefix, name);
    WEFT_XMP_FOR_EACH_FIELD (field, structure, uri, name)
        field->is_removed = true;
}

static void update_resolution(const weft_update_context *context, weft_xmp_tree *tree,
                              const char *uri, const char *const names[2],
                              bool (*transform)(const weft_position_map *, double[2])) {
    constexpr double DENOMINATOR = 10000;
    double values[2];
    for (int axis = 0; axis < 2; axis++)
        values[axis] = weft_xmp_get_number(weft_xmp_find(tree->properties, uri, names[axis]));
    bool is_valid = values[0] > 0 && values[1] > 0 && transform(&context->map, values);
    for (int axis = 0; axis < 2; axis++) {
        if (!is_valid)
            weft_xmp_remove_stale_fields(context, tree->properties, uri, names[axis]);
        WEFT_XMP_FOR_EACH_FIELD (property, tree->properties, uri, names[axis])
            if (weft_xmp_get_number(property) != values[axis])
                weft_xmp_set_text(property,
                                  weft_arena_printf(tree->document.arena, "%.0f/%.0f",
                                                    values[axis] * DENOMINATOR, DENOMINATOR));
    }
}

static void update_subject(const weft_update_context *context, weft_xmp_tree *tree,
                           const char *name) {
    const weft_xml_node *array =
        weft_xmp_get_array(weft_xmp_find(tree->properties, WEFT_XMP_EXIF, name));
    double values[4];
    size_t count = 0;
    bool is_valid = true;
    WEFT_XMP_FOR_EACH_FIELD (item, array, WEFT_XMP_RDF, "li") {
        double value = weft_xmp_get_number(item);
        is_valid &= count < 4 && value >= 0;
        if (is_valid)
            values[count++] = value;
    }
    if (!is_valid || !weft_position_map_transform_subject(&context->map, values, count)) {
        weft_xmp_remove_stale_fields(context, tree->properties, WEFT_XMP_EXIF, name);
        return;
    }
    weft_xml_node *item = nullptr;
    for (size_t i = 0; i < count; i++) {
        item = weft_xmp_find_next(array, item, WEFT_XMP_RDF, "li");
        weft_xmp_set_number(tree, item, values[i]);
    }
}

static bool is_camera_raw_flag_set(const weft_xmp_tree *tree, const char *name) {
    const char *text = weft_xmp_get_text(weft_xmp_find(tree->properties, CAMERA_RAW, name));
    return text && strcasecmp(text, "True") == 0;
}

// Pending settings hold positions relative to the frame. Settings that are already applied are a
// record of how the source was rendered from its raw file, and remain true.
static void update_camera_raw(const weft_update_context *context, weft_xmp_tree *tree) {
    static const char *const positional_settings[] = {"GradientBasedCorrections",
                                                      "CircularGradientBasedCorrections",
                                                      "PaintBasedCorrections",
                                                      "MaskGroupBasedCorrections",
                                                      "RetouchAreas",
                                                      "RetouchInfo",
                                                      "RemoveAreas",
                                                      "RedEyeInfo",
                                                      "UprightTransform*",
                                                      "UprightFourSegments*"};
    if (weft_position_map_preserves_frame(&context->map) ||
        is_camera_raw_flag_set(tree, "AlreadyApplied"))
        return;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(positional_settings); i++)
        weft_xmp_remove_stale_fields(context, tree->properties, CAMERA_RAW, positional_settings[i]);
    weft_xml_node *has_crop = weft_xmp_find(tree->properties, CAMERA_RAW, "HasCrop");
    if (has_crop && !is_camera_raw_flag_set(tree, "HasCrop"))
        return;
    weft_xmp_remove_stale_fields(context, tree->properties, CAMERA_RAW, "Crop*");
    weft_xmp_set_text(has_crop, "False");
}

void weft_xmp_update_geometry(const weft_update_context *context, weft_xmp_tree *tree) {
    update_resolution(context, tree, WEFT_XMP_TIFF, (const char *[]){"XResolution", "YResolution"},
                      weft_position_map_transform_resolution);
    update_resolution(context, tree, WEFT_XMP_EXIF,
                      (const char *[]){"FocalPlaneXResolution", "FocalPlaneYResolution"},
                      weft_position_map_transform_density);
    update_subject(context, tree, "SubjectArea");
    update_subject(context, tree, "SubjectLocation");
    update_camera_raw(context, tree);
}

enum { FULL_SIZE, AREA_SIZE, AREA_OFFSET, INTERIOR_SIZE, INTERIOR_OFFSET, PANORAMA_FIELD_COUNT };

static const char *const panorama_fields[2][PANORAMA_FIELD_COUNT] = {
    {"FullPanoWidthPixels", "CroppedAreaImageWidthPixels", "CroppedAreaLeftPixels",
     "LargestValidInteriorRectWidth", "LargestValidInteriorRectLeft"},
    {"FullPanoHeightPixels", "CroppedAreaImageHeightPixels", "CroppedAreaTopPixels",
     "LargestValidInteriorRectHeight", "LargestValidInteriorRectTop"},
};

// Returns false unless the output is a rectangle of the full panorama along `axis`.
static bool update_panorama_axis(const weft_position_map *map, weft_xmp_tree *tree, int axis) {
    weft_xml_node *properties[PANORAMA_FIELD_COUNT];
    double values[PANORAMA_FIELD_COUNT];
    for (int i = 0; i < PANORAMA_FIELD_COUNT; i++) {
        properties[i] = weft_xmp_find(tree->properties, PANORAMA, panorama_fields[axis][i]);
        values[i] = weft_xmp_get_number(properties[i]);
    }
    const double *row = map->matrix.elements[axis];
    double size = map->output_size[axis];
    if (!properties[FULL_SIZE] && !properties[AREA_SIZE]) // the image is the full panorama
        return weft_position_map_preserves_frame(map);
    // The stated size differs from the source's if another program has resized the image.
    double scale = row[axis] * map->source_size[axis] / values[AREA_SIZE];
    double full_size = round(values[FULL_SIZE] * scale);
    double offset = round((properties[AREA_OFFSET] ? values[AREA_OFFSET] * scale : 0) - row[2]);
    if (!(isfinite(full_size) && offset >= 0 && offset + size <= full_size + 1) ||
        (offset && !properties[AREA_OFFSET]))
        return false;
    weft_xmp_set_number(tree, properties[FULL_SIZE], fmax(full_size, size));
    weft_xmp_set_number(tree, properties[AREA_SIZE], size);
    weft_xmp_set_number(tree, properties[AREA_OFFSET], fmax(fmin(offset, full_size - size), 0));

    double interior_start = values[INTERIOR_OFFSET] * scale + row[2];
    double interior_end = floor(fmin(interior_start + values[INTERIOR_SIZE] * scale, size));
    interior_start = ceil(fmin(fmax(interior_start, 0), size));
    weft_xmp_set_number(tree, properties[INTERIOR_OFFSET], interior_start);
    weft_xmp_set_number(tree, properties[INTERIOR_SIZE], fmax(interior_end - interior_start, 0));
    return true;
}

void weft_xmp_update_panorama(const weft_update_context *context, weft_xmp_tree *tree) {
    weft_position_map map = weft_position_map_create_upright(context->target);
    if (map.kind != WEFT_GEOMETRY_IDENTITY &&
        !(weft_position_map_preserves_axes(&map) && update_panorama_axis(&map, tree, 0) &&
          update_panorama_axis(&map, tree, 1)))
        weft_xmp_remove_stale_fields(context, tree->properties, PANORAMA, "*");
}
