#include <weft/explain.h>

#include "api/pipeline.h"
#include "base/error.h"
#include "base/options.h"
#include "base/pixel_format.h"
#include "codegen/codegen.h"
#include "plan/launch_schedule.h"

// Such as "buffer 0: 400x300 rgbf32".
static void append_buffer(weft_string_buffer *text, const weft_plan *plan,
                          const weft_stage *stage) {
    if (stage->kind == WEFT_STAGE_REDUCE) {
        const int *cells = stage->reduction.cells;
        weft_string_buffer_printf(text, "tables for %dx%d cells", cells[WEFT_X], cells[WEFT_Y]);
        return;
    }
    const weft_stage *owner = weft_stage_get_buffer_owner(stage);
    const weft_storage *storage = &plan->storage[owner->index];
    weft_string_buffer_append_string(text, owner == stage ? "" : "part of ");
    if (storage->slot < 0)
        weft_stage_describe(owner, text);
    else
        weft_string_buffer_printf(text, "buffer %d", storage->slot);
    char format[WEFT_FORMAT_NAME_SIZE];
    weft_string_buffer_printf(text, ": %dx%d %s", stage->size[WEFT_X], stage->size[WEFT_Y],
                              weft_pixel_format_name(storage->format, format));
}

static void append_plan_text(weft_string_buffer *text, const weft_plan *plan) {
    bool cpu = plan->schedule == WEFT_SCHEDULE_CPU;
    weft_string_buffer_printf(text, "%s schedule: %d kernel%s, %d intermediate buffer%s\n",
                              cpu ? "CPU" : "GPU", plan->group_count,
                              plan->group_count == 1 ? "" : "s", plan->slot_count,
                              plan->slot_count == 1 ? "" : "s");
    for (int g = 0; g < plan->group_count; g++) {
        const weft_fusion_group *group = &plan->groups[g];
        weft_string_buffer_printf(text, "\nkernel %d\n", g + 1);
        for (const weft_fused_stage *fused = group->stages;
             fused < group->stages + group->stage_count; fused++) {
            if (fused->stage->kind == WEFT_STAGE_OUTPUT)
                continue;
            weft_string_buffer_printf(text, "  %-18s ",
                                      fused->buffer < 0 ? fused->stage->label : "reads");
            if (fused->buffer < 0)
                weft_stage_describe(fused->stage, text);
            else
                append_buffer(text, plan, fused->stage);
            weft_string_buffer_append_string(text, !fused->is_materialized ? "\n"
                                                   : cpu                   ? " [ring of rows]\n"
                                                                           : " [local tile]\n");
        }
        weft_string_buffer_printf(text, "  %-18s ", "writes");
        append_buffer(text, plan, weft_group_get_result(group));
        weft_string_buffer_append_string(text, "\n");
    }
}

// Opens a label, and leaves its quotes open.
static void append_dot_label(weft_string_buffer *text, const char *label) {
    weft_string_buffer_append_string(text, "label=\"");
    for (; *label; label++)
        weft_string_buffer_printf(text, "%s%c", *label == '"' || *label == '\\' ? "\\" : "",
                                  *label);
    weft_string_buffer_append_string(text, "\\n");
}

static void append_dot_buffer(weft_string_buffer *text, const weft_plan *plan,
                              const weft_stage *stage) {
    weft_string_buffer_printf(text, "  image%d [shape=cylinder, ", stage->index);
    append_dot_label(text, stage->label);
    append_buffer(text, plan, stage);
    weft_string_buffer_append_string(text, "\"];\n");
}

