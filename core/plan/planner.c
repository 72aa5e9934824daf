// Creates a plan: each step of planning, in order.
#include "base/error.h"
#include "plan/byte_permutation.h"
#include "plan/output_geometry.h"

// The full-size image of a source that has reduced planes exists only as a size.
static weft_status check_planes_exist(const weft_plan *plan, weft_error *error) {
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_stage *stage = plan->stages[i];
        if (plan->storage[i].is_stored && stage->kind == WEFT_STAGE_SOURCE &&
            stage->source.plane_index < 0)
            return weft_fail(error, WEFT_ERROR_USAGE,
                             "the input '%s' has reduced planes, but is not the first input, or "
                             "is read by something other than a resize with repeated borders",
                             stage->label);
    }
    return WEFT_OK;
}

weft_status weft_plan_create_for_device(const weft_graph *graph, const weft_request *request,
                                        weft_plan_device device, weft_plan *plan,
                                        weft_error *error) {
    *plan = (weft_plan){.schedule = device.schedule,
                        .local_memory_size = WEFT_DEFAULT_LOCAL_MEMORY_SIZE};
    if (device.local_memory_size < WEFT_DEFAULT_LOCAL_MEMORY_SIZE)
        plan->local_memory_size = (int)device.local_memory_size;
    WEFT_TRY(weft_plan_lower(plan, graph, request, error));
    WEFT_TRY(weft_plan_compute_geometries(plan, &request->sources[0], error));
    WEFT_TRY(weft_plan_fuse(plan, request->unfused, error));
    WEFT_TRY(check_planes_exist(plan, error));
    WEFT_TRY(weft_plan_assign_storage(plan, error));
    for (int g = 0; g < plan->group_count; g++)
        weft_group_find_byte_permutation(plan, &plan->groups[g]);
    return WEFT_OK;
}

weft_status weft_plan_create(const weft_graph *graph, const weft_request *request,
                             weft_schedule schedule, weft_plan *plan, weft_error *error) {
    weft_plan_device device = {schedule, WEFT_DEFAULT_LOCAL_MEMORY_SIZE};
    return weft_plan_create_for_device(graph, request, device, plan, error);
}
