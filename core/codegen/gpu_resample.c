// The body of a GPU kernel that resamples (kernels/gpu/resample.cl), and then has only point
// stages.
#include "codegen/writer.h"

static bool is_resample(const weft_writer *w, int m) {
    return weft_fused_stage_is(weft_get_fused_stage(w, m), WEFT_STAGE_RESAMPLE);
}

// Whether stage `m` resamples a buffer whose bytes are its channels. In a small work-group, each
// work-item would hold too many words.
static bool resamples_bytes(const weft_writer *w, int m) {
    const weft_fused_stage *input = weft_get_fused_stage(w, weft_get_fused_stage(w, m)->inputs[0]);
    weft_pixel_format format = w->plan->storage[input->stage->index].format;
    return is_resample(w, m) && w->work_group_size >= 64 && input->buffer >= 0 &&
           format.sample == WEFT_UNORM8 && format.order <= WEFT_ORDER_RGBA;
}

void weft_include_gpu_resampling(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    weft_write_line(w, "#define SEGMENT_LENGTH %d",
                    weft_gpu_get_segment_length(w->plan, fused->stage));
    bool loads_words =
        fused->stage->resample.axis == WEFT_X && resamples_bytes(w, fused->inputs[0]);
    weft_include_file(w, loads_words ? "gpu/resample_bytes.cl" : "gpu/resample.cl");
}

static void write_weights(weft_writer *w, int m) {
    if (!is_resample(w, m))
        return;
    weft_write_line(w, "const int taps = ints[%d], start = %s[top];",
                    w->offsets[m].header + WEFT_HEADER_EXTENT, weft_get_index_table(w, m, 0).text);
    weft_write_line(w, "global const float4 *weights = (global const float4 *)(%s + top * taps);",
                    weft_get_float_table(w, m).text);
}

// Adds to `sums` the block of stage `m` at column x: resampled vertically, or else copied.
static void write_column(weft_writer *w, int m, const char *sums) {
    int input = is_resample(w, m) ? weft_get_fused_stage(w, m)->inputs[0] : m;
    if (is_resample(w, m)) {
        weft_write_line(w, "_Pragma(\"unroll 2\") for (int k = 0; k < taps; k++) {");
        weft_write_line(w, "const int y = start + k;");
    } else {
        weft_write_line(w, "for (int k = 0; k < WEFT_GPU_ROW_BLOCK; k++) {");
        weft_write_line(w,
                        "const int y = int_clamp(top + k, schedule->rows[%d].begin, "
                        "schedule->rows[%d].end - 1);",
                        m, m);
    }
    weft_write_value(w, input);
    weft_write_line(w, "%s = add_row(%s, %s, %s, %d);", sums, sums, weft_get_value_name(input).text,
                    is_resample(w, m) ? "weights[k]" : "get_identity_weights(k)",
                    weft_get_fused_stage(w, m)->stage->channels);
    weft_write_line(w, "}");
}

static void write_segment(weft_writer *w, int m) {
    int channels = weft_get_fused_stage(w, m)->stage->channels;
    weft_write_line(w, "const int last = int_min(end, first + SEGMENT_COLUMNS(%d));", channels);
    write_weights(w, m);
    if (resamples_bytes(w, m)) {
        weft_code_fragment in = weft_get_access(w, weft_get_fused_stage(w, m)->inputs[0]).buffer;
        weft_write_line(w, "if (is_word_aligned(%s)) {", in.text);
        weft_write_line(w, "global const uchar *address = get_pixel_address(%s, first, start, %d);",
                        in.text, channels);
        weft_write_line(w, "leading_samples = (ulong)address & 3;");
        weft_write_line(w,
                        "resample_words(segment, address - leading_samples, leading_samples + "
                        "(last - first) * %d, %s.stride, "
                        "weights, taps);",
                        channels, in.text);
        weft_write_line(w, "} else");
    }
    weft_write_line(w,
                    "for (int x = first + get_local_id(0); x < last; x += WEFT_WORK_GROUP_SIZE) {");
    weft_write_line(w, "row_block column = {{0}};");
    write_column(w, m, "column");
    weft_write_line(w, "store_segment_column(segment, x - first, column, %d);", channels);
    weft_write_line(w, "}");
}

