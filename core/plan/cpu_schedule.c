#include "plan/cpu_schedule.h"

#include "../kernels/cpu_schedule.h"
#include "plan/fusion_group.h"

#include <limits.h>
#include <math.h>

enum {
    MAX_PASSES = WEFT_MAX_FUSED_STAGES + 1, // one for each stage, and one that stores the result
    MIN_TILE_PIXELS = 32 * 1024,            // less is not worth waking a thread for
    TILES_PER_CORE = 8,
    GUARD_FLOATS = 256, // on either side of the rings, for lanes beyond the image to read
};

typedef struct schedule_writer {
    const weft_fusion_group *group;
    weft_string_buffer *table;
    size_t cache_size;
    uint64_t pass_inputs[MAX_PASSES];
    weft_span rows[MAX_PASSES]; // that each pass computes for the current band
    int next_row[MAX_PASSES];
    int ring_rows[MAX_PASSES];
} schedule_writer;

static int get_table_offset(const schedule_writer *w) {
    return (int)(w->table->length / sizeof(int));
}

static void append_int(schedule_writer *w, int value) {
    weft_string_buffer_append(w->table, &value, sizeof value);
}

// How many rows a pass computes at once. The last pass computes the result, if no other does.
static int get_block_rows(const weft_fusion_group *group, int pass) {
    const weft_fused_stage *fused =
        &group->stages[weft_min(pass, weft_group_get_result_index(group))];
    return pass == group->stage_count && fused->is_materialized ? 1 : fused->traits.block_rows;
}

// The rows of each materialized stage that `pass` reads to compute `rows`.
static void compute_input_rows(const schedule_writer *w, int pass, weft_span rows,
                               weft_span *input_rows) {
    int top = weft_min(pass, weft_group_get_result_index(w->group));
    memset(input_rows, 0, top * sizeof *input_rows);
    input_rows[top] = rows;
    for (int m = top; m >= 0; m--) {
        const weft_fused_stage *fused = &w->group->stages[m];
        input_rows[m] = weft_span_clamp(input_rows[m], fused->stage->size[WEFT_Y]);
        if ((fused->is_materialized && m != pass) || input_rows[m].begin >= input_rows[m].end ||
            fused->is_direct)
            continue;
        for (int k = 0; k < fused->input_count; k++)
            input_rows[fused->inputs[k]] =
                weft_span_union(input_rows[fused->inputs[k]],
                                weft_stage_get_input_span(fused->stage, WEFT_Y, input_rows[m]));
    }
}

// Schedules `pass` up to row `end`, each block straight after the last row that it reads.
static void append_steps(schedule_writer *w, int pass, int end) {
    int block = get_block_rows(w->group, pass);
    for (int *row = &w->next_row[pass]; *row < end; *row += block) {
        weft_span input_rows[WEFT_MAX_FUSED_STAGES];
        weft_span block_span = {weft_max(*row, w->rows[pass].begin),
                                weft_min(*row + block, w->rows[pass].end)};
        if (w->pass_inputs[pass])
            compute_input_rows(w, pass, block_span, input_rows);
        for (int m = 0; m < pass; m++)
            if (w->pass_inputs[pass] & weft_get_stage_bit(m))
                append_steps(w, m, input_rows[m].end);
        for (int m = 0; m < pass; m++)
            if (w->pass_inputs[pass] & weft_get_stage_bit(m))
                w->ring_rows[m] = weft_max(w->ring_rows[m], w->next_row[m] - input_rows[m].begin);
        weft_string_buffer_append(w->table, &(weft_cpu_step){pass, *row}, sizeof(weft_cpu_step));
    }
}

static void append_band_steps(schedule_writer *w, weft_span rows) {
    const weft_fusion_group *group = w->group;
    weft_group_compute_spans(group, WEFT_Y, rows, w->rows);
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        w->rows[m] = weft_span_clamp(w->rows[m], fused->stage->size[WEFT_Y]);
        w->next_row[m] =
            w->rows[m].begin -
            (fused->traits.is_block_aligned ? w->rows[m].begin % get_block_rows(group, m) : 0);
    }
    w->rows[group->stage_count] = rows;
    w->next_row[group->stage_count] = rows.begin;
    append_steps(w, group->stage_count, rows.end);
}

