#include "metadata/position_map.h"

#include <math.h>

constexpr double EPSILON = 1e-9;
static const weft_matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static bool is_zero(double value) {
    return fabs(value) < EPSILON;
}

// Makes `kind` WEFT_GEOMETRY_IDENTITY exactly if no position and no size changes.
static weft_position_map classify_map(weft_position_map map) {
    if (map.kind == WEFT_GEOMETRY_UNKNOWN)
        return map;
    bool is_identity = weft_position_map_preserves_frame(&map) &&
                       memcmp(map.source_size, map.output_size, sizeof map.source_size) == 0;
    map.kind = is_identity ? WEFT_GEOMETRY_IDENTITY : WEFT_GEOMETRY_AFFINE;
    return map;
}

weft_position_map weft_position_map_create_upright(const weft_metadata_target *target) {
    bool is_transposed = target->source_orientation >= 5;
    weft_position_map map = {
        .kind = target->geometry.kind,
        .matrix =
            target->geometry.kind == WEFT_GEOMETRY_AFFINE ? target->geometry.matrix : identity,
        .source_size = {target->source_size[is_transposed], target->source_size[!is_transposed]},
        .output_size = {target->shape->width, target->shape->height},
    };
    // Pixels of another size than the source's cannot be related to it by the identity.
    if (map.kind == WEFT_GEOMETRY_IDENTITY && !weft_position_map_preserves_frame(&map))
        map.kind = WEFT_GEOMETRY_UNKNOWN;
    return classify_map(map);
}

weft_position_map weft_position_map_create(const weft_metadata_target *target) {
    weft_position_map map = weft_position_map_create_upright(target);
    weft_geometry to_upright = weft_orientation_get_geometry(
        weft_clamp(target->source_orientation, 1, 8), target->source_size);
    map.matrix = weft_matrix_multiply(&map.matrix, &to_upright.matrix);
    memcpy(map.source_size, target->source_size, sizeof map.source_size);
    return classify_map(map);
}

bool weft_position_map_preserves_axes(const weft_position_map *map) {
    const double (*matrix)[3] = map->matrix.elements;
    return map->kind != WEFT_GEOMETRY_UNKNOWN && matrix[0][0] > 0 && matrix[1][1] > 0 &&
           is_zero(matrix[0][1]) && is_zero(matrix[1][0]);
}

bool weft_position_map_preserves_frame(const weft_position_map *map) {
    constexpr double TOLERANCE = 1e-3; // in output pixels
    bool preserves = weft_position_map_preserves_axes(map);
    for (int axis = 0; axis < 2; axis++) {
        const double *row = map->matrix.elements[axis];
        preserves &= fabs(row[2]) < TOLERANCE &&
                     fabs(row[axis] * map->source_size[axis] - map->output_size[axis]) < TOLERANCE;
    }
    return preserves;
}

bool weft_position_map_transform_region(const weft_position_map *map, weft_region *region) {
    if (map->kind == WEFT_GEOMETRY_UNKNOWN)
        return false;
    weft_region result;
    for (int axis = 0; axis < 2; axis++) {
        double min = INFINITY, max = -INFINITY;
        for (int vertex = 0; vertex < 4; vertex++) {
            double position =
                weft_matrix_apply(&map->matrix, axis, (vertex & 1 ? region->max : region->min)[0],
                                  (vertex & 2 ? region->max : region->min)[1]);
            min = fmin(min, position);
            max = fmax(max, position);
        }
        result.min[axis] = fmax(min, 0);
        result.max[axis] = fmin(max, map->output_size[axis]);
        double extent = result.max[axis] - result.min[axis];
        if (!(extent >= (max > min ? EPSILON : 0)))
            return false;
    }
    *region = result;
    return true;
}

// If the map takes each axis to an axis, reorders `values` from source axes to output axes, and
// returns the scale factor of each output axis.
static bool permute_axes(const weft_position_map *map, double values[2], double scale[2]) {
    const double (*matrix)[3] = map->matrix.elements;
    bool is_transposed = is_zero(matrix[0][0]);
    if (map->kind == WEFT_GEOMETRY_UNKNOWN || !is_zero(matrix[0][!is_transposed]) ||
        !is_zero(matrix[1][is_transposed]))
        return false;
    const double source_values[] = {values[0], values[1]};
    for (int axis = 0; axis < 2; axis++) {
        values[axis] = source_values[axis ^ is_transposed];
        scale[axis] = fabs(matrix[axis][axis ^ is_transposed]);
    }
    return true;
}

bool weft_position_map_transform_density(const weft_position_map *map, double density[2]) {
    double scale[2];
    if (!permute_axes(map, density, scale))
        return false;
    density[0] *= scale[0];
    density[1] *= scale[1];
    return true;
}

bool weft_position_map_transform_resolution(const weft_position_map *map, double resolution[2]) {
    double scale[2], scaled_size[] = {map->source_size[0], map->source_size[1]};
    if (!permute_axes(map, resolution, scale))
        return resolution[0] == resolution[1];
    // A uniform resize rounds each dimension to an integer, which changes the ratio of the scales.
    permute_axes(map, scaled_size, scale);
    double rounding_error = 0;
    for (int axis = 0; axis < 2; axis++)
        rounding_error += 1 / fmin(scaled_size[axis] * scale[axis], map->output_size[axis]);
    if (fabs(log(scale[0] / scale[1])) <= rounding_error)
        return true;
    int reference_axis = fabs(log(scale[1])) < fabs(log(scale[0])); // the one scaled less
    resolution[!reference_axis] *= scale[!reference_axis] / scale[reference_axis];
    return true;
}

bool weft_position_map_transform_subject(const weft_position_map *map, double *values,
                                         size_t count) {
    if (count < 2 || count > 4)
        return false;
    weft_region region;
    for (int axis = 0; axis < 2; axis++) {
        double center = values[axis] + (count == 2 ? 0.5 : 0); // a point is a pixel index
        double extent = count == 2 ? 0 : values[count == 4 ? 2 + axis : 2];
        region.min[axis] = center - extent / 2;
        region.max[axis] = center + extent / 2;
    }
    if (!weft_position_map_transform_region(map, &region))
        return false;
    double extents[2];
    for (int axis = 0; axis < 2; axis++) {
        values[axis] = fmin(floor((region.min[axis] + region.max[axis]) / 2 + EPSILON),
                            map->output_size[axis] - 1);
        extents[axis] = round(region.max[axis] - region.min[axis]);
    }
    if (count == 3)
        values[2] = fmax(extents[0], extents[1]);
    else if (count == 4)
        memcpy(values + 2, extents, sizeof extents);
    return true;
}
