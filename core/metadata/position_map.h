// Maps the positions, regions and resolutions that tags state from a source image to an output.
#pragma once

#include "metadata/metadata.h"

typedef struct weft_position_map {
    weft_geometry_kind kind;
    weft_matrix matrix; // valid unless `kind` is WEFT_GEOMETRY_UNKNOWN
    int source_size[2], output_size[2];
} weft_position_map;

// A rectangle in pixels, indexed by axis. A point has equal bounds.
typedef struct weft_region {
    double min[2], max[2];
} weft_region;

// The map from the source as it is stored, which includes its orientation.
weft_position_map weft_position_map_create(const weft_metadata_target *target);

// The map from the source as it is displayed.
weft_position_map weft_position_map_create_upright(const weft_metadata_target *target);

// Whether the map only scales by positive factors and translates.
bool weft_position_map_preserves_axes(const weft_position_map *map);

// Whether the output shows exactly the whole source, unrotated, at any size.
bool weft_position_map_preserves_frame(const weft_position_map *map);

// Replaces `region` by the bounding box of its image, clipped to the output. Returns false if that
// is empty or the map is unknown.
bool weft_position_map_transform_region(const weft_position_map *map, weft_region *region);

// Updates pixels per unit of a physical length, such as the sensor's width. Returns false if no
// pair of values is true of the output.
bool weft_position_map_transform_density(const weft_position_map *map, double density[2]);

// Updates a print resolution, which follows rotations and changes of the pixel aspect ratio, but
// not uniform scaling. Returns false if no pair of values is true of the output.
bool weft_position_map_transform_resolution(const weft_position_map *map, double resolution[2]);

// Updates the values of EXIF's SubjectArea or SubjectLocation: a center, followed by a diameter if
// `count` is 3, or by a width and a height if it is 4. Returns false if the subject is lost.
bool weft_position_map_transform_subject(const weft_position_map *map, double *values,
                                         size_t count);
