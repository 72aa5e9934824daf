// ICC profiles, through Little CMS. An empty profile stands for sRGB. `color_count` is the number
// of color channels: 1 for gray, 3 for RGB, 4 for CMYK.
#pragma once

#include "base/bytes.h"

#include <lcms2.h>
#include <weft/pixels.h>

// The x and y of white, red, green and blue.
typedef struct weft_primaries {
    double xy[4][2];
} weft_primaries;

extern const weft_primaries weft_srgb_primaries;

// weft_profile_open returns nullptr on failure, which weft_profile_close accepts.
cmsHPROFILE weft_profile_open(weft_bytes profile);
void weft_profile_close(cmsHPROFILE profile);

// `profile` without padding if it is valid for that many color channels; else empty.
weft_bytes weft_profile_validate(weft_bytes profile, int color_count);

// An RGB profile, or a gray one if `primaries` is nullptr. Frees `curve`, which is nullptr if
// memory ran out. Empty if the primaries are invalid.
weft_bytes weft_profile_create(weft_arena *arena, const char *name, const weft_primaries *primaries,
                               cmsToneCurve *curve);
weft_bytes weft_profile_create_adobe_rgb(weft_arena *arena);
cmsToneCurve *weft_create_srgb_curve(void);

// A gray or RGB profile under which every gray looks as it does under `profile`.
weft_bytes weft_profile_adapt(weft_arena *arena, weft_bytes profile, int color_count);

// Whether converting to sRGB would change no sample by more than one level of 255.
bool weft_profile_is_srgb(weft_bytes profile);

// Whether `profile` consists of tone curves and primaries, and every curve is the identity.
bool weft_profile_is_linear(weft_bytes profile);

// A copy of the linear `profile` with the sRGB curve; empty if that is sRGB.
weft_bytes weft_profile_apply_srgb_curve(weft_arena *arena, weft_bytes profile);

// Converts pixels between plain formats into sRGB. Alpha is copied if `output_format` has it.
// nullptr if the profile is unusable.
cmsHTRANSFORM weft_profile_create_srgb_transform(weft_bytes profile, weft_pixel_format input_format,
                                                 weft_pixel_format output_format);

// Converts between two of Little CMS's pixel types, into sRGB. nullptr if the profile is unusable.
cmsHTRANSFORM weft_profile_create_transform(weft_bytes profile, uint32_t input_type,
                                            uint32_t output_type);
