#include "blend.h"

INLINE lane apply_blend_mode(int mode, lane base, lane top) {
    switch (mode) {
    case BLEND_ADD:
        return base + top;
    case BLEND_SUBTRACT:
        return base - top;
    case BLEND_DIFFERENCE:
        return lane_abs(base - top);
    case BLEND_MULTIPLY:
        return base * top;
    case BLEND_SCREEN:
        return base + top - base * top;
    case BLEND_OVERLAY:
        return base <= 0.5f ? 2 * base * top : 1 - 2 * (1 - base) * (1 - top);
    case BLEND_MIN:
        return lane_min(base, top);
    case BLEND_MAX:
        return lane_max(base, top);
    case BLEND_DIVIDE:
        return base / (top > 1e-20f ? top : (lane)(1.0f / 65536));
    default:
        return top;
    }
}

// `top_weight` is the part of the result that top accounts for.
INLINE lane composite_channel(int mode, bool base_has_alpha, lane base, lane base_alpha, lane top,
                              lane top_weight) {
    lane blended = apply_blend_mode(mode, base, top);
    if (base_has_alpha)
        blended = top + base_alpha * (blended - top);
    return base + top_weight * (blended - base);
}

INLINE pixel blend(pixel base, pixel top, int mode, bool base_has_alpha, float opacity) {
    lane top_weight = top.a * opacity;
    lane alpha = base.a + top_weight * (1 - base.a);
    if (base_has_alpha)
        top_weight = lane_abs(alpha) > 1e-12f ? top_weight / alpha : (lane)0;
    return (pixel){composite_channel(mode, base_has_alpha, base.r, base.a, top.r, top_weight),
                   composite_channel(mode, base_has_alpha, base.g, base.a, top.g, top_weight),
                   composite_channel(mode, base_has_alpha, base.b, base.a, top.b, top_weight),
                   alpha};
}

INLINE pixel apply_mask(pixel p, pixel gray) {
    return (pixel){p.r, p.g, p.b, p.a * lane_clamp(gray.r, 0, 1) * gray.a};
}
