// Rows of a format that a device lacks, to and from the RGBA that stores it. The RGBA holds
// what OpenCL says that a kernel would read from the format itself.
#include "runtime/image_format.h"

#include <math.h>
#include <string.h>

enum { RGBA = 4, ALPHA = 3, ABSENT = -1, HALF_ONE = 0x3c00 };

// One sample of any type, at any alignment.
typedef union sample_bits {
    int8_t s8;
    uint8_t u8;
    int16_t s16;
    uint16_t u16;
    uint32_t u32;
    float f32;
} sample_bits;

static uint32_t get_unsigned(sample_bits bits, int size) {
    return size == 1 ? bits.u8 : size == 2 ? bits.u16 : bits.u32;
}

static sample_bits pack_integer(long value, int size) {
    if (size == 1)
        return (sample_bits){.u8 = (uint8_t)value};
    return size == 2 ? (sample_bits){.u16 = (uint16_t)value}
                     : (sample_bits){.u32 = (uint32_t)value};
}

// Of a normalized or float sample. The lowest signed value stays below -1, so that it survives a
// round trip.
static double decode_sample(sample_bits bits, weft_sample sample) {
    const weft_sample_info *type = weft_sample_describe(sample);
    if (sample == WEFT_FLOAT)
        return bits.f32;
    if (type->low < 0)
        return (type->size == 1 ? bits.s8 : bits.s16) / type->high;
    return get_unsigned(bits, type->size) / type->high;
}

static sample_bits encode_sample(double number, weft_sample sample) {
    const weft_sample_info *type = weft_sample_describe(sample);
    if (sample == WEFT_FLOAT)
        return (sample_bits){.f32 = (float)number};
    double min = type->low < 0 ? type->low - 1 : 0;
    return pack_integer(lround(fmin(fmax(number * type->high, min), type->high)), type->size);
}

// What a kernel reads for an alpha that is not stored.
static sample_bits get_opaque_alpha(weft_sample sample) {
    if (sample >= WEFT_UINT8 && sample <= WEFT_SINT32)
        return pack_integer(1, weft_sample_describe(sample)->size);
    return sample == WEFT_HALF ? (sample_bits){.u16 = HALF_ONE} : encode_sample(1, sample);
}

// Which stored sample a kernel reads as `channel` of RGBA.
static int get_sample_index(weft_order order, int channel) {
    if (order == WEFT_ORDER_INTENSITY || (order == WEFT_ORDER_GRAY && channel != ALPHA))
        return 0;
    const char *stored = weft_order_describe(order)->stored;
    const char *match = strchr(stored, "rgba"[channel]);
    return match ? (int)(match - stored) : ABSENT;
}

// Where a channel of RGBA lies in a pixel, and how it is stored there.
typedef struct channel_field {
    weft_sample sample, storage;
    int offset, size; // in bytes; the offset may be negative for an absent channel
    int shift;        // these two are for packed pixels
    uint32_t mask;
    bool srgb;
} channel_field;

static channel_field locate_channel(weft_pixel_format format, weft_sample storage, int channel) {
    const weft_sample_info *type = weft_sample_describe(format.sample);
    channel_field field = {format.sample, storage,
                           get_sample_index(format.order, channel) * type->size, type->size,
                           .srgb = weft_order_is_srgb(format.order) && channel != ALPHA};
    if (type->bits[0] && channel != ALPHA) {
        field.offset = 0;
        field.mask = (1U << type->bits[channel]) - 1;
        for (int lower = channel + 1; lower < ALPHA; lower++)
            field.shift += type->bits[lower];
    }
    return field;
}

static sample_bits expand_sample(const channel_field *field, const unsigned char *pixel) {
    sample_bits bits = {.u32 = 0};
    memcpy(&bits, pixel + field->offset, field->size);
    if (field->sample == field->storage)
        return bits;
    double value =
        field->mask
            ? (double)(get_unsigned(bits, field->size) >> field->shift & field->mask) / field->mask
            : decode_sample(bits, field->sample);
    if (field->srgb)
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return encode_sample(value, field->storage);
}

// A packed pixel's other fields are kept.
static void restore_sample(const channel_field *field, sample_bits bits, unsigned char *pixel) {
    if (field->mask) {
        uint32_t level = (uint32_t)lround(decode_sample(bits, field->storage) * field->mask);
        memcpy(&bits, pixel, field->size);
        bits = pack_integer(get_unsigned(bits, field->size) | level << field->shift, field->size);
    } else if (field->sample != field->storage) {
        double value = decode_sample(bits, field->storage);
        if (field->srgb)
            value = value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
        bits = encode_sample(value, field->sample);
    }
    memcpy(pixel + field->offset, &bits, field->size);
}

void weft_image_row_expand(weft_pixel_format format, const void *row, weft_pixel_format storage,
                           void *storage_row, int width) {
    size_t pixel_size = weft_pixel_size(format), size = weft_sample_describe(storage.sample)->size;
    for (int channel = 0; channel < RGBA; channel++) {
        channel_field field = locate_channel(format, storage.sample, channel);
        sample_bits bits =
            channel == ALPHA ? get_opaque_alpha(storage.sample) : (sample_bits){.u32 = 0};
        for (size_t x = 0; x < (size_t)width; x++) {
            if (field.offset >= 0)
                bits = expand_sample(&field, (const unsigned char *)row + x * pixel_size);
            memcpy((unsigned char *)storage_row + (x * RGBA + channel) * size, &bits, size);
        }
    }
}

void weft_image_row_restore(weft_pixel_format format, void *row, weft_pixel_format storage,
                            const void *storage_row, int width) {
    size_t pixel_size = weft_pixel_size(format), size = weft_sample_describe(storage.sample)->size;
    memset(row, 0, width * pixel_size);
    // Red goes last, so that it is the one kept where several channels share a sample.
    for (int channel = ALPHA; channel >= 0; channel--) {
        channel_field field = locate_channel(format, storage.sample, channel);
        for (size_t x = 0; x < (size_t)width && field.offset >= 0; x++) {
            sample_bits bits = {.u32 = 0};
            memcpy(&bits, (const unsigned char *)storage_row + (x * RGBA + channel) * size, size);
            restore_sample(&field, bits, (unsigned char *)row + x * pixel_size);
        }
    }
}
