// The table of a warp stage, which core/plan/warps.c writes and warp.cl reads. It has only floats.
#pragma once

typedef struct warp_settings {
    float background[4];
    float last_x;
    float rows[3][2][3]; // each matrix row's coarse and fine parts
} warp_settings;
