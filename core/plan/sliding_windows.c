// Sliding window stages: the mean, minimum or maximum along one axis, in constant time per pixel.
#include "plan/stage_ops.h"
#include "plan/stencil.h"

// Up to these radii, it is faster to take a window tap by tap.
enum { MAX_CPU_UNROLLED_RADIUS = 4, MAX_GPU_UNROLLED_RADIUS = 12 };

static double get_box_weight(double) {
    return 1;
}

static const weft_stage *add_unrolled_window(weft_builder *builder, const weft_stage *input,
                                             weft_axis axis, weft_reduce_op op, int radius,
                                             weft_border border) {
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_WINDOW, input);
    stage.window.stencil = weft_stage_apply_axis_radius(&stage, axis, radius, border);
    stage.window.function = weft_builder_copy_function(
        builder, &(weft_function){"reduce_window_taps", "sliding_window_taps.cl",
                                  .scope = WEFT_SCOPE_ALL_CHANNELS,
                                  .constants = WEFT_INTS(axis, radius, op)});
    return weft_add_stage(builder, &stage);
}

static const weft_stage *add_axis_window(weft_builder *builder, const weft_stage *input,
                                         weft_axis axis, weft_reduce_op op, int radius,
                                         weft_border border) {
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_SLIDING_WINDOW, input);
    weft_stencil stencil = weft_stage_apply_axis_radius(&stage, axis, radius, border);
    stage.sliding_window = (struct weft_sliding_window_stage){axis, stencil, op};
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_sliding_window(weft_builder *builder, const weft_stage *input,
                                          weft_reduce_op op, int radius, weft_border border) {
    bool is_unrolled =
        radius <= (builder->on_gpu ? MAX_GPU_UNROLLED_RADIUS : MAX_CPU_UNROLLED_RADIUS);
    if (is_unrolled && op == WEFT_REDUCE_MEAN)
        return weft_add_blur(builder, input, get_box_weight, 1, radius, border);
    input = weft_add_border_margin(builder, input, (int[]){radius, radius}, border);
    if (op == WEFT_REDUCE_MEAN)
        input = weft_add_premultiply(builder, input);
    for (int axis = WEFT_Y; axis >= WEFT_X; axis--)
        input = (is_unrolled ? add_unrolled_window : add_axis_window)(builder, input, axis, op,
                                                                      radius, border);
    return op == WEFT_REDUCE_MEAN ? weft_add_unpremultiply(builder, input) : input;
}

static int get_length(const struct weft_sliding_window_stage *window) {
    return 2 * window->stencil.radius[window->axis] + 1;
}

// A block reads a window's length of rows besides its own, but taller blocks leave the cache.
static int get_block_rows(const struct weft_sliding_window_stage *window) {
    int length = get_length(window);
    return window->axis == WEFT_X ? WEFT_LANES : weft_clamp(32, length / 3, length);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    return (weft_fusion_traits){
        .input_access =
            schedule == WEFT_SCHEDULE_GPU ? WEFT_ACCESS_RECOMPUTED : WEFT_ACCESS_MATERIALIZED,
        .needs_own_pass = true,
        .block_rows = get_block_rows(&stage->sliding_window),
        .needs_transpose_buffer = stage->sliding_window.axis == WEFT_X,
    };
}

static void describe_sliding_window(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "sliding window of %d %s", get_length(&stage->sliding_window),
                              weft_axis_get_adverb(stage->sliding_window.axis));
}

static weft_stencil get_stencil(const weft_stage *stage) {
    return stage->sliding_window.stencil;
}

static weft_stage_arguments get_arguments(const weft_stage *stage) {
    const struct weft_sliding_window_stage *window = &stage->sliding_window;
    return (weft_stage_arguments){.extent = window->stencil.radius[window->axis],
                                  .shift = window->stencil.shift[window->axis],
                                  .block_rows = get_block_rows(window)};
}

const weft_stage_ops weft_sliding_window_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_sliding_window,
    .get_stencil = get_stencil,
    .get_arguments = get_arguments,
};
