#include "support/reference_pixel.h"

#include <math.h>
#include <string.h>

// What each sample holds; y is gray, and i both gray and alpha.
static const char *const layouts[] = {
    [WEFT_ORDER_GRAY] = "y",     [WEFT_ORDER_GRAY_ALPHA] = "ya", [WEFT_ORDER_RGB] = "rgb",
    [WEFT_ORDER_RGBA] = "rgba",  [WEFT_ORDER_BGR] = "bgr",       [WEFT_ORDER_BGRA] = "bgra",
    [WEFT_ORDER_ARGB] = "argb",  [WEFT_ORDER_SRGB] = "rgb",      [WEFT_ORDER_SRGBA] = "rgba",
    [WEFT_ORDER_SBGRA] = "bgra", [WEFT_ORDER_R] = "y",           [WEFT_ORDER_A] = "a",
    [WEFT_ORDER_RG] = "rg",      [WEFT_ORDER_INTENSITY] = "i",   [WEFT_ORDER_DEPTH] = "y",
};

// The bits of one sample, in a little-endian pixel.
typedef struct bit_field {
    int start, bits;
    char kind; // unsigned, signed or floating
} bit_field;

static bit_field get_bit_field(weft_sample sample, int index) {
    static const bit_field fields[] = {
        [WEFT_UNORM8] = {0, 8, 'u'}, [WEFT_UNORM16] = {0, 16, 'u'}, [WEFT_FLOAT] = {0, 32, 'f'},
        [WEFT_HALF] = {0, 16, 'f'},  [WEFT_SNORM8] = {0, 8, 's'},   [WEFT_SNORM16] = {0, 16, 's'},
        [WEFT_UINT8] = {0, 8, 'u'},  [WEFT_UINT16] = {0, 16, 'u'},  [WEFT_UINT32] = {0, 32, 'u'},
        [WEFT_SINT8] = {0, 8, 's'},  [WEFT_SINT16] = {0, 16, 's'},  [WEFT_SINT32] = {0, 32, 's'},
    };
    static const bit_field packed[][3] = {{{11, 5, 'u'}, {5, 6, 'u'}, {0, 5, 'u'}},
                                          {{10, 5, 'u'}, {5, 5, 'u'}, {0, 5, 'u'}},
                                          {{20, 10, 'u'}, {10, 10, 'u'}, {0, 10, 'u'}}};
    if (sample >= WEFT_PACKED_565)
        return packed[sample - WEFT_PACKED_565][index];
    return (bit_field){index * fields[sample].bits, fields[sample].bits, fields[sample].kind};
}

static double get_max_value(bit_field f) {
    return ldexp(1, f.bits - (f.kind == 's')) - 1;
}

static double read_field(bit_field f, const unsigned char *pixel) {
    uint32_t raw = 0;
    for (int i = 0; i < f.bits; i++)
        raw |= (uint32_t)(pixel[(f.start + i) / 8] >> (f.start + i) % 8 & 1) << i;
    bool negative = raw >= ldexp(1, f.bits - 1);
    if (f.kind != 'f')
        return (raw - (f.kind == 's' && negative ? ldexp(1, f.bits) : 0)) / get_max_value(f);
    float single;
    memcpy(&single, &raw, sizeof single);
    int exponent = (int)(raw >> 10 & 31);
    double half = exponent ? ldexp(1024 + raw % 1024, exponent - 25) : ldexp(raw % 1024, -24);
    return f.bits == 32 ? single : negative ? -half : half;
}

static void write_field(bit_field f, double value, unsigned char *pixel) {
    uint32_t raw;
    memcpy(&raw, &(float){(float)value}, sizeof raw);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    if (f.kind != 'f')
        raw = (uint32_t)llround(value * get_max_value(f));
    else if (f.bits == 16)
        raw = (value < 0) << 15 |
              (((exponent + 14) << 10) + lround(ldexp(fabs(value), 10 - exponent)));
    for (int i = 0, bit_index = f.start; i < f.bits; i++, bit_index++)
        pixel[bit_index / 8] =
            (pixel[bit_index / 8] & ~(1 << bit_index % 8)) | (raw >> i & 1) << bit_index % 8;
}

static double clamp_to_range(bit_field f, double value) {
    return f.kind == 'f' ? value
                         : fmin(fmax(value, f.kind == 's' ? -1 - 1 / get_max_value(f) : 0), 1);
}

// The value of sample `index`, before it is rounded.
static double compute_expected_sample(weft_pixel_format format, const double color[4], int index) {
    bit_field f = get_bit_field(format.sample, index);
    char channel = layouts[format.order][index];
    double value = strchr("yi", channel) ? 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]
                                         : color[strcspn("rgba", (char[]){channel, 0})];
    if (format.premultiplied && channel != 'a')
        value = f.kind == 'u' ? clamp_to_range(f, value) * clamp_to_range(f, color[3])
                              : value * color[3];
    return clamp_to_range(f, value);
}

unsigned char *get_pixel_address(const weft_pixels *pixels, int x, int y) {
    return (unsigned char *)pixels->data + y * pixels->stride + x * weft_pixel_size(pixels->format);
}

void write_reference_pixel(weft_pixel_format format, const double color[4], unsigned char *pixel) {
    for (int i = 0; layouts[format.order][i]; i++)
        write_field(get_bit_field(format.sample, i), compute_expected_sample(format, color, i),
                    pixel);
}

void read_reference_pixel(weft_pixel_format format, const unsigned char *pixel, double color[4]) {
    memcpy(color, (double[]){0, 0, 0, 1}, 4 * sizeof *color);
    for (int i = 0; layouts[format.order][i]; i++) {
        char channel = layouts[format.order][i];
        for (int c = 0; c < 4; c++)
            if (channel == "rgba"[c] || channel == 'i' || (channel == 'y' && c < 3))
                color[c] = read_field(get_bit_field(format.sample, i), pixel);
    }
    for (int c = 0; format.premultiplied && c < 3; c++)
        color[c] /= color[3];
}

bool pixel_matches_reference(weft_pixel_format format, const double color[4],
                             const unsigned char *pixel) {
    for (int i = 0; layouts[format.order][i]; i++) {
        bit_field f = get_bit_field(format.sample, i);
        double value = compute_expected_sample(format, color, i);
        double step = f.kind != 'f' ? 1 / get_max_value(f) : f.bits == 16 ? fabs(value) / 1024 : 0;
        if (!(fabs(read_field(f, pixel) - value) <= step / 2 + 2e-6))
            return false;
    }
    return true;
}
