// The statements that compute a pixel, which are the same on every schedule.
#include "codegen/writer.h"

enum { WHOLE_PIXEL = -1 };

// Writes the leading arguments of stage `m`'s function, for one channel or WHOLE_PIXEL.
typedef void input_writer(weft_writer *w, int m, int channel);

void weft_begin_pass(weft_writer *w, int m) {
    w->declared = w->materialized = 0;
    for (int other = 0; other < w->group->stage_count; other++)
        if (other != m && weft_get_fused_stage(w, other)->is_materialized)
            w->materialized |= weft_get_stage_bit(other);
}

static const char *get_storage_name(const weft_writer *w) {
    return w->plan->schedule == WEFT_SCHEDULE_CPU ? "ring" : "tile";
}

static void write_call(weft_writer *w, int m, input_writer *write_inputs, int channel) {
    const weft_function *function = weft_stage_get_function(weft_get_fused_stage(w, m)->stage);
    weft_string_buffer_printf(w->source, "%s(", function->name);
    write_inputs(w, m, channel);
    if (function->positional)
        weft_string_buffer_append_string(w->source, ", get_lane_positions(x), y");
    weft_write_function_arguments(w, m);
    weft_string_buffer_append_string(w->source, ")");
}

// `input_pixel` has the alpha or extra band that a function of color channels leaves alone.
static void write_function_value(weft_writer *w, int m, input_writer *write_inputs,
                                 weft_code_fragment input_pixel) {
    const weft_stage *stage = weft_get_fused_stage(w, m)->stage;
    weft_scope scope = weft_stage_get_function(stage)->scope;
    bool takes_pixels = scope == WEFT_SCOPE_PIXEL;
    int indent = 4 * w->indent_level;
    weft_string_buffer_printf(w->source, "%*sconst pixel %s = %s", indent, "",
                              weft_get_value_name(m).text,
                              takes_pixels ? "convert_channel_count(" : "from_planes((planes){{");
    if (takes_pixels)
        write_call(w, m, write_inputs, WHOLE_PIXEL);
    for (int channel = 0; !takes_pixels && channel < stage->channels; channel++) {
        weft_string_buffer_printf(w->source, "%s\n%*s", channel ? "," : "", indent + 4, "");
        if (scope == WEFT_SCOPE_COLOR_CHANNELS &&
            channel == weft_stage_get_color_channel_count(stage))
            weft_string_buffer_printf(w->source, "%s.a", input_pixel.text);
        else
            write_call(w, m, write_inputs, channel);
    }
    weft_string_buffer_printf(w->source, "%s, %d);\n", takes_pixels ? "" : "}}", stage->channels);
}

static void write_point_inputs(weft_writer *w, int m, int channel) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    const char *fields = fused->stage->channels == 2 ? "ra" : "rgba";
    for (int k = 0; k < fused->input_count; k++) {
        weft_string_buffer_printf(w->source, "%s%s", k ? ", " : "",
                                  weft_get_value_name(fused->inputs[k]).text);
        if (channel != WHOLE_PIXEL && fused->stage->inputs[k]->kind != WEFT_STAGE_REDUCE)
            weft_string_buffer_printf(w->source, ".%c", fields[channel]);
    }
}

void weft_write_point_value(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    for (int k = 0; k < fused->input_count; k++)
        weft_write_value(w, fused->inputs[k]);
    write_function_value(w, m, write_point_inputs, weft_get_value_name(fused->inputs[0]));
}

static weft_code_fragment format_window(const weft_writer *w, int m, int channel) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    int input = fused->inputs[0];
    weft_code_fragment image =
        fused->traits.input_access == WEFT_ACCESS_BUFFER_WINDOW
            ? weft_format_fragment("{%s, %s, schedule->rows[%d]}",
                                   weft_get_access(w, input).buffer.text,
                                   weft_get_header_field(w, input, WEFT_HEADER_WIDTH).text, input)
            : weft_format_fragment("%s%d", get_storage_name(w), input);
    const int *shift = fused->stage->window.stencil.shift;
    return weft_format_fragment("(window){%s, x + %d, y + %d, %d}", image.text, shift[WEFT_X],
                                shift[WEFT_Y], weft_max(channel, 0));
}

static void write_window_input(weft_writer *w, int m, int channel) {
    weft_string_buffer_append_string(w->source, format_window(w, m, channel).text);
}

void weft_write_window_value(weft_writer *w, int m) {
    write_function_value(
        w, m, write_window_input,
        weft_format_fragment("tap_pixel(%s, 0, 0)", format_window(w, m, WHOLE_PIXEL).text));
}

static void write_warp_input(weft_writer *w, int m, int) {
    int input = weft_get_fused_stage(w, m)->inputs[0];
    weft_access access = weft_get_access(w, input);
    weft_string_buffer_printf(w->source, "(sampled_image){%s, %s, %s, %d, %d}", access.buffer.text,
                              weft_get_header_field(w, input, WEFT_HEADER_WIDTH).text,
                              weft_get_header_field(w, input, WEFT_HEADER_HEIGHT).text,
                              access.sample_count, access.pixel_size / access.sample_count);
}

void weft_write_warp_value(weft_writer *w, int m) {
    write_function_value(w, m, write_warp_input, (weft_code_fragment){});
}

void weft_write_output_value(weft_writer *w, int m) {
    int input = weft_get_fused_stage(w, m)->inputs[0];
    weft_write_value(w, input);
    weft_write_line(w, "const pixel %s = %s;", weft_get_value_name(m).text,
                    weft_get_value_name(input).text);
}

void weft_write_value(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    if (w->declared & weft_get_stage_bit(m))
        return;
    w->declared |= weft_get_stage_bit(m);
    weft_code_fragment name = weft_get_value_name(m);
    const char *storage = get_storage_name(w);
    if (w->materialized & weft_get_stage_bit(m))
        weft_write_line(w, "const pixel %s = read_%s_pixel(%s%d, x, y);", name.text, storage,
                        storage, m);
    else if (fused->buffer < 0)
        weft_get_stage_emitter(w, m)->write_value(w, m);
    else if (fused->stage->kind == WEFT_STAGE_REDUCE)
        weft_write_line(w, "global const uchar *%s = in%d.start;", name.text, fused->buffer);
    else
        w->kernel->write_load(w, m);
}
