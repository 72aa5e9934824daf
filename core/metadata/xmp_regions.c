#include "metadata/xmp_regions.h"

#include "metadata/xmp_geometry.h"

#include <math.h>
#include <stdlib.h>

#define MWG "http://www.metadataworkinggroup.com/schemas/regions/"
#define AREA "http://ns.adobe.com/xmp/sType/Area#"
#define DIMENSIONS WEFT_XMP_BASIC "sType/Dimensions#"
#define APPLE_FACE "http://ns.apple.com/faceinfo/1.0/"
#define MICROSOFT "http://ns.microsoft.com/photo/1.2/"
#define IPTC_EXTENSION "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"

static const char *const position_names[] = {"x", "y"}, *const extent_names[] = {"w", "h"};

// Transforms a region whose unit is the size of the image.
static bool transform_normalized_region(const weft_position_map *map, double min[2],
                                        double extent[2]) {
    weft_region region;
    for (int axis = 0; axis < 2; axis++) {
        region.min[axis] = min[axis] * map->source_size[axis];
        region.max[axis] = (min[axis] + extent[axis]) * map->source_size[axis];
        if (!isfinite(region.min[axis]) || !isfinite(region.max[axis]))
            return false;
    }
    if (!weft_position_map_transform_region(map, &region))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        min[axis] = region.min[axis] / map->output_size[axis];
        extent[axis] = (region.max[axis] - region.min[axis]) / map->output_size[axis];
    }
    return true;
}

// An area is a center with a width and a height, with a diameter, or alone. A diameter is relative
// to the smaller dimension of the image.
static bool update_area(const weft_position_map *map, weft_xmp_tree *tree, weft_xml_node *area) {
    const char *unit = weft_xmp_get_text(weft_xmp_find(area, AREA, "unit"));
    if (unit && strcmp(unit, "normalized") != 0)
        return false;
    weft_xml_node *diameter = weft_xmp_find(area, AREA, "d"), *positions[2], *extents[2];
    double min[2], extent[2] = {};
    for (int axis = 0; axis < 2; axis++) {
        positions[axis] = weft_xmp_find(area, AREA, position_names[axis]);
        extents[axis] = weft_xmp_find(area, AREA, extent_names[axis]);
        if (extents[axis])
            extent[axis] = weft_xmp_get_number(extents[axis]);
        else if (diameter)
            extent[axis] = weft_xmp_get_number(diameter) / map->source_size[axis] *
                           weft_min(map->source_size[0], map->source_size[1]);
        min[axis] = weft_xmp_get_number(positions[axis]) - extent[axis] / 2;
    }
    if (!transform_normalized_region(map, min, extent))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        weft_xmp_set_number(tree, positions[axis], min[axis] + extent[axis] / 2);
        weft_xmp_set_number(tree, extents[axis], extent[axis]);
    }
    const int *size = map->output_size;
    weft_xmp_set_number(tree, diameter,
                        fmax(extent[0] * size[0], extent[1] * size[1]) /
                            weft_min(size[0], size[1]));
    return true;
}

// Apple states a face's roll in degrees clockwise, and its yaw in degrees, in the stored pixels.
static void update_face_angles(const weft_position_map *map, weft_xmp_tree *tree,
                               const weft_xml_node *extensions) {
    const double (*matrix)[3] = map->matrix.elements;
    weft_xml_node *roll = weft_xmp_find(extensions, APPLE_FACE, "AngleInfoRoll");
    weft_xml_node *yaw = weft_xmp_find(extensions, APPLE_FACE, "AngleInfoYaw");
    double angle = weft_xmp_get_number(roll) * M_PI / 180;
    double up_x = matrix[0][0] * sin(angle) - matrix[0][1] * cos(angle);
    double up_y = matrix[1][0] * sin(angle) - matrix[1][1] * cos(angle);
    if (isfinite(angle))
        weft_xmp_set_number(tree, roll, fmod(round(atan2(up_x, -up_y) * 180 / M_PI) + 360, 360));
    bool is_mirrored = matrix[0][0] * matrix[1][1] < matrix[0][1] * matrix[1][0];
    if (is_mirrored && isfinite(weft_xmp_get_number(yaw)))
        weft_xmp_set_number(tree, yaw, fmod(360 - weft_xmp_get_number(yaw), 360));
}

static void remove_region(const weft_update_context *context, weft_xml_node *region,
                          const char *schema) {
    region->is_removed = true;
    weft_record_tag_loss(context->target, "an XMP region in %s" WEFT_STALE_GEOMETRY, schema);
}