static void append_dot_kernel(weft_string_buffer *text, const weft_fusion_group *group, int g) {
    weft_string_buffer_printf(text, "  subgraph cluster%d {\n    label=\"kernel %d\";\n", g, g + 1);
    for (int m = 0; m < group->stage_count; m++)
        if (group->stages[m].buffer < 0) {
            weft_string_buffer_printf(text, "    step%d_%d [", g, m);
            append_dot_label(text, group->stages[m].stage->label);
            weft_stage_describe(group->stages[m].stage, text);
            weft_string_buffer_append_string(text, "\"];\n");
        }
    weft_string_buffer_append_string(text, "  }\n");
    for (int m = 0; m < group->stage_count; m++)
        for (int k = 0; k < group->stages[m].input_count; k++) {
            int from = group->stages[m].inputs[k];
            if (group->stages[from].buffer < 0)
                weft_string_buffer_printf(text, "  step%d_%d -> step%d_%d;\n", g, from, g, m);
            else
                weft_string_buffer_printf(text, "  image%d -> step%d_%d;\n",
                                          group->stages[from].stage->index, g, m);
        }
    weft_string_buffer_printf(text, "  step%d_%d -> image%d;\n", g,
                              weft_group_get_result_index(group),
                              weft_group_get_result(group)->index);
}

static void append_plan_dot(weft_string_buffer *text, const weft_plan *plan) {
    weft_string_buffer_append_string(text, "digraph plan {\n  node [shape=box];\n");
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_stage *stage = plan->stages[i];
        if (!plan->storage[i].is_stored)
            continue;
        append_dot_buffer(text, plan, stage);
        if (stage->kind == WEFT_STAGE_VIEW)
            weft_string_buffer_printf(text, "  image%d -> image%d [style=dashed];\n",
                                      stage->inputs[0]->index, i);
    }
    for (int g = 0; g < plan->group_count; g++)
        append_dot_kernel(text, &plan->groups[g], g);
    weft_string_buffer_append_string(text, "}\n");
}

static weft_status append_kernel_sources(weft_string_buffer *text, const weft_plan *plan,
                                         weft_error *error) {
    weft_status status = WEFT_OK;
    for (int g = 0; g < plan->group_count && status == WEFT_OK; g++) {
        const weft_stage *result = weft_group_get_result(&plan->groups[g]);
        weft_kernel_code code = {0};
        if (result->kind != WEFT_STAGE_EXTERNAL_KERNEL)
            status = weft_generate_kernel(
                plan, &plan->groups[g],
                weft_group_select_work_group_size(plan, &plan->groups[g], SIZE_MAX), &code, error);
        if (status == WEFT_OK)
            weft_string_buffer_printf(text, "// ---- Kernel %d of %d, a program of its own\n\n%s\n",
                                      g + 1, plan->group_count,
                                      code.source.data ? code.source.data
                                                       : result->external_kernel.source);
        weft_kernel_code_free(&code);
    }
    return status;
}

weft_status weft_pipeline_explain(const weft_pipeline *pipeline,
                                  const weft_explain_options *options, char **text,
                                  weft_error *error) {
    weft_explain_options resolved;
    weft_options_read(&resolved, sizeof resolved, options);
    const weft_graph *graph = weft_pipeline_get_graph(pipeline);
    weft_request request = {.exact = resolved.exact};
    for (int i = 0; i < graph->source_count; i++)
        request.sources[i] = (weft_source){
            resolved.width ? resolved.width : 4000, resolved.height ? resolved.height : 3000,
            .format = resolved.format.order ? resolved.format
                                            : weft_make_canonical_format(3, WEFT_UNORM8)};
    weft_plan plan;
    weft_string_buffer buffer = {0};
    weft_status status = weft_plan_create(
        graph, &request, resolved.schedule ? resolved.schedule : WEFT_SCHEDULE_CPU, &plan, error);
    if (status == WEFT_OK && resolved.form == WEFT_EXPLAIN_SOURCE)
        status = append_kernel_sources(&buffer, &plan, error);
    else if (status == WEFT_OK)
        (resolved.form == WEFT_EXPLAIN_DOT ? append_plan_dot : append_plan_text)(&buffer, &plan);
    weft_plan_free(&plan);
    *text = status == WEFT_OK ? weft_string_buffer_detach(&buffer) : nullptr;
    weft_string_buffer_free(&buffer);
    return status == WEFT_OK && !*text ? weft_fail_memory(error) : status;
}
