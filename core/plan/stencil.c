#include "plan/stencil.h"

const weft_stage *weft_add_border_margin(weft_builder *builder, const weft_stage *input,
                                         const int margin[2], weft_border border) {
    if (border == WEFT_BORDER_REPEAT)
        return input;
    return weft_add_padding(builder, input, margin, margin, border, nullptr);
}

weft_stencil weft_stage_apply_radius(weft_stage *stage, const int radius[2], weft_border border) {
    weft_stencil stencil;
    for (int axis = 0; axis < 2; axis++) {
        stencil.radius[axis] = radius[axis];
        stencil.shift[axis] = border == WEFT_BORDER_REPEAT ? 0 : radius[axis];
        stage->size[axis] -= 2 * stencil.shift[axis];
    }
    stage->geometry = weft_make_translation(-stencil.shift[WEFT_X], -stencil.shift[WEFT_Y]);
    return stencil;
}

weft_stencil weft_stage_apply_axis_radius(weft_stage *stage, weft_axis axis, int radius,
                                          weft_border border) {
    int radii[2] = {};
    radii[axis] = radius;
    return weft_stage_apply_radius(stage, radii, border);
}