// Regions refer to the stored image, unless their dimensions are those of the upright one.
static weft_position_map select_region_map(const weft_update_context *context,
                                           const weft_xml_node *dimensions) {
    double width = weft_xmp_get_number(weft_xmp_find(dimensions, DIMENSIONS, "w"));
    double height = weft_xmp_get_number(weft_xmp_find(dimensions, DIMENSIONS, "h"));
    const int *stored_size = context->map.source_size;
    bool is_upright = context->target->source_orientation >= 5 &&
                      (width - height) * (stored_size[0] - stored_size[1]) < 0;
    return is_upright ? weft_position_map_create_upright(context->target) : context->map;
}

static void update_mwg_regions(const weft_update_context *context, weft_xmp_tree *tree,
                               weft_xml_node *regions) {
    const weft_xml_node *dimensions = weft_xmp_find(regions, MWG, "AppliedToDimensions");
    const weft_xml_node *list = weft_xmp_get_array(weft_xmp_find(regions, MWG, "RegionList"));
    weft_position_map map = select_region_map(context, dimensions);
    for (int axis = 0; axis < 2; axis++)
        weft_xmp_set_number(tree, weft_xmp_find(dimensions, DIMENSIONS, extent_names[axis]),
                            map.output_size[axis]);
    WEFT_XMP_FOR_EACH_FIELD (region, list, WEFT_XMP_RDF, "li") {
        if (!update_area(&map, tree, weft_xmp_find(region, MWG, "Area"))) {
            remove_region(context, region, "mwg-rs:Regions");
        } else if (!weft_position_map_preserves_axes(&map)) {
            update_face_angles(&map, tree, weft_xmp_find(region, MWG, "Extensions"));
            weft_xmp_remove_stale_fields(context, region, MWG, "Rotation");
        }
    }
    regions->is_removed = list && !weft_xmp_find(list, WEFT_XMP_RDF, "li");
}

// A rectangle is "left, top, width, height".
static bool update_rectangle(const weft_position_map *map, weft_xmp_tree *tree,
                             weft_xml_node *rectangle) {
    const char *text = weft_xmp_get_text(rectangle);
    double values[4];
    for (int i = 0; text && i < 4; i++) {
        char *end;
        values[i] = strtod(text, &end);
        text = end > text ? end + strspn(end, " ,") : nullptr;
    }
    if (!text || !transform_normalized_region(map, values, values + 2))
        return false;
    weft_xmp_set_text(rectangle, weft_arena_printf(tree->document.arena, "%.6f, %.6f, %.6f, %.6f",
                                                   values[0], values[1], values[2], values[3]));
    return true;
}

static void update_microsoft_regions(const weft_update_context *context, weft_xmp_tree *tree,
                                     const weft_xml_node *region_info) {
    const weft_xml_node *list =
        weft_xmp_get_array(weft_xmp_find(region_info, MICROSOFT "t/RegionInfo#", "Regions"));
    WEFT_XMP_FOR_EACH_FIELD (region, list, WEFT_XMP_RDF, "li") {
        weft_xml_node *rectangle = weft_xmp_find(region, MICROSOFT "t/Region#", "Rectangle");
        if (rectangle && !update_rectangle(&context->map, tree, rectangle))
            remove_region(context, region, "MP:RegionInfo");
    }
}

// Relative boundaries stay valid if the frame is preserved. Others are not transformed.
static void update_iptc_regions(const weft_update_context *context, const weft_xml_node *regions) {
    const weft_xml_node *list = weft_xmp_get_array(regions);
    WEFT_XMP_FOR_EACH_FIELD (region, list, WEFT_XMP_RDF, "li") {
        const weft_xml_node *boundary = weft_xmp_find(region, IPTC_EXTENSION, "RegionBoundary");
        const char *unit = weft_xmp_get_text(weft_xmp_find(boundary, IPTC_EXTENSION, "rbUnit"));
        if (!unit || strcmp(unit, "relative") != 0 ||
            !weft_position_map_preserves_frame(&context->map))
            remove_region(context, region, "Iptc4xmpExt:ImageRegion");
    }
}

void weft_xmp_update_regions(const weft_update_context *context, weft_xmp_tree *tree) {
    WEFT_XMP_FOR_EACH_FIELD (regions, tree->properties, MWG, "Regions")
        update_mwg_regions(context, tree, regions);
    WEFT_XMP_FOR_EACH_FIELD (region_info, tree->properties, MICROSOFT, "RegionInfo")
        update_microsoft_regions(context, tree, region_info);
    WEFT_XMP_FOR_EACH_FIELD (regions, tree->properties, IPTC_EXTENSION, "ImageRegion")
        update_iptc_regions(context, regions);
    weft_xmp_remove_stale_fields(context, tree->properties, "http://ns.acdsee.com/regions/", "*");
}
