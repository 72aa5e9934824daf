// References for the filters that take colors from a file. Each knows its test case's file.
#include "reference/reference.h"

#include "support/testing.h"

#include <lcms2.h>

// What twist.cube holds: three curves of 3 entries over -0.1..1.1, and then a grid of 3 a side.
static double get_curve_entry(int k, int i) {
    return i == 1 ? 0.3 + 0.2 * k : i / 2.0;
}

static double get_grid_entry(int k, const int at[3]) {
    return (5 * at[k] + 3 * at[(k + 1) % 3] * at[(k + 2) % 3] + at[0] * at[0] * at[2] % 3) / 20.0;
}

// Walks from the cell's first corner to its last, along the axis with the largest rest each time.
static void twist_pixel(const filter_call *c, double *v) {
    int at[3];
    double fraction[3];
    for (int k = 0; k < 3; k++) {
        double t = 2 * clamp_to_unit((v[k] + 0.1) / 1.2);
        int i = t >= 1;
        t = 2 *
            (get_curve_entry(k, i) + (t - i) * (get_curve_entry(k, i + 1) - get_curve_entry(k, i)));
        at[k] = t >= 1;
        fraction[k] = t - at[k];
    }
    double result[] = {get_grid_entry(0, at), get_grid_entry(1, at), get_grid_entry(2, at)};
    for (int step = 0; step < 3; step++) {
        int axis = fraction[1] > fraction[0];
        axis = fraction[2] > fraction[axis] ? 2 : axis;
        for (int k = 0; k < 3; k++)
            result[k] -= fraction[axis] * get_grid_entry(k, at);
        at[axis]++;
        for (int k = 0; k < 3; k++)
            result[k] += fraction[axis] * get_grid_entry(k, at);
        fraction[axis] = -1;
    }
    for (int k = 0; k < 3; k++)
        v[k] += get_number(c, "amount") * (result[k] - v[k]);
}

static reference_image compute_lut3d(const filter_call *c) {
    return map_pixels(c, get_channels_with_color(c), twist_pixel);
}

// As a file would hold it, with its numbers rounded.
static cmsHPROFILE create_serialized_srgb(void) {
    uint8_t bytes[4096];
    cmsUInt32Number size = sizeof bytes;
    cmsHPROFILE profile = cmsCreate_sRGBProfile();
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    return cmsOpenProfileFromMem(bytes, size);
}

// Little CMS converts each pixel by itself: to Display P3 with a file, and back without one.
static reference_image compute_color_profile(const filter_call *c) {
    cmsHPROFILE profiles[] = {
        create_serialized_srgb(),
        cmsOpenProfileFromFile(WEFT_SOURCE_DIR "/pipelines/display-p3.icc", "r")};
    bool to_srgb = !weft_node_get_value(c->node, "file")->is_present;
    cmsHTRANSFORM transform = cmsCreateTransform(
        profiles[to_srgb], TYPE_RGB_DBL, profiles[!to_srgb], TYPE_RGB_DBL, INTENT_PERCEPTUAL, 0);
    assert_non_null(transform);
    reference_image p = image_copy(c->inputs[0]);
    p.channels = get_channels_with_color(c);
    FOR_EACH_PIXEL (&p, x, y) {
        double *v = get_pixel(&p, x, y);
        cmsDoTransform(transform,
                       (double[]){clamp_to_unit(v[0]), clamp_to_unit(v[1]), clamp_to_unit(v[2])}, v,
                       1);
        for (int k = 0; k < 3; k++)
            v[k] = clamp_to_unit(v[k]);
    }
    cmsDeleteTransform(transform);
    cmsCloseProfile(profiles[0]);
    cmsCloseProfile(profiles[1]);
    return p;
}

const filter_reference table_references[] = {
    {"lut3d", TEST_CASES({.chain = "contrast amount=1.4 | lut3d file=twist.cube amount=0.9"}),
     .compute = compute_lut3d},
    {"color_profile",
     TEST_CASES({.chain = "color_profile file=../../pipelines/display-p3.icc | "
                          "linear gain=[1.1,0.9,0.8] | color_profile"}),
     .compute = compute_color_profile},
    {"to_srgb",
     TEST_CASES({.chain = "color_profile file=../../pipelines/display-p3.icc | to_srgb"}),
     .compute = compute_color_profile},
    {0},
};
