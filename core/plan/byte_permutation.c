#include "plan/byte_permutation.h"

#include "../kernels/cpu_schedule.h"

enum { BLOCK = WEFT_PERMUTATION_BLOCK, WINDOW = 2 * BLOCK };

// The input samples that each of r, g, b and a depends on, as sets of bits.
typedef struct sample_dependencies {
    unsigned channels[4];
} sample_dependencies;

static weft_pixel_format get_format(const weft_plan *plan, const weft_fusion_group *group, int m) {
    return plan->storage[group->stages[m].stage->index].format;
}

static sample_dependencies get_load_dependencies(weft_pixel_format format) {
    sample_dependencies dependencies;
    for (int c = 0; c < 4; c++) {
        int sample = weft_order_find_channel(format.order, "rgba"[c]);
        dependencies.channels[c] = sample < 0 ? 0 : 1U << sample;
    }
    return dependencies;
}

// As with_channels in kernels/pixel.cl.
static sample_dependencies convert_channels(sample_dependencies dependencies, int channels) {
    return (sample_dependencies){{dependencies.channels[0],
                                  dependencies.channels[channels < 3 ? 0 : 1],
                                  dependencies.channels[channels < 3 ? 0 : 2],
                                  weft_has_alpha(channels) ? dependencies.channels[3] : 0}};
}

static sample_dependencies get_point_dependencies(const weft_fused_stage *fused,
                                                  const sample_dependencies *earlier) {
    const weft_function *function = &fused->stage->point.function;
    bool mixes = function->scope == WEFT_SCOPE_PIXEL && !function->separable;
    sample_dependencies dependencies = {0};
    for (int k = 0; k < fused->input_count; k++)
        for (int c = 0; c < 4; c++)
            for (int other = 0; other < 4; other++)
                if (function->selects_channels ? other == function->constants.values[c]
                                               : mixes || other == c)
                    dependencies.channels[c] |= earlier[fused->inputs[k]].channels[other];
    return convert_channels(dependencies, fused->stage->channels);
}

// Fills `dependencies` for each stage. False if one is not a function of the input's pixel alone.
static bool trace_dependencies(const weft_plan *plan, const weft_fusion_group *group,
                               weft_byte_permutation *permutation,
                               sample_dependencies *dependencies) {
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        const weft_stage *stage = fused->stage;
        for (int k = 0; k < fused->input_count; k++) {
            assert(fused->inputs[k] >= 0);
            if (fused->inputs[k] == permutation->input &&
                permutation->remapped != permutation->input)
                return false;
        }
        if (fused->buffer >= 0 && stage->kind == WEFT_STAGE_REDUCE) {
            dependencies[m] = (sample_dependencies){0};
        } else if (fused->buffer >= 0 && permutation->input < 0) {
            permutation->input = permutation->remapped = m;
            dependencies[m] = get_load_dependencies(get_format(plan, group, m));
        } else if (weft_fused_stage_is(fused, WEFT_STAGE_REMAP) && m == permutation->input + 1 &&
                   !stage->remap.transposed && !stage->remap.has_background) {
            assert(permutation->input >= 0); // a remap is never the first stage
            permutation->remapped = m;
            dependencies[m] = convert_channels(dependencies[permutation->input], stage->channels);
        } else if (weft_fused_stage_is(fused, WEFT_STAGE_POINT) &&
                   !stage->point.function.positional) {
            permutation->maps_values |= !stage->point.function.selects_channels;
            dependencies[m] = get_point_dependencies(fused, dependencies);
        } else if (weft_fused_stage_is(fused, WEFT_STAGE_OUTPUT) &&
                   !weft_stage_is_planar_output(stage)) {
            assert(fused->input_count > 0);
            dependencies[m] = dependencies[fused->inputs[0]];
        } else {
            return false;
        }
    }
    return true;
}

static int get_sample_count(weft_pixel_format format) {
    return (int)strlen(weft_order_describe(format.order)->stored);
}

