#include "plan/output_geometry.h"

#include "base/error.h"

#include <math.h>

static bool is_identity_matrix(const weft_matrix *matrix) {
    constexpr double tolerance = 1e-9;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (fabs(matrix->elements[row][column] - (row == column)) > tolerance)
                return false;
    return true;
}

// WEFT_GEOMETRY_IDENTITY if and only if no pixel moves and the size is unchanged.
static weft_geometry normalize_geometry(weft_geometry geometry, bool is_size_unchanged) {
    if (geometry.kind == WEFT_GEOMETRY_UNKNOWN)
        return geometry;
    if (geometry.kind == WEFT_GEOMETRY_AFFINE && !is_identity_matrix(&geometry.matrix))
        return geometry;
    geometry = weft_make_translation(0, 0);
    geometry.kind = is_size_unchanged ? WEFT_GEOMETRY_IDENTITY : WEFT_GEOMETRY_AFFINE;
    return geometry;
}

// Whether the stage's samples are copies of the first source's, in the same channels and type.
static bool preserves_values(const weft_plan *plan, const weft_stage *output) {
    const weft_stage *stage = output->inputs[0];
    while (stage->kind == WEFT_STAGE_VIEW ||
           (stage->kind == WEFT_STAGE_REMAP && !stage->remap.has_background))
        stage = stage->inputs[0];
    const weft_plane_layout *plane = &plan->source_layouts[0].planes[0];
    return stage == plan->sources[0] && !weft_stage_is_planar_output(output) &&
           weft_pixel_format_equal(stage->format, output->format) && plane->step[WEFT_X] == 1 &&
           plane->step[WEFT_Y] == 1;
}

weft_status weft_plan_compute_geometries(weft_plan *plan, const weft_source *source,
                                         weft_error *error) {
    struct stage_geometry {
        bool shows_source;
        weft_geometry from_source;
    } *geometries = WEFT_NEW(&plan->arena, struct stage_geometry, plan->stage_count);
    if (!geometries)
        return weft_fail_memory(error);
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_stage *stage = plan->stages[i];
        geometries[i].shows_source = stage == plan->sources[0];
        geometries[i].from_source = stage->geometry;
        for (int k = 0; k < stage->input_count && !geometries[i].shows_source; k++) {
            const struct stage_geometry *input = &geometries[stage->inputs[k]->index];
            geometries[i].shows_source = input->shows_source;
            geometries[i].from_source =
                weft_geometry_compose(&input->from_source, &stage->geometry);
        }
    }
    int size[2];
    weft_source_get_upright_size(source, size);
    for (int i = 0; i < plan->output_count; i++) {
        const weft_stage *output = plan->outputs[i];
        const struct stage_geometry *geometry = &geometries[output->index];
        bool is_size_unchanged =
            output->size[WEFT_X] == size[WEFT_X] && output->size[WEFT_Y] == size[WEFT_Y];
        plan->output_geometries[i] =
            geometry->shows_source ? normalize_geometry(geometry->from_source, is_size_unchanged)
                                   : (weft_geometry){.kind = WEFT_GEOMETRY_UNKNOWN};
        plan->output_geometries[i].preserves_values = preserves_values(plan, output);
    }
    return WEFT_OK;
}
