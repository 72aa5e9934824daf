// References for the filters that adjust tone and color.
#include "reference/reference.h"

#include <math.h>

static double compute_exposure(const filter_call *c, double v) {
    return encode_srgb(decode_srgb(v) * pow(2, get_number(c, "stops")));
}

static double compute_linearize(const filter_call *, double v) {
    return decode_srgb(v);
}

static double compute_delinearize(const filter_call *, double v) {
    return encode_srgb(v);
}

static double compute_posterize(const filter_call *c, double v) {
    return round(clamp_to_unit(v + c->epsilon) * (get_number(c, "levels") - 1)) /
           (get_number(c, "levels") - 1);
}

static double compute_clamp(const filter_call *c, double v) {
    return fmin(fmax(v, get_number(c, "min")), get_number(c, "max"));
}

// By way of CIE 1931's x and y.
static double get_black_body_channel(double t, int k) {
    static const double from_xyz[3][3] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    double u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) /
               (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t);
    double v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) /
               (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t);
    double x = 3 * u / (2 * u - 8 * v + 4);
    double y = 2 * v / (2 * u - 8 * v + 4);
    return (from_xyz[k][0] * x + from_xyz[k][1] * y + from_xyz[k][2] * (1 - x - y)) / y;
}

static void balance_pixel(const filter_call *c, double *v) {
    const double *neutral = get_numbers(c, "neutral");
    double cast[] = {1, pow(2, get_number(c, "tint")), 1};
    for (int k = 0; k < 3; k++)
        cast[k] *= get_black_body_channel(get_number(c, "temperature"), k) /
                   get_black_body_channel(6500, k) *
                   (neutral ? decode_srgb(fmax(neutral[k], 1.0 / 65535)) : 1);
    for (int k = 0; k < 3; k++)
        v[k] = encode_srgb(decode_srgb(v[k]) / cast[k] * get_luminance(cast));
}

static reference_image compute_white_balance(const filter_call *c) {
    return map_pixels(c, get_channels_with_color(c), balance_pixel);
}

static const char *const level_names[] = {"black", "white", "gamma", "output_black",
                                          "output_white"};

static void apply_levels(const filter_call *c, double *v) {
    for (int k = 0; k < 3; k++) {
        double p[5];
        for (int i = 0; i < 5; i++)
            p[i] = get_numbers(c, level_names[i])[get_count(c, level_names[i]) == 3 ? k : 0];
        v[k] = p[3] + (p[4] - p[3]) *
                          pow(clamp_to_unit((v[k] + c->epsilon - p[0]) / (p[1] - p[0])), 1 / p[2]);
    }
}

static reference_image compute_levels(const filter_call *c) {
    bool has_color = false;
    for (int i = 0; i < 5; i++)
        has_color |= get_count(c, level_names[i]) == 3;
    return map_pixels(c, has_color ? get_channels_with_color(c) : c->inputs[0]->channels,
                      apply_levels);
}

// Fritsch and Butland's slope at point `i` of `n`, with Moler's three-point rule at the ends.
static double get_tangent(const double (*p)[2], int n, int i) {
    if (n == 2)
        return (p[1][1] - p[0][1]) / (p[1][0] - p[0][0]);
    int a = i == 0 ? 0 : i == n - 1 ? n - 2 : i - 1;
    int b = i == 0 ? 1 : i == n - 1 ? n - 3 : i;
    double ha = p[a + 1][0] - p[a][0], da = (p[a + 1][1] - p[a][1]) / ha;
    double hb = p[b + 1][0] - p[b][0], db = (p[b + 1][1] - p[b][1]) / hb;
    if (i > 0 && i < n - 1)
        return da * db > 0 ? 3 * (ha + hb) / ((2 * hb + ha) / da + (hb + 2 * ha) / db) : 0;
    double d = ((2 * ha + hb) * da - ha * db) / (ha + hb);
    return d * da <= 0 ? 0 : da * db < 0 && fabs(d) > 3 * fabs(da) ? 3 * da : d;
}

static double evaluate_curve(const filter_call *c, const char *name, double v) {
    const double (*p)[2] = (const double (*)[2])get_numbers(c, name);
    if (!p)
        return clamp_to_unit(v);
    int n = get_count(c, name) / 2;
    int i = 0;
    while (i < n - 2 && v > p[i + 1][0])
        i++;
    double h = p[i + 1][0] - p[i][0];
    double t = clamp_to_unit((v - p[i][0]) / h);
    return (1 - t) * (1 - t) * ((1 + 2 * t) * p[i][1] + t * h * get_tangent(p, n, i)) +
           t * t * ((3 - 2 * t) * p[i + 1][1] + (t - 1) * h * get_tangent(p, n, i + 1));
}