static bool find_permutation(const weft_plan *plan, const weft_fusion_group *group,
                             weft_byte_permutation *permutation) {
    sample_dependencies dependencies[WEFT_MAX_FUSED_STAGES] = {0};
    *permutation = (weft_byte_permutation){.input = -1, .remapped = -1};
    if (!trace_dependencies(plan, group, permutation, dependencies))
        return false;
    int last = weft_group_get_result_index(group);
    weft_pixel_format in = get_format(plan, group, permutation->input),
                      out = get_format(plan, group, last);
    permutation->moves_samples = permutation->remapped != permutation->input ||
                                 get_sample_count(in) != get_sample_count(out);
    for (int i = 0; i < get_sample_count(out); i++) {
        char channel = weft_order_describe(out.order)->stored[i];
        unsigned bits = dependencies[last].channels[strchr("rgba", channel) - "rgba"];
        if (bits & (bits - 1))
            return false;
        permutation->samples[i] =
            bits ? __builtin_ctz(bits) : weft_min(i, get_sample_count(in) - 1);
        permutation->maps_values |= !bits; // a table makes a constant of any sample
        permutation->moves_samples |= permutation->samples[i] != i;
    }
    const weft_sample_info *sample = weft_sample_describe(in.sample);
    return in.sample == out.sample && !sample->bits[0] &&
           (!permutation->maps_values || sample->size == 1);
}

void weft_group_find_byte_permutation(const weft_plan *plan, weft_fusion_group *group) {
    if (plan->schedule != WEFT_SCHEDULE_CPU || !find_permutation(plan, group, &group->permutation))
        group->permutation = (weft_byte_permutation){0};
    // What is left for floats is too little to be worth a ring, and so a tile has whole rows.
    for (int m = 0; weft_group_has_byte_permutation(group) && m < group->stage_count; m++)
        group->stages[m].is_materialized = false;
}

// In bytes.
typedef struct byte_sizes {
    int sample, in_pixel, out_pixel, in_row;
} byte_sizes;

// Fills `offsets` for the block from byte `first` of a row on, and returns where its window begins.
// That is negative if no window holds them all.
static int find_window(const weft_byte_permutation *permutation, const int *indices,
                       byte_sizes size, int first, uint8_t *offsets) {
    int from[BLOCK];
    int start = size.in_row - WINDOW;
    for (int i = 0, x = first / size.out_pixel, byte = first % size.out_pixel; i < BLOCK; i++) {
        from[i] = (indices ? indices[x] : x) * size.in_pixel +
                  permutation->samples[byte / size.sample] * size.sample + byte % size.sample;
        start = weft_min(start, from[i]);
        byte = byte + 1 < size.out_pixel ? byte + 1 : 0;
        x += byte == 0;
    }
    for (int i = 0; i < BLOCK; i++) {
        if (from[i] - start >= WINDOW)
            return -1;
        offsets[i] = (uint8_t)(from[i] - start);
    }
    return start;
}

void weft_group_write_permutation_blocks(const weft_plan *plan, const weft_fusion_group *group,
                                         weft_string_buffer *table) {
    const weft_byte_permutation *permutation = &group->permutation;
    const weft_stage *input = group->stages[permutation->input].stage;
    const int *indices =
        permutation->remapped == permutation->input
            ? nullptr
            : group->stages[permutation->remapped].stage->remap.indices[WEFT_X].values;
    weft_pixel_format in = get_format(plan, group, permutation->input);
    byte_sizes size = {
        weft_sample_describe(in.sample)->size, (int)weft_pixel_size(in),
        (int)weft_pixel_size(get_format(plan, group, weft_group_get_result_index(group))),
        (int)weft_plan_get_row_size(plan, input)};
    int bytes = weft_group_get_result(group)->size[WEFT_X] / BLOCK * BLOCK * size.out_pixel;
    weft_permutation_block block = {};
    for (int first = 0; block.start >= 0; first += BLOCK) {
        block.start =
            first < bytes ? find_window(permutation, indices, size, first, block.offsets) : -1;
        weft_string_buffer_append(table, &block, sizeof block);
    }
}
