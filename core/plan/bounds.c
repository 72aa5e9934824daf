// Bounds inference: the rows and columns of each stage that a part of the outputs needs.
#include "plan/plan.h"

// What `stage` reads to compute the part of `span` that lies within it.
static weft_span get_clamped_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    span = weft_span_clamp(span, stage->size[axis]);
    return weft_span_is_empty(span) ? (weft_span){} : weft_stage_get_input_span(stage, axis, span);
}

int weft_plan_get_pass_count(const weft_plan *plan) {
    int pass_count = 1;
    for (int i = 0; i < plan->output_count; i++)
        pass_count = weft_max(pass_count, plan->outputs[i]->pass + 1);
    return pass_count;
}

weft_span weft_band_get_rows(const weft_plan *plan, weft_band band, const weft_stage *stage) {
    bool is_output = stage->kind == WEFT_STAGE_OUTPUT;
    if (band.pass && band.pass != (is_output ? weft_plan_get_pass_count(plan) : stage->pass + 1))
        return (weft_span){};
    int alignment = is_output ? stage->output.row_alignment : 1;
    int64_t block_count = weft_divide_up(stage->size[WEFT_Y], alignment);
    int count = weft_max(band.count, 1);
    weft_span rows = {(int)(block_count * band.index / count) * alignment,
                      (int)(block_count * (band.index + 1) / count) * alignment};
    return weft_span_clamp(rows, stage->size[WEFT_Y]);
}

// A stage that needs its full input runs once, with the last band of that input.
static weft_span get_persistent_rows(const weft_plan *plan, weft_band band,
                                     const weft_stage *stage) {
    weft_span rows = weft_band_get_rows(plan, band, stage);
    if (!weft_stage_needs_full_image(stage))
        return rows;
    return (weft_span){0, rows.end == stage->size[WEFT_Y] ? rows.end : 0};
}

void weft_plan_compute_rows(const weft_plan *plan, weft_band band, weft_span *rows) {
    for (int i = 0; i < plan->stage_count; i++)
        rows[i] = (weft_span){};
    for (int i = plan->stage_count - 1; i >= 0; i--) {
        const weft_stage *stage = plan->stages[i];
        bool is_stored = plan->storage[i].is_stored;
        if (is_stored && (stage->kind == WEFT_STAGE_OUTPUT || stage->kind == WEFT_STAGE_REDUCE))
            rows[i] = weft_band_get_rows(plan, band, stage);
        // An external kernel writes as many rows as it reads, and sees the full image unless that
        // is split.
        bool is_external = stage->kind == WEFT_STAGE_EXTERNAL_KERNEL;
        if (is_external && !weft_span_is_empty(rows[i]))
            rows[i] = band.count > 1 ? get_clamped_input_span(stage, WEFT_Y, rows[i])
                                     : (weft_span){0, stage->size[WEFT_Y]};
        if (is_stored && stage->is_persistent)
            rows[i] = get_persistent_rows(plan, band, stage);
        rows[i] = weft_span_clamp(rows[i], stage->size[WEFT_Y]);
        weft_span input_rows =
            is_external ? rows[i] : get_clamped_input_span(stage, WEFT_Y, rows[i]);
        for (int k = 0; k < stage->input_count; k++) {
            weft_span *span = &rows[stage->inputs[k]->index];
            *span = weft_span_union(*span, input_rows);
        }
    }
}

weft_span weft_plan_compute_columns(const weft_plan *plan, const weft_span *rows,
                                    const weft_stage *source) {
    weft_span columns = {};
    for (int i = source->index + 1; i < plan->stage_count; i++) {
        const weft_stage *stage = plan->stages[i];
        for (int k = 0; k < stage->input_count && !weft_span_is_empty(rows[i]); k++) {
            if (stage->inputs[k] != source)
                continue;
            if (stage->kind != WEFT_STAGE_REMAP || !stage->remap.transposed)
                return (weft_span){0, source->size[WEFT_X]};
            // A CPU transposes whole blocks of rows.
            weft_span blocks = {rows[i].begin / WEFT_LANES * WEFT_LANES,
                                weft_round_up(rows[i].end, WEFT_LANES)};
            columns = weft_span_union(
                columns, weft_remap_get_index_span(&stage->remap.indices[WEFT_Y], blocks));
        }
    }
    return columns;
}

void weft_group_compute_spans(const weft_fusion_group *group, weft_axis axis, weft_span result_span,
                              weft_span *spans) {
    for (int m = 0; m < group->stage_count; m++)
        spans[m] = m == weft_group_get_result_index(group) ? result_span : (weft_span){};
    for (int m = weft_group_get_result_index(group); m >= 0; m--) {
        const weft_fused_stage *fused = &group->stages[m];
        for (int k = 0; !fused->is_direct && k < fused->input_count; k++) {
            weft_span *span = &spans[fused->inputs[k]];
            *span = weft_span_union(*span, get_clamped_input_span(fused->stage, axis, spans[m]));
        }
    }
}
