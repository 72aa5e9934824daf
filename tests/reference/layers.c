// References for the filters that rearrange channels, or put one image on another.
#include "reference/reference.h"

#include "support/pipelines.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static void pick_pixel(const filter_call *c, double *v) {
    const char *pick = weft_node_get_value(c->node, "pick")->string;
    const double by_letter[128] = {
        ['r'] = v[0], ['g'] = v[1], ['b'] = v[2], ['a'] = v[3], ['1'] = 1};
    for (int k = 0; k < 3; k++)
        v[k] = by_letter[(int)pick[strlen(pick) < 3 ? 0 : k]];
    v[3] = by_letter[(int)pick[strlen(pick) - 1]];
}

static reference_image compute_channels(const filter_call *c) {
    return map_pixels(c, (int)strlen(weft_node_get_value(c->node, "pick")->string), pick_pixel);
}

static reference_image compute_merge(const filter_call *c) {
    int count = c->node->input_count;
    reference_image p = image_copy(c->inputs[0]);
    p.channels = count > 2 ? count : p.channels > 2 ? 4 : 2;
    FOR_EACH_PIXEL (&p, x, y) {
        for (int k = 0; k < 3 && count > 2; k++)
            get_pixel(&p, x, y)[k] = get_luminance(get_pixel(c->inputs[k], x, y));
        get_pixel(&p, x, y)[3] =
            count == 3 ? 1 : get_luminance(get_pixel(c->inputs[count - 1], x, y));
    }
    return p;
}

static void flatten_pixel(const filter_call *c, double *v) {
    for (int k = 0; k < 3; k++)
        v[k] = clamp_to_unit(v[3]) * clamp_to_unit(v[k]) +
               (1 - clamp_to_unit(v[3])) * get_numbers(c, "background")[k];
}

static reference_image compute_flatten(const filter_call *c) {
    if (!image_has_alpha(c->inputs[0]))
        return image_copy(c->inputs[0]);
    bool gray = c->inputs[0]->channels == 2 && is_gray(get_numbers(c, "background"));
    return map_pixels(c, gray ? 1 : 3, flatten_pixel);
}

// Its test cases load 8-bit PNGs.
static reference_image compute_load(const filter_call *c) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    assert_true(
        png_image_begin_read_from_file(&file, weft_node_get_value(c->node, "file")->string));
    reference_image p =
        image_create(file.width, file.height, PNG_IMAGE_SAMPLE_CHANNELS(file.format));
    file.format = PNG_FORMAT_RGBA;
    uint8_t *samples = malloc(PNG_IMAGE_SIZE(file));
    assert_true(png_image_finish_read(&file, nullptr, samples, 0, nullptr));
    for (size_t i = 0; i < PNG_IMAGE_SIZE(file); i++)
        p.values[i] = samples[i] / 255.0;
    free(samples);
    return p;
}

// -1 towards the start, 1 towards the end, 0 in the middle.
static int get_alignment(const filter_call *c, const char *start, const char *end) {
    const char *gravity = weft_node_get_value(c->node, "gravity")->string;
    return (strstr(gravity, end) != nullptr) - (strstr(gravity, start) != nullptr);
}

static int get_offset(int alignment, int persistent_memory_limit, int inward, int from_center) {
    return alignment < 0   ? inward
           : alignment > 0 ? persistent_memory_limit - inward
                           : (int)floor(persistent_memory_limit / 2.0) + from_center;
}

static int get_margin(const filter_call *c, const char *side) {
    return (int)get_number(c, weft_node_get_value(c->node, side)->is_present ? side : "margin");
}

static reference_image compute_pad(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    int left = get_margin(c, "left"), top = get_margin(c, "top");
    int width = left + in->width + get_margin(c, "right");
    int height = top + in->height + get_margin(c, "bottom");
    reference_image p = image_create(weft_max(width, (int)get_number(c, "width")),
                                     weft_max(height, (int)get_number(c, "height")), in->channels);
    left += get_offset(get_alignment(c, "west", "east"), p.width - width, 0, 0);
    top += get_offset(get_alignment(c, "north", "south"), p.height - height, 0, 0);
    double color[4];
    bool fills = !weft_node_get_value(c->node, "border")->is_present;
    if (fills)
        p.channels = get_background(c, color);
    FOR_EACH_PIXEL (&p, x, y)
        memcpy(get_pixel(&p, x, y),
               fills ? get_pixel_or_color(in, x - left, y - top, color)
                     : get_bordered_pixel(c, in, x - left, y - top),
               sizeof color);
    return p;
}

