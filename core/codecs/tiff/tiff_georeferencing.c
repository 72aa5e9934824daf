// Applies an affine mapping of the raster to GeoTIFF tags and rational polynomial coefficients.
#include "codecs/tiff/tiff_update.h"

constexpr size_t TIEPOINT_LENGTH = 6; // raster I, J, K and model X, Y, Z

// Whether integer raster coordinates are pixel centers, and not pixel corners.
static bool is_pixel_point(const weft_tiff_tags *tags) {
    constexpr double RASTER_TYPE_KEY = 1025;
    constexpr double PIXEL_IS_POINT = 2;
    const weft_tiff_tag *keys = weft_tiff_find_tag(tags, WEFT_TAG_GEO_KEYS);
    for (size_t i = 4; i + 3 < weft_tiff_count_values(keys); i += 4)
        if (weft_tiff_get_number(keys, i) == RASTER_TYPE_KEY)
            return weft_tiff_get_number(keys, i + 3) == PIXEL_IS_POINT;
    return false;
}

// The same mapping, for coordinates in which (0, 0) is the center of the first pixel.
static weft_matrix convert_to_pixel_centers(weft_matrix mapping) {
    for (int row = 0; row < 2; row++)
        mapping.elements[row][2] = weft_matrix_apply(&mapping, row, 0.5, 0.5) - 0.5;
    return mapping;
}

// Reads the matrix from raster (I, J, K, 1) to model (X, Y, Z, 1), in either of its two forms.
static bool read_transformation(const weft_tiff_tags *tags, double matrix[16]) {
    const weft_tiff_tag *stored = weft_tiff_find_tag(tags, WEFT_TAG_TRANSFORMATION);
    const weft_tiff_tag *scale = weft_tiff_find_tag(tags, WEFT_TAG_PIXEL_SCALE);
    const weft_tiff_tag *tiepoint = weft_tiff_find_tag(tags, WEFT_TAG_TIEPOINTS);
    if (weft_tiff_count_values(scale) < 2 || weft_tiff_count_values(tiepoint) != TIEPOINT_LENGTH) {
        for (size_t i = 0; i < 16; i++)
            matrix[i] = weft_tiff_get_number(stored, i);
        return weft_tiff_count_values(stored) == 16;
    }
    memset(matrix, 0, 16 * sizeof *matrix);
    for (size_t axis = 0; axis < 3; axis++) {
        double step = axis < weft_tiff_count_values(scale) ? weft_tiff_get_number(scale, axis) : 0;
        step = axis == 1 ? -step : step; // J increases southwards
        matrix[5 * axis] = step;
        matrix[4 * axis + 3] =
            weft_tiff_get_number(tiepoint, 3 + axis) - step * weft_tiff_get_number(tiepoint, axis);
    }
    matrix[15] = 1;
    return true;
}

// A north-up raster is written as a scale and a tiepoint, the form that every reader supports.
static void write_transformation(weft_tiff_tags *tags, const double matrix[16]) {
    weft_tiff_remove_tag(tags, WEFT_TAG_PIXEL_SCALE);
    if (weft_tiff_count_values(weft_tiff_find_tag(tags, WEFT_TAG_TIEPOINTS)) == TIEPOINT_LENGTH)
        weft_tiff_remove_tag(tags, WEFT_TAG_TIEPOINTS);
    bool is_north_up = matrix[0] > 0 && matrix[5] < 0 && !matrix[1] && !matrix[2] && !matrix[4] &&
                       !matrix[6] && !matrix[8] && !matrix[9];
    if (!is_north_up || weft_tiff_find_tag(tags, WEFT_TAG_TIEPOINTS)) {
        weft_tiff_set_numbers(tags, WEFT_TAG_TRANSFORMATION, TIFF_DOUBLE, 16, matrix);
        return;
    }
    weft_tiff_remove_tag(tags, WEFT_TAG_TRANSFORMATION);
    weft_tiff_set_numbers(tags, WEFT_TAG_PIXEL_SCALE, TIFF_DOUBLE, 3,
                          (double[]){matrix[0], -matrix[5], matrix[10]});
    weft_tiff_set_numbers(tags, WEFT_TAG_TIEPOINTS, TIFF_DOUBLE, TIEPOINT_LENGTH,
                          (double[]){0, 0, 0, matrix[3], matrix[7], matrix[11]});
}