static bool has_channel_curves(const filter_call *c) {
    return get_numbers(c, "red") || get_numbers(c, "green") || get_numbers(c, "blue");
}

static void apply_curves(const filter_call *c, double *v) {
    static const char *const names[] = {"red", "green", "blue"};
    for (int k = 0; k < 3; k++)
        v[k] = evaluate_curve(c, "points", evaluate_curve(c, names[k], v[k]));
}

static reference_image compute_curves(const filter_call *c) {
    return map_pixels(c,
                      has_channel_curves(c) ? get_channels_with_color(c) : c->inputs[0]->channels,
                      apply_curves);
}

// feColorMatrix's hueRotate, from W3C's Filter Effects.
static void rotate_hue(const filter_call *c, double *v) {
    double co = cos(get_number(c, "degrees") * M_PI / 180),
           si = sin(get_number(c, "degrees") * M_PI / 180);
    double r = v[0], g = v[1], b = v[2], gray = 0.213 * r + 0.715 * g + 0.072 * b;
    v[0] = gray + co * (r - gray) + si * (b - gray);
    v[1] = gray + co * (g - gray) + si * (0.143 * r + 0.140 * g - 0.283 * b);
    v[2] = gray + co * (b - gray) + si * (gray - r);
}

static reference_image compute_hue_rotate(const filter_call *c) {
    return map_pixels(c, c->inputs[0]->channels, rotate_hue);
}

static reference_image compute_vignette(const filter_call *c) {
    reference_image p = image_copy(c->inputs[0]);
    FOR_EACH_PIXEL (&p, x, y) {
        double d = hypot((x + 0.5) / p.width - 0.5, (y + 0.5) / p.height - 0.5) / hypot(0.5, 0.5);
        double t = clamp_to_unit((d - get_number(c, "radius")) / get_number(c, "softness"));
        for (int k = 0; k < 3; k++)
            get_pixel(&p, x, y)[k] *= 1 - get_number(c, "amount") * (3 * t * t - 2 * t * t * t);
    }
    return p;
}

const filter_reference grading_references[] = {
    {"exposure",
     TEST_CASES({.chain = "contrast amount=1.1 | exposure stops=-2.5 | exposure stops=3"}),
     .tone = compute_exposure},
    {"linearize", TEST_CASES({.chain = "contrast amount=1.1 | linearize"}),
     .tone = compute_linearize},
    {"delinearize", TEST_CASES({.chain = "contrast amount=1.1 | delinearize"}),
     .tone = compute_delinearize},
    {"posterize", TEST_CASES({.chain = "contrast amount=1.3 | posterize levels=6"}),
     .tone = compute_posterize},
    {"clamp", TEST_CASES({.chain = "clamp min=0.2 max=0.9 | contrast amount=1.5 | clamp | invert"}),
     .tone = compute_clamp},
    {"white_balance",
     TEST_CASES({.chain =
                     "white_balance temperature=3400 tint=0.2 | white_balance temperature=9000 "
                     "neutral=#a0b0c8"}),
     .compute = compute_white_balance},
    {"levels",
     TEST_CASES({.chain = "levels black=0.1 white=0.9 output_black=0.05 | levels black=[0,0.1,0.2] "
                          "gamma=[1.4,1,0.7] output_black=[0,1,0.1] output_white=[0.9,0,1]"}),
     .compute = compute_levels},
    {"curves",
     TEST_CASES({.chain =
                     "curves points=[[0.1,0],[0.3,0.4],[0.5,0.45],[0.7,0.45],[0.9,1]] | curves "
                     "red=[[0,1],[1,0.1]] blue=[[0,0.3],[0.8,0.9],[0.9,0.2],[1,0.21]] "
                     "points=[[0,0],[0.05,0.1],[0.1,0.12],[0.2,0.2],[0.25,0.3],[0.3,0.28],"
                     "[0.4,0.4],[0.45,0.5],[0.5,0.52],[0.6,0.6],[0.65,0.7],[0.7,0.71],[0.8,0.8],"
                     "[0.85,0.9],[0.9,0.93],[0.95,1]]"}),
     .compute = compute_curves},
    {"hue_rotate", TEST_CASES({.chain = "linear gain=[1,0.9,0.8] | hue_rotate degrees=130"}),
     .compute = compute_hue_rotate},
    {"vignette", TEST_CASES({.chain = "vignette | vignette amount=-0.6 radius=0.1 softness=0.3"}),
     .compute = compute_vignette},
    {0},
};