// A segment that serves all of the group's columns is computed once.
static void write_horizontal_resample(weft_writer *w, int m) {
    int channels = weft_get_fused_stage(w, m)->stage->channels;
    int taps = w->offsets[m].header + WEFT_HEADER_EXTENT;
    weft_write_line(w, "global const int *starts = %s;", weft_get_index_table(w, m, 0).text);
    weft_write_line(w, "const int end = starts[right - 1] + ints[%d];", taps);
    weft_write_line(
        w, "for (int first = starts[left]; first < end; first += SEGMENT_COLUMNS(%d)) {", channels);
    weft_write_line(w, "if (first != loaded_column) {");
    weft_write_line(w, "loaded_column = first;");
    weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
    write_segment(w, weft_get_fused_stage(w, m)->inputs[0]);
    weft_write_line(w, "barrier(CLK_LOCAL_MEM_FENCE);");
    weft_write_line(w, "}");
    weft_write_line(w, "if (x < right)");
    weft_write_line(w,
                    "    sums = accumulate_segment(sums, segment, leading_samples, first, x, "
                    "starts, %s, ints[%d], %d);",
                    weft_get_float_table(w, m).text, taps, channels);
    weft_write_line(w, "}");
}

void weft_write_gpu_block_value(weft_writer *w, int m) {
    weft_write_line(w, "const int y = int_clamp(top + row, first_row, end_row - 1);");
    weft_write_line(w, "const pixel %s = get_block_row(sums, row, %d);",
                    weft_get_value_name(m).text, weft_get_fused_stage(w, m)->stage->channels);
    w->declared = weft_get_stage_bit(m);
    weft_write_value(w, weft_get_result_index(w));
}

static void write_block_store(weft_writer *w, int m) {
    int result = weft_get_result_index(w);
    weft_write_line(w, "if (x < right) {");
    weft_write_line(w, "UNROLLED for (int row = 0; row < %d; row++) {", WEFT_GPU_ROW_BLOCK);
    weft_write_gpu_block_value(w, m);
    weft_write_line(w, "if (y == top + row)");
    weft_write_line(w, "    store_out(get_pixel_address(out, x, y, %d), %s);",
                    weft_get_access(w, result).pixel_size, weft_get_value_name(result).text);
    weft_write_line(w, "}");
    weft_write_line(w, "}");
}

void weft_write_gpu_resampling(weft_writer *w, int m) {
    bool is_planar = weft_stage_is_planar_output(weft_group_get_result(w->group));
    int result = weft_get_result_index(w);
    const weft_stage *stage = weft_get_fused_stage(w, m)->stage;
    weft_write_line(
        w, "const int first_row = schedule->rows[%d].begin, end_row = schedule->rows[%d].end;",
        result, result);
    weft_write_line(w, "const int columns = schedule->column_count;");
    weft_write_line(
        w, "const int left = get_group_id(0) * columns, right = int_min(left + columns, ints[%d]);",
        w->offsets[m].header);
    weft_write_line(w, "const int top = (first_row & -WEFT_GPU_ROW_BLOCK) + get_group_id(1) * "
                       "WEFT_GPU_ROW_BLOCK;");
    if (stage->resample.axis == WEFT_X) {
        weft_write_line(w, "local float4 segment[PADDED_INDEX(SEGMENT_LENGTH)];");
        weft_write_line(w, "int loaded_column = -1, leading_samples = 0;");
    }
    if (is_planar)
        weft_write_line(w, "DECLARE_CHROMA_EXCHANGE;");
    weft_write_line(w, "for (int first_column = left; first_column < right; first_column += "
                       "WEFT_WORK_GROUP_SIZE) {");
    weft_write_line(w, "const int x = first_column + get_local_id(0);");
    weft_write_line(w, "row_block sums = {{0}};");
    if (stage->resample.axis == WEFT_X)
        write_horizontal_resample(w, m);
    if (stage->resample.axis == WEFT_Y) {
        weft_write_line(w, "if (x < right) {");
        write_weights(w, m);
        write_column(w, m, "sums");
        weft_write_line(w, "}");
    }
    if (is_planar)
        weft_write_gpu_planar_block_store(w, m);
    else
        write_block_store(w, m);
    weft_write_line(w, "}");
}