// How much of a tile along `axis` would be halo: the result's pixels that it is worth.
static double estimate_halo(const weft_fusion_group *group, weft_axis axis) {
    weft_span spans[WEFT_MAX_FUSED_STAGES];
    int size = weft_group_get_result(group)->size[axis];
    weft_group_compute_spans(group, axis, (weft_span){size / 2, size / 2 + 1}, spans);
    double max_halo = 1;
    for (int m = 0; m < group->stage_count; m++)
        if (group->stages[m].is_materialized) {
            int length = weft_span_get_length(spans[m]) +
                         (axis == WEFT_Y ? get_block_rows(group, m) / 2 : 0);
            max_halo = fmax(max_halo, (double)length * size / group->stages[m].stage->size[axis]);
        }
    return max_halo;
}

// Enough bands to keep the cores evenly busy, but each many times as tall as its halo.
static int select_band_height(const weft_fusion_group *group, int height, int cores) {
    const weft_stage *result = weft_group_get_result(group);
    double pixels = 0;
    for (int m = 0; m < group->stage_count; m++)
        pixels = fmax(pixels, (double)group->stages[m].stage->size[WEFT_X] *
                                  group->stages[m].stage->size[WEFT_Y]);
    double max_band_count = pixels * height / result->size[WEFT_Y] / MIN_TILE_PIXELS;
    int bands_per_core =
        (int)fmax(fmin(TILES_PER_CORE, height / (16 * estimate_halo(group, WEFT_Y) * cores)), 1);
    int count = (int)fmax(fmin(max_band_count, bands_per_core * cores), 1);
    return weft_round_up(weft_divide_up(height, count), WEFT_LANES);
}

static int select_column_width(const schedule_writer *w) {
    const weft_fusion_group *group = w->group;
    int width = weft_group_get_result(group)->size[WEFT_X];
    double bytes = 1;
    for (int m = 0; m < group->stage_count; m++) {
        const weft_stage *stage = group->stages[m].stage;
        bytes += (double)w->ring_rows[m] * stage->channels * stage->size[WEFT_X] * sizeof(float);
    }
    double budget = w->cache_size / 2.0;
    int count = (int)ceil(fmin(bytes / budget, width / (8 * estimate_halo(group, WEFT_X))));
    return weft_round_up(weft_divide_up(width, count), WEFT_LANES);
}

// Appends each column's span for each pass, and finds the maximum width for each stage.
static int append_columns(schedule_writer *w, int *max_widths) {
    const weft_fusion_group *group = w->group;
    int width = weft_group_get_result(group)->size[WEFT_X];
    int column_width = select_column_width(w);
    for (int x = 0; x < width; x += column_width) {
        weft_span spans[MAX_PASSES];
        spans[group->stage_count] = (weft_span){x, weft_min(x + column_width, width)};
        weft_group_compute_spans(group, WEFT_X, spans[group->stage_count], spans);
        weft_string_buffer_append(w->table, spans, (group->stage_count + 1) * sizeof *spans);
        for (int m = 0; m < group->stage_count; m++)
            max_widths[m] = weft_max(max_widths[m], weft_span_get_length(spans[m]));
    }
    return weft_divide_up(width, column_width);
}

