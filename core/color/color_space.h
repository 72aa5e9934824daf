// The color space that an ICC profile describes. An empty profile stands for sRGB.
#pragma once

#include "base/arena.h"

typedef enum weft_transfer_kind {
    WEFT_TRANSFER_SRGB,
    WEFT_TRANSFER_LINEAR,
    WEFT_TRANSFER_GAMMA,   // a pure power
    WEFT_TRANSFER_CURVES,  // any other curves
    WEFT_TRANSFER_UNKNOWN, // the profile is made of multidimensional tables
} weft_transfer_kind;

// The function from stored samples to linear light.
typedef struct weft_transfer_function {
    weft_transfer_kind kind;
    double gamma; // for WEFT_TRANSFER_GAMMA and WEFT_TRANSFER_LINEAR; else 0
} weft_transfer_function;

// A gray, RGB or empty profile as an explicit RGB one. Empty if the arena has failed.
weft_bytes weft_profile_as_rgb(weft_arena *arena, weft_bytes profile);

weft_transfer_function weft_profile_get_transfer_function(weft_arena *arena, weft_bytes profile);

// The linear light of one sample. Tabulated functions are approximated by sRGB's.
double weft_decode_sample(weft_transfer_function function, double sample);

// An RGB profile with the primaries of `profile`, or sRGB's if it has none, and linear curves.
weft_bytes weft_profile_create_linear(weft_arena *arena, weft_bytes profile);

// Converts one sRGB color to the profile's samples, in place. False if the profile has no
// conversion in that direction, or the arena has failed.
bool weft_profile_convert_srgb_color(weft_arena *arena, weft_bytes profile, float rgb[3]);