// Returns a copy of the values of a DOUBLE tag, or nullptr.
static double *copy_doubles(const weft_tiff_tags *tags, const weft_tiff_tag *tag) {
    return tag && tag->type == TIFF_DOUBLE && tag->value.size
               ? weft_arena_copy(tags->arena, tag->value.data, tag->value.size, 1)
               : nullptr;
}

static void drop_tag(weft_tiff_tags *tags, int id, const char *name, weft_loss_list *losses) {
    if (weft_tiff_find_tag(tags, id))
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the %s tag", name);
    weft_tiff_remove_tag(tags, id);
}

static void map_tiepoints(weft_tiff_tags *tags, const weft_matrix *mapping,
                          weft_loss_list *losses) {
    weft_tiff_tag *tag = weft_tiff_find_tag(tags, WEFT_TAG_TIEPOINTS);
    double *points = copy_doubles(tags, tag);
    if (!points) {
        drop_tag(tags, WEFT_TAG_TIEPOINTS, "ModelTiepoint", losses);
        return;
    }
    for (size_t i = 0; i + 1 < weft_tiff_count_values(tag); i += TIEPOINT_LENGTH) {
        double x = points[i], y = points[i + 1];
        points[i] = weft_matrix_apply(mapping, 0, x, y);
        points[i + 1] = weft_matrix_apply(mapping, 1, x, y);
    }
    tag->value.data = (uint8_t *)points;
}

// The polynomials give normalized line and sample numbers, so only their normalization changes.
static void map_rational_polynomials(weft_tiff_tags *tags, const weft_matrix *mapping,
                                     weft_loss_list *losses) {
    constexpr size_t COEFFICIENT_COUNT = 92;
    constexpr size_t SAMPLE_OFFSET = 3;
    constexpr size_t SAMPLE_SCALE = 8;
    weft_tiff_tag *tag = weft_tiff_find_tag(tags, WEFT_TAG_RPC_COEFFICIENTS);
    double *values = copy_doubles(tags, tag);
    if (!values || weft_tiff_count_values(tag) != COEFFICIENT_COUNT || mapping->elements[0][1] ||
        mapping->elements[1][0]) {
        drop_tag(tags, WEFT_TAG_RPC_COEFFICIENTS, "RPCCoefficient", losses);
        return;
    }
    for (int axis = 0; axis < 2; axis++) { // the line's value precedes the sample's
        double *offset = &values[SAMPLE_OFFSET - axis];
        *offset = *offset * mapping->elements[axis][axis] + mapping->elements[axis][2];
        values[SAMPLE_SCALE - axis] *= mapping->elements[axis][axis];
    }
    tag->value.data = (uint8_t *)values;
}

void weft_tiff_update_georeferencing(weft_tiff_tags *tags, const weft_tiff_change *change) {
    weft_matrix centered = convert_to_pixel_centers(change->geometry.matrix);
    weft_matrix mapping = is_pixel_point(tags) ? centered : change->geometry.matrix;
    weft_matrix inverse = weft_matrix_invert(&mapping);
    double matrix[16];
    bool has_transformation = read_transformation(tags, matrix);
    map_rational_polynomials(tags, &centered, change->losses);
    map_tiepoints(tags, &mapping, change->losses);
    if (!has_transformation) {
        drop_tag(tags, WEFT_TAG_PIXEL_SCALE, "ModelPixelScale", change->losses);
        drop_tag(tags, WEFT_TAG_TRANSFORMATION, "ModelTransformation", change->losses);
        return;
    }
    for (double *row = matrix; row < matrix + 16; row += 4) {
        double i = row[0], j = row[1];
        row[0] = i * inverse.elements[0][0] + j * inverse.elements[1][0];
        row[1] = i * inverse.elements[0][1] + j * inverse.elements[1][1];
        row[3] += i * inverse.elements[0][2] + j * inverse.elements[1][2];
    }
    write_transformation(tags, matrix);
}