// Lays out stage `m`'s ring from `*float_count` on, and appends the table of where each row is in
// it.
static weft_ring_layout append_row_offsets(schedule_writer *w, int m, weft_span rows, int width,
                                           int64_t *float_count) {
    const weft_stage *stage = w->group->stages[m].stage;
    // An odd number of cache lines spreads the rows over the cache's sets.
    int plane_pitch = (weft_round_up(width, WEFT_LANES) + 6 * WEFT_LANES) | WEFT_LANES;
    int64_t pitch = (plane_pitch * stage->channels) | WEFT_LANES;
    int count = weft_max(w->ring_rows[m], get_block_rows(w->group, m));
    assert(count > 0);
    weft_ring_layout layout = {(int)*float_count, plane_pitch,
                               get_table_offset(w) - (rows.begin - WEFT_LANES),
                               (int)(count * pitch)};
    int overshoot = WEFT_LANES; // of a last block, which is computed and read in full
    for (int pass = 0; pass < w->group->stage_count; pass++)
        overshoot = weft_max(overshoot, get_block_rows(w->group, pass));
    for (int y = rows.begin - WEFT_LANES; y < rows.end + overshoot; y++)
        append_int(w, (int)(weft_clamp(y, 0, stage->size[WEFT_Y] - 1) % count * pitch));
    *float_count += (count + 1) * pitch;
    return layout;
}

// Appends the rings, and returns how many floats of scratch a worker needs.
static int64_t append_rings(schedule_writer *w, weft_span rows, const int *max_widths,
                            weft_cpu_schedule_header *header) {
    const weft_fusion_group *group = w->group;
    weft_span spans[WEFT_MAX_FUSED_STAGES];
    weft_ring_layout rings[WEFT_MAX_FUSED_STAGES] = {0};
    int64_t float_count =
        (1 + group->buffer_count) * (int)(WEFT_BOUNCE_SIZE / sizeof(float)) + GUARD_FLOATS;
    int64_t transpose_floats = 0;
    weft_group_compute_spans(group, WEFT_Y, rows, spans);
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        if (fused->is_materialized)
            rings[m] = append_row_offsets(w, m, spans[m], max_widths[m], &float_count);
        if (fused->traits.needs_transpose_buffer)
            transpose_floats = (int64_t)fmax(
                transpose_floats, (max_widths[fused->inputs[0]] + 4.0 * WEFT_LANES) * WEFT_LANES);
    }
    header->rings = get_table_offset(w);
    weft_string_buffer_append(w->table, rings, group->stage_count * sizeof *rings);
    header->transpose_buffer = (int)float_count;
    return float_count + transpose_floats + GUARD_FLOATS;
}

bool weft_cpu_build_schedule(const weft_fusion_group *group, const weft_launch_request *request,
                             weft_launch_schedule *schedule) {
    *schedule = (weft_launch_schedule){};
    weft_string_buffer *table = &schedule->table;
    weft_span rows = request->rows;
    schedule_writer w = {.group = group, .table = table, .cache_size = request->cache_size};
    for (int pass = 0; pass <= group->stage_count; pass++)
        w.pass_inputs[pass] = weft_group_get_pass_inputs(group, pass);
    int band_height =
        select_band_height(group, weft_span_get_length(rows), request->compute_unit_count);
    int band_count = weft_divide_up(weft_span_get_length(rows), band_height);
    weft_cpu_schedule_header header = {.bands = sizeof header / sizeof(int)};
    weft_string_buffer_append(table, &header, sizeof header);
    for (int band = 0; band <= band_count; band++)
        append_int(&w, 0);

    for (int band = 0; band <= band_count && !table->failed; band++) {
        ((int *)table->data)[header.bands + band] = get_table_offset(&w);
        int top = rows.begin + band * band_height;
        if (band < band_count)
            append_band_steps(&w, (weft_span){top, weft_min(top + band_height, rows.end)});
    }
    int max_widths[WEFT_MAX_FUSED_STAGES] = {};
    header.columns = get_table_offset(&w);
    header.column_count = append_columns(&w, max_widths);
    header.tile_count = header.column_count * band_count;
    int64_t float_count = append_rings(&w, rows, max_widths, &header);
    if (table->failed || float_count > INT_MAX)
        return false;
    header.scratch_floats = (int)float_count;
    memcpy(table->data, &header, sizeof header);
    int worker_count = weft_min(request->compute_unit_count, header.tile_count);
    schedule->group_counts[WEFT_X] = worker_count;
    schedule->group_counts[WEFT_Y] = 1;
    schedule->scratch_size =
        WEFT_SCRATCH_HEADER_SIZE + worker_count * (size_t)float_count * sizeof(float);
    return true;
}
