// References for the filters that adapt to the image's values. They sort, where the engine counts.
#include "reference/reference.h"

#include "support/testing.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_CHANNELS = -1, RANGE_COUNT = 256 };

typedef struct sorted_samples {
    double *values;
    size_t count;
    size_t darkest; // number of samples that equal the minimum
} sorted_samples;

static bool is_visible(const double *rgba) {
    return lround(rgba[3] * 65535) > 0;
}

// To 16 bits within 0..1, and beyond it to 11 significant bits of the distance from the far end.
static double round_to_level(double v) {
    if (v >= 0 && v <= 1)
        return round(v * 65535) / 65535;
    int exponent;
    double digits = round(ldexp(frexp(fmax(v, 1 - v), &exponent), 11));
    return v > 1 ? ldexp(digits, exponent - 11) : 1 - ldexp(digits, exponent - 11);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static sorted_samples sort_samples(const filter_call *c, int channel) {
    const reference_image *in = c->inputs[0];
    sorted_samples samples = {calloc((size_t)in->width * in->height, 3 * sizeof(double)), 0, 0};
    assert_non_null(samples.values);
    FOR_EACH_PIXEL (in, x, y)
        for (int k = 0; k < (in->channels < 3 ? 1 : 3); k++)
            if (is_visible(get_pixel(in, x, y)) && (channel == ALL_CHANNELS || channel == k))
                samples.values[samples.count++] = get_pixel(in, x, y)[k];
    qsort(samples.values, samples.count, sizeof(double), compare_doubles);
    // Each is offset in the direction that raises a rank, so that the perturbed results bound all
    // others.
    double min_value = round_to_level(samples.values[0] + c->epsilon);
    for (size_t i = 0; i < samples.count; i++) {
        samples.darkest += round_to_level(samples.values[i] + c->epsilon) == min_value;
        samples.values[i] = round_to_level(samples.values[i] - c->epsilon);
    }
    return samples;
}

static reference_image map_by_samples(const filter_call *c,
                                      double (*map)(const filter_call *c, sorted_samples samples,
                                                    double v)) {
    reference_image p = image_copy(c->inputs[0]);
    for (int k = 0; k < 3; k++) {
        sorted_samples samples =
            sort_samples(c, p.channels > 2 && get_number(c, "per_channel") ? k : ALL_CHANNELS);
        FOR_EACH_PIXEL (&p, x, y)
            get_pixel(&p, x, y)[k] = map(c, samples, get_pixel(&p, x, y)[k]);
        free(samples.values);
    }
    return p;
}

static double stretch_sample(const filter_call *c, sorted_samples samples, double v) {
    if (!samples.count)
        return v;
    double count = (double)samples.count;
    double black = samples.values[(size_t)(count * get_number(c, "low") / 100)];
    double white = samples.values[(size_t)ceil(count * get_number(c, "high") / 100) - 1];
    return black < white ? (v - black) / (white - black) : v;
}

static reference_image compute_normalize(const filter_call *c) {
    return map_by_samples(c, stretch_sample);
}

static double count_at_most(sorted_samples samples, double v) {
    size_t low = 0;
    for (size_t high = samples.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (samples.values[middle] <= v)
            low = middle + 1;
        else
            high = middle;
    }
    return (double)low;
}

static double get_rank(const filter_call *c, sorted_samples samples, double v) {
    double darkest = (double)samples.darkest;
    if (darkest == (double)samples.count)
        return clamp_to_unit(v);
    return clamp_to_unit((count_at_most(samples, round_to_level(v + c->epsilon)) - darkest) /
                         ((double)samples.count - darkest));
}

static reference_image compute_equalize(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    if (in->channels < 3 || get_number(c, "per_channel"))
        return map_by_samples(c, get_rank);
    reference_image gray = image_copy(in);
    gray.channels -= 2;
    FOR_EACH_PIXEL (in, x, y)
        *get_pixel(&gray, x, y) = get_luminance(get_pixel(in, x, y));
    reference_image p =
        map_by_samples(&(filter_call){c->node, {&gray}, .epsilon = c->epsilon}, get_rank);
    p.channels = in->channels;
    FOR_EACH_PIXEL (in, x, y)
        for (int k = 2; k >= 0; k--)
            get_pixel(&p, x, y)[k] =
                get_pixel(in, x, y)[k] + *get_pixel(&p, x, y) - *get_pixel(&gray, x, y);
    free(gray.values);
    return p;
}

static double find_otsu_level(const filter_call *c) {
    sorted_samples samples = sort_samples(c, ALL_CHANNELS);
    long double total = 0, dark_sum = 0, best = 0;
    double level = 0.5;
    for (size_t i = 0; i < samples.count; i++)
        total += samples.values[i] = clamp_to_unit(samples.values[i]);
    for (size_t dark = 1; dark < samples.count; dark++) {
        size_t light = samples.count - dark;
        dark_sum += samples.values[dark - 1];
        long double gap = (total - dark_sum) / light - dark_sum / dark;
        if (samples.values[dark - 1] < samples.values[dark] && gap * gap * dark * light > best) {
            best = gap * gap * dark * light;
            level = samples.values[dark - 1] + 0.5 / 65535;
        }
    }
    free(samples.values);
    return level;
}

static reference_image compute_threshold(const filter_call *c) {
    double level = is_choice(c, "level", "otsu") ? find_otsu_level(c) : get_number(c, "level");
    reference_image p = image_copy(c->inputs[0]);
    FOR_EACH_PIXEL (&p, x, y)
        for (int k = 0; k < 3; k++)
            get_pixel(&p, x, y)[k] = get_pixel(&p, x, y)[k] + c->epsilon > level;
    return p;
}

// Each sample is moved the way that raises a rank, as in sort_samples.
static void compute_cell_curve(const filter_call *c, const int cell[2], const int cells[2],
                               int levels, double *curve) {
    const reference_image *in = c->inputs[0];
    int range_size = levels / RANGE_COUNT;
    assert(range_size > 0);
    double range_counts[RANGE_COUNT] = {}, total = 0, excess = 0, sum = 0;
    memset(curve, 0, levels * sizeof *curve); // it holds the counts at first
    for (int y = in->height * cell[1] / cells[1]; y < in->height * (cell[1] + 1) / cells[1]; y++)
        for (int x = in->width * cell[0] / cells[0]; x < in->width * (cell[0] + 1) / cells[0]; x++)
            if (is_visible(get_pixel(in, x, y))) {
                long level = lround((levels - 1) *
                                    clamp_to_unit(get_luminance(get_pixel(in, x, y)) - c->epsilon));
                curve[level]++;
                range_counts[level / range_size]++;
                total++;
            }
    double limit = get_number(c, "clip_limit") * total / RANGE_COUNT;
    for (int i = 0; i < RANGE_COUNT; i++)
        excess += fmax(range_counts[i] - limit, 0);
    for (int i = 0; i < levels; i++) {
        double range_count = range_counts[i / range_size];
        sum += curve[i] * (range_count > limit ? limit / range_count : 1) + excess / levels;
        curve[i] = total ? sum / total : i / (levels - 1.0);
    }
}

static double evaluate_cell_curve(const filter_call *c, const double *curve, int levels, double v) {
    if (levels == 65536)
        return curve[lround(65535 * clamp_to_unit(v + c->epsilon))];
    double position = (levels - 1) * clamp_to_unit(v);
    int level = weft_min((int)position, levels - 2);
    return curve[level] + (position - level) * (curve[level + 1] - curve[level]);
}

// The weight of cell `cell` of `cells` at pixel `at` of `size`.
static double get_cell_weight(int cell, int cells, int at, int size) {
    double position = fmin(fmax((at + 0.5) * cells / size - 0.5, 0), cells - 1);
    return fmax(1 - fabs(position - cell), 0);
}

static reference_image compute_clahe(const filter_call *c) {
    const reference_image *in = c->inputs[0];
    reference_image p = image_copy(in);
    int cells[2] = {weft_min((int)get_number(c, "columns"), p.width),
                    weft_min((int)get_number(c, "rows"), p.height)};
    int levels = c->source_is_8_bit ? 256 : 65536;
    while (levels * get_number(c, "columns") * get_number(c, "rows") > 64 * 65536)
        levels /= 2;
    double *curve = calloc(levels, sizeof *curve);
    assert_non_null(curve);
    for (int i = 0; i < cells[0] * cells[1]; i++) {
        int cell[2] = {i % cells[0], i / cells[0]};
        compute_cell_curve(c, cell, cells, levels, curve);
        FOR_EACH_PIXEL (&p, x, y) {
            double v = get_luminance(get_pixel(in, x, y));
            double mapped = evaluate_cell_curve(c, curve, levels, v);
            double weight = get_cell_weight(cell[0], cells[0], x, p.width) *
                            get_cell_weight(cell[1], cells[1], y, p.height);
            for (int k = 0; k < 3; k++)
                get_pixel(&p, x, y)[k] += weight * (mapped - v);
        }
    }
    free(curve);
    return p;
}

const filter_reference histogram_references[] = {
    {"normalize",
     TEST_CASES({.chain = "normalize low=20 high=75 per_channel=true"},
                {.chain = "contrast amount=3 | normalize low=0 high=90 | gaussian_blur sigma=1"
                          " | normalize"}),
     .compute = compute_normalize},
    {"equalize",
     TEST_CASES({.chain = "linear gain=[1,0.9,1.2] | equalize"},
                {.chain = "invert | equalize per_channel=true"}),
     .compute = compute_equalize},
    {"clahe",
     TEST_CASES({"clahe columns=5 rows=3 clip_limit=3", .format = "rgba8"},
                {"clahe columns=3 rows=2 clip_limit=3", .format = "gray16"}),
     .compute = compute_clahe},
    {"threshold", TEST_CASES({.chain = "threshold level=0.4"}, {.chain = "threshold level=otsu"}),
     .compute = compute_threshold},
    {0},
};
