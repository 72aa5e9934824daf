// The numbers that a kernel reads instead of compiling in. Each stage's fixed part comes first, at
// offsets that depend only on the kernel's structure; arrays of any length follow.
#include "codegen/writer.h"
#include "plan/byte_permutation.h"

static int get_word_count(const weft_string_buffer *table) {
    return (int)(table->length / sizeof(int));
}

// Returns the offset of the first.
static int append_words(weft_string_buffer *table, const void *words, int count) {
    int offset = get_word_count(table);
    weft_string_buffer_append(table, words, count * sizeof(int));
    return offset;
}

static int reserve_array_offset(weft_string_buffer *table, bool has_array) {
    return has_array ? append_words(table, &(int){0}, 1) : 0;
}

// Records at `offset` where the next words go, which is aligned for loads of four words.
static void begin_array(weft_string_buffer *table, int offset) {
    append_words(table, (int[4]){}, -get_word_count(table) & 3);
    if (!table->failed)
        ((int *)table->data)[offset] = get_word_count(table);
}

static void append_array(weft_string_buffer *table, int offset, const void *words, int count) {
    if (offset) {
        begin_array(table, offset);
        append_words(table, words, count);
    }
}

static weft_stage_arguments get_arguments(const weft_fused_stage *fused) {
    return fused->buffer < 0 ? weft_stage_get_arguments(fused->stage) : (weft_stage_arguments){};
}

static weft_argument_offsets append_fixed_part(weft_string_buffer *table,
                                               const weft_fused_stage *fused) {
    weft_stage_arguments arguments = get_arguments(fused);
    int header[WEFT_HEADER_LENGTH] = {[WEFT_HEADER_WIDTH] = fused->stage->size[WEFT_X],
                                      [WEFT_HEADER_HEIGHT] = fused->stage->size[WEFT_Y],
                                      [WEFT_HEADER_EXTENT] = arguments.extent,
                                      [WEFT_HEADER_SHIFT] = arguments.shift,
                                      [WEFT_HEADER_BLOCK_ROWS] = arguments.block_rows};
    weft_argument_offsets offsets = {.header = append_words(table, header, WEFT_HEADER_LENGTH)};
    offsets.numbers = append_words(table, arguments.numbers.values, arguments.numbers.count);
    offsets.table = reserve_array_offset(table, arguments.table.count);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(offsets.index_tables); i++)
        offsets.index_tables[i] = reserve_array_offset(table, arguments.index_tables[i].count);
    return offsets;
}

void weft_write_argument_table(weft_writer *w, weft_string_buffer *table) {
    for (int m = 0; m < w->group->stage_count; m++)
        w->offsets[m] = append_fixed_part(table, weft_get_fused_stage(w, m));
    if (w->group->permutation.moves_samples) {
        int offset = reserve_array_offset(table, true);
        w->offsets[weft_get_result_index(w)].permutation_blocks = offset;
        begin_array(table, offset);
        weft_group_write_permutation_blocks(w->plan, w->group, table);
    }
    for (int m = 0; m < w->group->stage_count; m++) {
        weft_stage_arguments arguments = get_arguments(weft_get_fused_stage(w, m));
        const weft_argument_offsets *offsets = &w->offsets[m];
        append_array(table, offsets->table, arguments.table.values, arguments.table.count);
        for (int i = 0; i < WEFT_ARRAY_LENGTH(offsets->index_tables); i++)
            append_array(table, offsets->index_tables[i], arguments.index_tables[i].values,
                         arguments.index_tables[i].count);
    }
}

weft_code_fragment weft_get_header_field(const weft_writer *w, int m, int field) {
    return weft_format_fragment("ints[%d]", w->offsets[m].header + field);
}

weft_code_fragment weft_get_float_table(const weft_writer *w, int m) {
    return weft_format_fragment("(floats + ints[%d])", w->offsets[m].table);
}

weft_code_fragment weft_get_index_table(const weft_writer *w, int m, int index) {
    return weft_format_fragment("(ints + ints[%d])", w->offsets[m].index_tables[index]);
}

void weft_write_function_arguments(weft_writer *w, int m) {
    const weft_function *function = weft_stage_get_function(weft_get_fused_stage(w, m)->stage);
    for (int i = 0; i < function->constants.count; i++)
        weft_string_buffer_printf(w->source, ", %d", function->constants.values[i]);
    for (int i = 0; i < function->numbers.count; i++)
        weft_string_buffer_printf(w->source, ", floats[%d]", w->offsets[m].numbers + i);
    if (function->table.count)
        weft_string_buffer_printf(w->source, ", %s", weft_get_float_table(w, m).text);
}
