#include "plan/launch_schedule.h"

#include "plan/cpu_schedule.h"
#include "plan/gpu_schedule.h"
#include "plan/reductions.h"
#include "plan/tile_kernels.h"

enum { GPU_REDUCTION_WORK_GROUP_SIZE = 256 };

int weft_group_select_work_group_size(const weft_plan *plan, const weft_fusion_group *group,
                                      size_t limit) {
    if (plan->schedule == WEFT_SCHEDULE_CPU)
        return 1;
    const weft_stage *tile_kernel = weft_group_get_tile_kernel(group);
    int size = WEFT_GPU_WORK_GROUP_SIZE;
    if (tile_kernel)
        size = tile_kernel->tile_kernel.tiling.work_group_size;
    else if (weft_group_get_reduction(group))
        size = GPU_REDUCTION_WORK_GROUP_SIZE;
    while (size > 1 && (size_t)size > limit) // so that a power of two remains one
        size /= 2;
    return size;
}

bool weft_group_build_schedule(const weft_plan *plan, const weft_fusion_group *group,
                               const weft_launch_request *request, weft_launch_schedule *schedule) {
    if (weft_group_get_tile_kernel(group))
        weft_tile_kernel_build_schedule(plan, weft_group_get_tile_kernel(group), request, schedule);
    else if (weft_group_get_reduction(group))
        weft_reduction_build_schedule(plan, weft_group_get_reduction(group), request, schedule);
    else if (plan->schedule == WEFT_SCHEDULE_GPU)
        weft_gpu_build_schedule(plan, group, request, schedule);
    else if (!weft_cpu_build_schedule(group, request, schedule))
        return false;
    return !schedule->table.failed;
}
