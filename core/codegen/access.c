// The functions through which a kernel reads and writes its buffers' pixel formats.
#include "codegen/writer.h"

#include <string.h>

static weft_access make_access(weft_code_fragment buffer, weft_pixel_format format) {
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    int pixel_size = (int)weft_pixel_size(format);
    return (weft_access){buffer, format, sample->type, pixel_size / sample->size, pixel_size};
}

weft_access weft_get_access(const weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    return make_access(fused->buffer < 0 ? weft_format_fragment("out")
                                         : weft_format_fragment("in%d", fused->buffer),
                       w->plan->storage[fused->stage->index].format);
}

weft_access weft_get_result_plane_access(const weft_writer *w, int plane_index) {
    if (plane_index == 0)
        return weft_get_access(w, weft_get_result_index(w));
    return make_access(weft_format_fragment("out%d", plane_index),
                       weft_group_get_result(w->group)->output.layout->planes[plane_index].format);
}

// The value of one of r, g, b and a, from the samples `p`.
static weft_code_fragment format_channel_value(weft_pixel_format format, char channel) {
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    int index = weft_order_find_channel(format.order, channel);
    if (index < 0)
        return weft_format_fragment("%d", channel == 'a');
    if (sample->high == 0)
        return weft_format_fragment("p.at[%d]", index);
    if (sample->high == UINT8_MAX)
        return weft_format_fragment("normalize_loaded_byte(p.at[%d])", index);
    return weft_format_fragment("p.at[%d] * (1.0f / %lld)", index, (long long)sample->high);
}

// What ends the names of the functions that read and write this type. Bytes have quicker ones.
static const char *get_accessor_suffix(const weft_access *access) {
    return strcmp(access->sample_type, "uchar") == 0 ? "bytes" : access->sample_type;
}

static void write_load(weft_writer *w, const weft_access *access) {
    weft_pixel_format format = access->format;
    const int *bits = weft_sample_describe(format.sample)->bits;
    const char *name = access->buffer.text;
    if (!bits[0]) {
        weft_write_line(w, "INLINE pixel decode_%s(planes p) {", name);
        weft_write_line(
            w, "return (pixel){%s, %s, %s, %s};", format_channel_value(format, 'r').text,
            format_channel_value(format, 'g').text, format_channel_value(format, 'b').text,
            format_channel_value(format, 'a').text);
        weft_write_line(w, "}\n");
    }
    weft_write_line(w, "INLINE pixel load_%s(global const uchar *address) {", name);
    if (bits[0])
        weft_write_line(w,
                        "return unpack_pixel_bits(CONVERT(uint, UNALIGNED(%s, address)), %d, %d);",
                        access->sample_type, bits[0], bits[1]);
    else
        weft_write_line(w, "return decode_%s(read_%s(address, %d));", name,
                        get_accessor_suffix(access), access->sample_count);
    weft_write_line(w, "}\n");
}

static void write_store(weft_writer *w, const weft_access *access) {
    weft_pixel_format format = access->format;
    const int *bits = weft_sample_describe(format.sample)->bits;
    weft_write_line(w, "INLINE void store_%s(global uchar *address, pixel p) {",
                    access->buffer.text);
    if (bits[0]) {
        weft_write_line(w, "UNALIGNED(%s, address) = CONVERT(%s, pack_pixel_bits(p, %d, %d));",
                        access->sample_type, access->sample_type, bits[0], bits[1]);
    } else {
        weft_code_fragment list = {""};
        for (const char *channel = weft_order_describe(format.order)->stored; *channel; channel++)
            list = weft_format_fragment("%s%sp.%c", list.text, list.text[0] ? ", " : "", *channel);
        weft_write_line(w, "write_%s(address, %d, (planes){{%s}});", get_accessor_suffix(access),
                        access->sample_count, list.text);
    }
    weft_write_line(w, "}\n");
}

static void include_sample_access(weft_writer *w, const weft_access *access) {
    const char *kind = access->format.sample == WEFT_HALF ? "HALVES" : "SAMPLES";
    weft_include_text(
        w, weft_format_fragment("DEFINE_ACCESS(%s, %s)\n", access->sample_type, kind).text);
    if (get_accessor_suffix(access) != access->sample_type)
        weft_include_schedule_file(w, "bytes.cl");
}

void weft_write_access_functions(weft_writer *w) {
    for (int m = 0; m < w->group->stage_count; m++) {
        if (weft_get_fused_stage(w, m)->buffer < 0)
            continue;
        weft_access access = weft_get_access(w, m);
        include_sample_access(w, &access);
        write_load(w, &access);
    }
    for (int i = 0; i < weft_stage_get_plane_count(weft_group_get_result(w->group)); i++) {
        weft_access access = weft_get_result_plane_access(w, i);
        include_sample_access(w, &access);
        write_store(w, &access);
    }
}