// By the reference for resize.
static reference_image scale_overlay(const filter_call *c) {
    const reference_image *base = c->inputs[0], *top = c->inputs[1];
    char chain[64];
    snprintf(chain, sizeof chain, "resize scale=%.17g",
             get_number(c, "scale") *
                 fmin((double)base->width / top->width, (double)base->height / top->height));
    weft_pipeline *pipeline = pipeline_load(chain);
    reference_image overlay = {};
    reference_run(weft_pipeline_get_graph(pipeline), top, 0, &overlay);
    weft_pipeline_destroy(pipeline);
    for (int i = 0; i < 4 * overlay.width * overlay.height; i++)
        overlay.values[i] = clamp_to_unit(overlay.values[i]);
    return overlay;
}

static reference_image compute_composite(const filter_call *c) {
    const reference_image *base = c->inputs[0];
    reference_image overlay = get_number(c, "scale") ? scale_overlay(c) : image_copy(c->inputs[1]);
    int margin = (int)round(get_number(c, "margin") * fmin(base->width, base->height));
    int dx = (int)get_number(c, "x"), dy = (int)get_number(c, "y");
    int left =
        get_offset(get_alignment(c, "west", "east"), base->width - overlay.width, margin + dx, dx);
    int top = get_offset(get_alignment(c, "north", "south"), base->height - overlay.height,
                         margin + dy, dy);
    reference_image layer = image_create(base->width, base->height, overlay.channels);
    FOR_EACH_PIXEL (&layer, x, y)
        memcpy(get_pixel(&layer, x, y),
               get_pixel_or_color(&overlay, x - left, y - top, (double[4]){0}), 4 * sizeof(double));
    reference_image p = reference_find("blend")->compute(
        &(filter_call){c->node, {base, &layer}, .epsilon = c->epsilon});
    free(layer.values);
    free(overlay.values);
    return p;
}

#define LOAD_MARK "load id=mark file=../../pipelines/sample-mark.png"

const filter_reference layer_references[] = {
    {"channels",
     TEST_CASES({.chain =
                     "linear gain=[1,0.9,0.8] | channels pick=b0ga | channels id=mixed pick=a1r | "
                     "channels id=gray pick=bg | blend inputs=[\"mixed\",\"gray\"] opacity=0.5"}),
     .compute = compute_channels},
    {"merge",
     TEST_CASES({.chain =
                     "invert id=a | gamma id=b gamma=0.5 | merge id=c "
                     "inputs=[\"b\",\"source\",\"a\"] | merge id=d inputs=[\"c\",\"a\"] | merge "
                     "id=e inputs=[\"a\",\"d\",\"source\",\"b\"] | blend inputs=[\"e\",\"d\"]"}),
     .compute = compute_merge},
    {"flatten",
     TEST_CASES({.chain = "contrast amount=1.3 | channels pick=rgbg | flatten background=#2a8 | "
                          "flatten"}),
     .compute = compute_flatten},
    {"load", TEST_CASES({.chain = LOAD_MARK " | crop left=50 top=40 width=37 height=21 | invert"}),
     .compute = compute_load},
    {"pad",
     TEST_CASES({.chain = "pad margin=2 top=0 right=37 background=#f804 | invert"},
                {.chain =
                     "pad left=5 bottom=3 border=mirror | pad width=60 height=41 | pad width=70 "
                     "gravity=southeast background=gray"}),
     .compute = compute_pad},
    {"composite",
     TEST_CASES({.chain = LOAD_MARK " | composite inputs=[\"source\",\"mark\"] gravity=southeast "
                                    "scale=0.7 margin=0.1 x=2 opacity=0.8"},
                {.chain =
                     "flip id=top | composite id=a inputs=[\"source\",\"top\"] x=-20 y=3 "
                     "mode=multiply | composite inputs=[\"a\",\"top\"] gravity=northwest x=19 y=5 "
                     "opacity=0.5"}),
     .compute = compute_composite},
    {0},
};
