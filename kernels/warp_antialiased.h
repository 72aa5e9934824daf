// Shared by filters/warp.c and warp_antialiased.cl.
#pragma once

// A warp averages where a step of one result pixel covers more than this many input pixels.
#define WARP_MAX_UNFILTERED_SCALE 1.25f
