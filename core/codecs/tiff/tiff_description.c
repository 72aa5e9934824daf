// The descriptions of the pixel array that ImageJ, OME and tifffile store in ImageDescription.
#include "base/c_locale.h"
#include "codecs/tiff/tiff_update.h"

#include <math.h>
#include <stdlib.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *get_description(const weft_tiff_tags *tags) {
    return weft_tiff_get_text(tags, TIFFTAG_IMAGEDESCRIPTION);
}

weft_tiff_description_kind weft_tiff_classify_description(const weft_tiff_tags *tags) {
    const char *text = get_description(tags);
    if (starts_with(text, "ImageJ=") || starts_with(text, "SCIFIO="))
        return WEFT_DESCRIPTION_IMAGEJ;
    if (text[0] == '<' && strstr(text, "openmicroscopy.org/Schemas/OME"))
        return WEFT_DESCRIPTION_OME;
    return starts_with(text, "{\"shape\":") ? WEFT_DESCRIPTION_TIFFFILE : WEFT_DESCRIPTION_PLAIN;
}

// An ImageJ description has one "key=value" on each line. Returns the value of `key`, or nullptr.
static const char *find_value(const weft_tiff_tags *tags, const char *key) {
    const char *prefix = weft_arena_printf(tags->arena, "\n%s=", key);
    const char *line = prefix ? strstr(get_description(tags), prefix) : nullptr;
    return line ? line + strlen(prefix) : nullptr;
}

