#include "base/geometry.h"

weft_geometry weft_make_axis_geometry(const double scale[2], const double offset[2],
                                      bool transposed) {
    weft_geometry geometry = {.kind = WEFT_GEOMETRY_AFFINE, .matrix.elements[2][2] = 1};
    for (int axis = 0; axis < 2; axis++) {
        geometry.matrix.elements[axis][axis ^ transposed] = scale[axis];
        geometry.matrix.elements[axis][2] = offset[axis];
    }
    return geometry;
}

weft_geometry weft_geometry_compose(const weft_geometry *first, const weft_geometry *second) {
    if (first->kind == WEFT_GEOMETRY_IDENTITY || second->kind == WEFT_GEOMETRY_UNKNOWN)
        return *second;
    if (second->kind == WEFT_GEOMETRY_IDENTITY || first->kind == WEFT_GEOMETRY_UNKNOWN)
        return *first;
    return (weft_geometry){WEFT_GEOMETRY_AFFINE,
                           .matrix = weft_matrix_multiply(&second->matrix, &first->matrix)};
}

weft_geometry weft_geometry_invert(const weft_geometry *geometry) {
    if (geometry->kind != WEFT_GEOMETRY_AFFINE)
        return *geometry;
    return (weft_geometry){WEFT_GEOMETRY_AFFINE, .matrix = weft_matrix_invert(&geometry->matrix)};
}

bool weft_orientation_reverses_axis(int orientation, int axis) {
    static const bool reverses[9][2] = {[2] = {1, 0}, [3] = {1, 1}, [4] = {0, 1},
                                        [6] = {1, 0}, [7] = {1, 1}, [8] = {0, 1}};
    return reverses[orientation][axis];
}

weft_geometry weft_orientation_get_geometry(int orientation, const int stored_size[2]) {
    bool transposed = orientation >= 5;
    double scale[2], offset[2];
    for (int axis = 0; axis < 2; axis++) {
        bool is_reversed = weft_orientation_reverses_axis(orientation, axis);
        scale[axis] = is_reversed ? -1 : 1;
        offset[axis] = is_reversed ? stored_size[axis ^ transposed] : 0;
    }
    return weft_make_axis_geometry(scale, offset, transposed);
}
