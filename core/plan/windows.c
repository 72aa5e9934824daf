// Window stages: a function of each pixel's neighborhood.
#include "plan/windows.h"

#include "plan/stage_ops.h"
#include "plan/stencil.h"

enum { MAX_TILE_RADIUS = 12, MAX_CORRELATION_RADIUS = 31 };

const weft_stage *weft_add_window(weft_builder *builder, const weft_stage *input,
                                  const weft_window *window) {
    input = weft_add_border_margin(builder, input, window->radius, window->border);
    if (window->averages)
        input = weft_add_premultiply(builder, input);
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_WINDOW, input);
    stage.window.function = weft_builder_copy_function(builder, &window->function);
    stage.window.stencil = weft_stage_apply_radius(&stage, window->radius, window->border);
    const weft_stage *result = weft_add_stage(builder, &stage);
    return window->averages ? weft_add_unpremultiply(builder, result) : result;
}

bool weft_window_is_correlation(const weft_stage *stage) {
    int radius = stage->window.stencil.radius[WEFT_Y];
    return stage->window.function.linear && radius > 1 && radius <= MAX_CORRELATION_RADIUS;
}

static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    const int *radius = stage->window.stencil.radius;
    if (schedule == WEFT_SCHEDULE_GPU && weft_max(radius[WEFT_X], radius[WEFT_Y]) > MAX_TILE_RADIUS)
        return (weft_fusion_traits){.input_access = WEFT_ACCESS_BUFFER_WINDOW};
    if (schedule == WEFT_SCHEDULE_CPU && weft_window_is_correlation(stage))
        return (weft_fusion_traits){.input_access = WEFT_ACCESS_MATERIALIZED,
                                    .needs_own_pass = true,
                                    .block_rows = WEFT_CPU_CORRELATION_ROWS,
                                    .is_block_aligned = true};
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_MATERIALIZED};
}

static void describe_window(const weft_stage *stage, weft_string_buffer *text) {
    const int *radius = stage->window.stencil.radius;
    weft_string_buffer_printf(text, "%dx%d window %s", 2 * radius[WEFT_X] + 1,
                              2 * radius[WEFT_Y] + 1, stage->window.function.name);
}

static const weft_function *get_function(const weft_stage *stage) {
    return &stage->window.function;
}

static weft_stencil get_stencil(const weft_stage *stage) {
    return stage->window.stencil;
}

const weft_stage_ops weft_window_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_window,
    .get_function = get_function,
    .get_stencil = get_stencil,
};