// Removes the lines of `keys`, a list that ends with nullptr. Returns whether there were any.
static bool remove_keys(weft_tiff_tags *tags, const char *const *keys) {
    weft_string_buffer output = {};
    bool has_removed = false;
    for (const char *line = get_description(tags); *line;) {
        size_t length = strcspn(line, "\n"), key_length = strcspn(line, "=\n");
        const char *const *key = keys;
        while (*key && (strlen(*key) != key_length || !starts_with(line, *key)))
            key++;
        has_removed |= *key != nullptr;
        if (!*key)
            weft_string_buffer_printf(&output, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    weft_bytes text = weft_bytes_from_string_buffer(tags->arena, &output);
    if (has_removed)
        weft_tiff_set_text(tags, TIFFTAG_IMAGEDESCRIPTION, (const char *)text.data);
    return has_removed;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, nullptr})

int weft_tiff_count_imagej_images(const weft_tiff_tags *tags) {
    bool is_imagej = weft_tiff_classify_description(tags) == WEFT_DESCRIPTION_IMAGEJ;
    const char *value = is_imagej ? find_value(tags, "images") : nullptr;
    long count = value ? strtol(value, nullptr, 10) : 1;
    return count < 1 ? 1 : count > INT32_MAX ? INT32_MAX : (int)count;
}

static void drop_description(weft_tiff_tags *tags, weft_loss_list *losses) {
    const char *text = get_description(tags);
    if (weft_tiff_classify_description(tags) == WEFT_DESCRIPTION_OME)
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the OME-XML description");
    else if (strchr(text, ':') != strrchr(text, ':')) // the shape alone repeats the size tags
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the tifffile description");
    weft_tiff_remove_tag(tags, TIFFTAG_IMAGEDESCRIPTION);
}

void weft_tiff_remove_stack_description(weft_tiff_tags *tags, weft_loss_list *losses) {
    weft_tiff_description_kind kind = weft_tiff_classify_description(tags);
    if (kind == WEFT_DESCRIPTION_IMAGEJ)
        remove_keys(tags, KEYS("images", "channels", "slices", "frames", "hyperstack", "mode"));
    else if (kind != WEFT_DESCRIPTION_PLAIN)
        drop_description(tags, losses);
}

// The calibration's origin is a position in pixels.
static void map_origin(weft_tiff_tags *tags, const weft_matrix *mapping) {
    const char *x_text = find_value(tags, "xorigin"), *y_text = find_value(tags, "yorigin");
    locale_t previous = weft_c_locale_enter();
    double x = x_text ? strtod(x_text, nullptr) : 0, y = y_text ? strtod(y_text, nullptr) : 0;
    double new_x = weft_matrix_apply(mapping, 0, x, y), new_y = weft_matrix_apply(mapping, 1, x, y);
    if (remove_keys(tags, KEYS("xorigin", "yorigin")))
        weft_tiff_set_text(tags, TIFFTAG_IMAGEDESCRIPTION,
                           weft_arena_printf(tags->arena, "%sxorigin=%.15g\nyorigin=%.15g\n",
                                             get_description(tags), new_x, new_y));
    weft_c_locale_leave(previous);
}

// The resolution tags hold pixels per unit. Returns false if an output pixel is not a rectangle of
// the specimen, which those tags cannot express.
static bool map_resolution(weft_tiff_tags *tags, const weft_matrix *mapping) {
    weft_matrix inverse = weft_matrix_invert(mapping);
    double edges[2][2]; // of an output pixel, in units
    for (int axis = 0; axis < 2; axis++) {
        double resolution =
            weft_tiff_get_number(weft_tiff_find_tag(tags, TIFFTAG_XRESOLUTION + axis), 0);
        for (int edge = 0; edge < 2; edge++)
            edges[edge][axis] = inverse.elements[axis][edge] / (resolution > 0 ? resolution : 1);
    }
    double width = hypot(edges[0][0], edges[0][1]), height = hypot(edges[1][0], edges[1][1]);
    double cosine = (edges[0][0] * edges[1][0] + edges[0][1] * edges[1][1]) / (width * height);
    bool mixes_units = find_value(tags, "yunit") && mapping->elements[0][1];
    if (!(fabs(cosine) < 1e-6) || mixes_units)
        return false;
    weft_tiff_set_number(tags, TIFFTAG_XRESOLUTION, TIFF_RATIONAL, 1 / width);
    weft_tiff_set_number(tags, TIFFTAG_YRESOLUTION, TIFF_RATIONAL, 1 / height);
    return true;
}

static void update_imagej(weft_tiff_tags *tags, const weft_tiff_change *change) {
    const weft_geometry *geometry = &change->geometry;
    if (!change->preserves_values &&
        remove_keys(tags, KEYS("cf", "c0", "c1", "c2", "c3", "c4", "vunit", "zeroclip")))
        weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "the ImageJ density calibration");
    if (!change->preserves_format && remove_keys(tags, KEYS("min", "max")))
        weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "the ImageJ display range");
    if (geometry->kind == WEFT_GEOMETRY_IDENTITY)
        return;
    if (geometry->kind == WEFT_GEOMETRY_AFFINE &&
        (!find_value(tags, "unit") || map_resolution(tags, &geometry->matrix))) {
        map_origin(tags, &geometry->matrix);
    } else if (remove_keys(tags, KEYS("unit", "yunit", "xorigin", "yorigin"))) {
        weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "the ImageJ spatial calibration");
        weft_tiff_set_number(tags, TIFFTAG_XRESOLUTION, TIFF_RATIONAL, 1);
        weft_tiff_set_number(tags, TIFFTAG_YRESOLUTION, TIFF_RATIONAL, 1);
        weft_tiff_set_number(tags, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, RESUNIT_NONE);
    }
}

void weft_tiff_update_description(weft_tiff_tags *tags, const weft_tiff_change *change) {
    weft_tiff_description_kind kind = weft_tiff_classify_description(tags);
    if (kind == WEFT_DESCRIPTION_IMAGEJ)
        update_imagej(tags, change);
    else if (kind != WEFT_DESCRIPTION_PLAIN &&
             (change->geometry.kind != WEFT_GEOMETRY_IDENTITY || !change->preserves_format))
        drop_description(tags, change->losses);
}
