#include "plan/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const weft_stage *get_placeholder(weft_builder *builder) {
    builder->placeholder = (weft_stage){.size = {1, 1}, .channels = 1};
    return &builder->placeholder;
}

const weft_stage *weft_builder_reject(weft_builder *builder, const char *format, ...) {
    if (builder->status == WEFT_OK) {
        char reason[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        builder->status =
            weft_fail(builder->error, WEFT_ERROR_IMAGE, "node '%s': %s", builder->label, reason);
    }
    return get_placeholder(builder);
}

void *weft_builder_alloc(weft_builder *builder, size_t count, size_t size) {
    if (builder->status != WEFT_OK)
        return nullptr;
    void *memory = weft_arena_alloc(builder->arena, count, size);
    if (!memory)
        builder->status = weft_fail_memory(builder->error);
    return memory;
}

static const void *copy_array(weft_builder *builder, const void *objects, size_t count,
                              size_t size) {
    void *memory = objects ? weft_builder_alloc(builder, count, size) : nullptr;
    return memory ? memcpy(memory, objects, count * size) : nullptr;
}

const char *weft_builder_copy_string(weft_builder *builder, const char *string) {
    return string ? copy_array(builder, string, strlen(string) + 1, 1) : nullptr;
}

weft_floats weft_builder_copy_floats(weft_builder *builder, weft_floats floats) {
    return (weft_floats){copy_array(builder, floats.values, floats.count, sizeof(float)),
                         floats.count};
}

weft_bytes weft_builder_copy_bytes(weft_builder *builder, weft_bytes bytes) {
    const uint8_t *data = copy_array(builder, bytes.data, bytes.size, 1);
    return (weft_bytes){data, data ? bytes.size : 0};
}

weft_floats weft_builder_create_floats(weft_builder *builder, const double *numbers, int count) {
    float *values = weft_builder_alloc(builder, count, sizeof(float));
    for (int i = 0; values && i < count; i++)
        values[i] = (float)numbers[i];
    return (weft_floats){values, count};
}

weft_function weft_builder_copy_function(weft_builder *builder, const weft_function *function) {
    weft_function copy = *function;
    copy.name = weft_builder_copy_string(builder, copy.name);
    copy.text = weft_builder_copy_string(builder, copy.text);
    copy.constants.values =
        copy_array(builder, copy.constants.values, copy.constants.count, sizeof(int));
    copy.numbers = weft_builder_copy_floats(builder, copy.numbers);
    copy.table = weft_builder_copy_floats(builder, copy.table);
    return copy;
}

// Its first input is only one plane, and so says nothing about the last channel.
static bool is_plane_merge(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_POINT && stage->point.function.decodes_planes &&
           stage->input_count > 1;
}

const weft_stage *weft_add_stage(weft_builder *builder, const weft_stage *stage) {
    // Inside a node, an image may be wider than the limit by its margins.
    if (stage->size[WEFT_X] > 8 * WEFT_MAX_DIMENSION ||
        stage->size[WEFT_Y] > 8 * WEFT_MAX_DIMENSION)
        return weft_builder_reject(builder, "the image would be larger than %d pixels a side",
                                   WEFT_MAX_DIMENSION);
    if (builder->stage_count == builder->stage_capacity) {
        int capacity = 2 * builder->stage_capacity + 16;
        weft_stage **stages =
            (weft_stage **)weft_builder_alloc(builder, capacity, sizeof(weft_stage *));
        if (!stages)
            return get_placeholder(builder);
        for (int i = 0; i < builder->stage_count; i++)
            stages[i] = builder->stages[i];
        builder->stages = stages;
        builder->stage_capacity = capacity;
    }
    const char *label = weft_builder_copy_string(builder, builder->label);
    weft_stage *added = weft_builder_alloc(builder, 1, sizeof *added);
    if (!added)
        return get_placeholder(builder);
    *added = *stage;
    added->label = label;
    if (stage->input_count && !stage->profile.size)
        added->profile = stage->inputs[0]->profile;
    if (stage->input_count && !is_plane_merge(stage))
        added->color.has_extra_band |= stage->inputs[0]->color.has_extra_band;
    added->color.has_extra_band &= stage->channels % 2 == 0;
    added->pass = 0;
    for (int k = 0; k < stage->input_count; k++) {
        const weft_stage *input = stage->inputs[k];
        bool needs_next_pass = input->kind == WEFT_STAGE_REDUCE ||
                               (input->is_persistent && !weft_stage_needs_full_image(stage));
        added->pass = weft_max(added->pass, input->pass + needs_next_pass);
    }
    added->index = builder->stage_count;
    builder->stages[builder->stage_count++] = added;
    return added;
}

weft_stage weft_make_unary_stage(weft_stage_kind kind, const weft_stage *input) {
    return (weft_stage){.kind = kind,
                        .size = {input->size[WEFT_X], input->size[WEFT_Y]},
                        .channels = input->channels,
                        .input_count = 1,
                        .inputs = {input}};
}
