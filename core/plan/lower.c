// From a graph's nodes to stages.
#include "plan/outputs.h"
#include "plan/sources.h"

static weft_status check_reduced_planes(const weft_source *source, const weft_image_layout *layout,
                                        weft_error *error) {
    if (layout->plane_count > 1 && !layout->color.has_extra_band &&
        weft_has_alpha(weft_image_layout_get_channel_count(layout)))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the %d reduced planes have alpha, which must weight the other planes",
                         layout->plane_count);
    for (int i = 0; i < layout->plane_count; i++) {
        const weft_reduced_plane *plane = &source->reduced_planes[i];
        for (int axis = 0; axis < 2; axis++)
            if (plane->size[axis] < 1 || !(plane->step[axis] > 0))
                return weft_fail(error, WEFT_ERROR_USAGE,
                                 "reduced plane %d: size is %d and step is %g; expected positive "
                                 "values",
                                 i, plane->size[axis], plane->step[axis]);
    }
    return WEFT_OK;
}

static weft_status check_source(const weft_source *source, const weft_image_layout *layout,
                                const char *name, weft_error *error) {
    if (source->width < 1 || source->height < 1)
        return weft_fail(error, WEFT_ERROR_USAGE, "the input '%s' has no pixels: it is %dx%d", name,
                         source->width, source->height);
    if (source->width > WEFT_MAX_DIMENSION || source->height > WEFT_MAX_DIMENSION)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "%dx%d is larger than the limit of %d pixels a side", source->width,
                         source->height, WEFT_MAX_DIMENSION);
    if (source->orientation < 0 || source->orientation > 8)
        return weft_fail(error, WEFT_ERROR_USAGE, "orientation %d is not 1 to 8",
                         source->orientation);
    WEFT_TRY(weft_image_layout_check(layout, error));
    if (weft_source_has_reduced_planes(source))
        return check_reduced_planes(source, layout, error);
    return WEFT_OK;
}

// The type that a node's result is rounded to, if only outputs read it and they agree; else 0.
// NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): a weft_sample of 0 means none
static weft_sample get_final_sample(const weft_plan *plan, const weft_graph *graph,
                                    const weft_request *request, int node, bool has_alpha) {
    for (int i = node + 1; i < graph->node_count; i++)
        for (int k = 0; k < graph->nodes[i].input_count; k++)
            if (graph->nodes[i].inputs[k] == node)
                return 0;
    weft_sample common_sample = 0;
    for (int i = 0; i < graph->output_count; i++) {
        if (graph->outputs[i].from != node)
            continue;
        const weft_target *target = &request->targets[i];
        weft_sample sample = weft_target_get_sample(target, plan);
        bool applies_alpha = target->flatten || target->format.premultiplied ||
                             target->layout.planes[0].format.premultiplied;
        if ((common_sample && common_sample != sample) || (has_alpha && applies_alpha))
            return 0;
        common_sample = sample;
    }
    return common_sample;
}
// NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)

weft_status weft_plan_lower(weft_plan *plan, const weft_graph *graph, const weft_request *request,
                            weft_error *error) {
    weft_builder builder = {.exact = request->exact,
                            .on_gpu = plan->schedule == WEFT_SCHEDULE_GPU,
                            .arena = &plan->arena,
                            .persistent_memory_limit = request->persistent_memory_limit,
                            .error = error};
    const weft_stage **stages =
        WEFT_NEW(&plan->arena, const weft_stage *, WEFT_MAX_SOURCES + graph->node_count);
    plan->output_layouts = WEFT_NEW(&plan->arena, weft_image_layout, graph->output_count);
    plan->output_geometries = WEFT_NEW(&plan->arena, weft_geometry, graph->output_count);
    if (!stages || plan->arena.failed)
        return weft_fail_memory(error);
    const weft_stage **results = stages + WEFT_MAX_SOURCES; // sources have negative indices

    for (int i = 0; i < graph->source_count; i++) {
        const weft_source *source = &request->sources[i];
        plan->source_layouts[i] = weft_source_get_layout(source);
        WEFT_TRY(check_source(source, &plan->source_layouts[i], graph->sources[i], error));
        builder.label = graph->sources[i];
        results[WEFT_NODE_SOURCE - i] = weft_add_source(&builder, plan, i, source);
    }
    for (int i = 0; i < graph->node_count && builder.status == WEFT_OK; i++) {
        const weft_node *node = &graph->nodes[i];
        const weft_stage *inputs[WEFT_MAX_INPUTS] = {};
        for (int k = 0; k < node->input_count; k++)
            inputs[k] = results[node->inputs[k]];
        builder.label = node->id;
        builder.final_sample = get_final_sample(plan, graph, request, i,
                                                !inputs[0] || weft_stage_has_alpha(inputs[0]));
        results[i] = node->filter->lower(&builder, node, inputs);
    }
    WEFT_TRY(builder.status);
    builder.label = "output";
    for (int i = 0; i < graph->output_count; i++)
        WEFT_TRY(weft_add_output(&builder, plan, i, results[graph->outputs[i].from],
                                 &request->targets[i]));

    plan->stages = (const weft_stage *const *)builder.stages;
    plan->stage_count = builder.stage_count;
    plan->source_count = graph->source_count;
    plan->output_count = graph->output_count;
    return WEFT_OK;
}
