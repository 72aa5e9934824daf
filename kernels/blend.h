// Shared by filters/blend.c and blend.cl.
#pragma once

enum {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_DIFFERENCE,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_MIN,
    BLEND_MAX,
    BLEND_DIVIDE
};
