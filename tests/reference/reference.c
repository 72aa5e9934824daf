#include "reference/reference.h"

#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const filter_reference point_references[];
extern const filter_reference neighborhood_references[];
extern const filter_reference square_references[];
extern const filter_reference denoise_references[];
extern const filter_reference histogram_references[];
extern const filter_reference edge_references[];
extern const filter_reference geometry_references[];
extern const filter_reference user_code_references[];
extern const filter_reference grading_references[];
extern const filter_reference table_references[];
extern const filter_reference layer_references[];
extern const filter_reference warp_references[];

const filter_reference *const reference_tables[] = {
    point_references,
    neighborhood_references,
    square_references,
    denoise_references,
    edge_references,
    histogram_references,
    geometry_references,
    user_code_references,
    grading_references,
    table_references,
    layer_references,
    warp_references,
    nullptr,
};

reference_image image_create(int width, int height, int channels) {
    reference_image p = {width, height, channels,
                         .values = calloc((size_t)width * height, 4 * sizeof(double))};
    assert_non_null(p.values);
    return p;
}

reference_image image_copy(const reference_image *from) {
    reference_image p = image_create(from->width, from->height, from->channels);
    memcpy(p.values, from->values, (size_t)p.width * p.height * 4 * sizeof(double));
    return p;
}

bool is_choice(const filter_call *c, const char *name, const char *choice) {
    const weft_value *value = weft_node_get_value(c->node, name);
    return value->choice >= 0 && strcmp(value->string, choice) == 0;
}

static int apply_border(const filter_call *c, int i, int size) {
    if (is_choice(c, "border", "wrap"))
        return (i % size + size) % size;
    while (size > 1 && (i < 0 || i >= size) && is_choice(c, "border", "mirror"))
        i = i < 0 ? -i : 2 * (size - 1) - i;
    return weft_clamp(i, 0, size - 1);
}

const double *get_pixel_or_color(const reference_image *p, int x, int y, const double *color) {
    return x >= 0 && x < p->width && y >= 0 && y < p->height ? get_pixel(p, x, y) : color;
}

int get_background(const filter_call *c, double rgba[4]) {
    bool alpha = image_has_alpha(c->inputs[0]);
    const double *param = get_numbers(c, "background");
    memcpy(rgba, param ? param : (double[]){0, 0, 0, !alpha}, 4 * sizeof *rgba);
    return (c->inputs[0]->channels > 2 || !is_gray(rgba) ? 3 : 1) + (alpha || rgba[3] < 1);
}

const double *get_bordered_pixel(const filter_call *c, const reference_image *p, int x, int y) {
    static const double black[2][4] = {{0, 0, 0, 1}, {0, 0, 0, 0}};
    if (get_pixel_or_color(p, x, y, nullptr) || is_choice(c, "border", "zero"))
        return get_pixel_or_color(p, x, y, black[image_has_alpha(p)]);
    return get_pixel(p, apply_border(c, x, p->width), apply_border(c, y, p->height));
}

void premultiply_image(reference_image *p) {
    FOR_EACH_PIXEL (p, x, y)
        for (int k = 0; k < 3; k++)
            get_pixel(p, x, y)[k] *= get_pixel(p, x, y)[3];
}

void unpremultiply_image(reference_image *p) {
    FOR_EACH_PIXEL (p, x, y) {
        double *v = get_pixel(p, x, y);
        for (int k = 0; k < 3; k++)
            v[k] = fabs(v[3]) > 1e-12 ? v[k] / v[3] : 0;
    }
}

double decode_srgb(double v) {
    return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

double encode_srgb(double v) {
    return v <= 0.0031308 ? v * 12.92 : 1.055 * pow(v, 1 / 2.4) - 0.055;
}

const filter_reference *reference_find(const char *filter) {
    for (const filter_reference *const *table = reference_tables; *table; table++)
        for (const filter_reference *entry = *table; entry->filter; entry++)
            if (strcmp(entry->filter, filter) == 0)
                return entry;
    return nullptr;
}

static reference_image map_color_channels(const filter_call *c, const reference_image *in,
                                          double (*map)(const filter_call *c, double v)) {
    reference_image p = image_copy(in);
    FOR_EACH_PIXEL (&p, x, y)
        for (int k = 0; k < 3; k++)
            get_pixel(&p, x, y)[k] = map(c, get_pixel(&p, x, y)[k]);
    return p;
}

bool reference_run(const weft_graph *graph, const reference_image *source, double epsilon,
                   reference_image *outputs) {
    reference_image *results = calloc(graph->node_count + 1, sizeof *results);
    assert_non_null(results);
    results[0] = image_copy(source); // node i is at i + 1, so the source's index works too
    bool accepted = true;
    for (int i = 0; i < graph->node_count && accepted; i++) {
        filter_call c = {
            .node = &graph->nodes[i], .epsilon = epsilon, .source_is_8_bit = source->is_8_bit};
        for (int k = 0; k < c.node->input_count; k++)
            c.inputs[k] = &results[c.node->inputs[k] + 1];
        const filter_reference *filter = reference_find(c.node->filter->name);
        results[i + 1] = filter->tone
                             ? map_color_channels(&c, &results[c.node->inputs[0] + 1], filter->tone)
                             : filter->compute(&c);
        accepted = results[i + 1].values;
    }
    for (int i = 0; i < graph->output_count && accepted; i++)
        outputs[i] = image_copy(&results[graph->outputs[i].from + 1]);
    for (int i = 0; i <= graph->node_count; i++)
        free(results[i].values);
    free(results);
    return accepted;
}

reference_image map_pixels(const filter_call *c, int channels,
                           void (*map)(const filter_call *c, double *rgba)) {
    reference_image p = image_copy(c->inputs[0]);
    p.channels = channels;
    FOR_EACH_PIXEL (&p, x, y) {
        map(c, get_pixel(&p, x, y));
        if (!image_has_alpha(&p))
            get_pixel(&p, x, y)[3] = 1;
    }
    return p;
}
