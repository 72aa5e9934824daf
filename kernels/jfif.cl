// libjpeg's conversion from YCbCr to RGB, bit for bit. Its 16-bit fixed-point matrix is
//
//   R = Y + (91881 Cr + 32768 >> 16)
//   G = Y + (-22554 Cb - 46802 Cr + 32768 >> 16)
//   B = Y + (116130 Cb + 32768 >> 16)
//
// `luma` is 0 to 255, and the chroma is -128 to 127.

#if defined(NATIVE_VECTORS) && defined(__AVX2__)

// A register holds 16 such integers, but only 8 floats. The compiler removes the conversions to
// floats and back.
INLINE lane normalize_jfif_level(short16 level) {
    level = level > (short)0 ? level : (short16)0;
    level = level < (short)255 ? level : (short16)255;
    return CONVERT(float, as_ushort16(level)) * (1.0f / 255);
}

#define ZIP_16_BIT_INDEX(i, upper) ((i) / 8 * 8 + (upper) * 4 + (i) % 8 / 2 + (i) % 2 * 16)

INLINE int8 compute_green_offset(short16 chroma_pairs) {
    const short16 factors = as_short16((int8)(-23401 * 65536 + (ushort)-11277));
    return (__builtin_ia32_pmaddwd256(chroma_pairs, factors) + 16384) >> 15;
}

// pmulhrsw is `a * b + 16384 >> 15`. Red's factor is rounded, which changes none of the 256
// results.
INLINE pixel convert_jfif_to_rgb(pixel luma, pixel blue_chroma, pixel red_chroma) {
    short16 y = CONVERT(short, luma.r);
    short16 cb = CONVERT(short, blue_chroma.r), cr = CONVERT(short, red_chroma.r);
    short16 red = cr + __builtin_ia32_pmulhrsw256(cr, (short16)13173);
    short16 green = __builtin_ia32_packssdw256(
        compute_green_offset(SHUFFLE_LANES(cb, cr, ZIP_16_BIT_INDEX, 0)),
        compute_green_offset(SHUFFLE_LANES(cb, cr, ZIP_16_BIT_INDEX, 1)));
    short16 blue = cb + cb + __builtin_ia32_pmulhrsw256(cb, (short16)-7471);
    return (pixel){normalize_jfif_level(y + red), normalize_jfif_level(y + green),
                   normalize_jfif_level(y + blue), 1};
}

#else

// A float sum that includes 2^23 is rounded to an integer.
#define JFIF_ROUNDING_BIAS 8388608.0f

INLINE lane normalize_jfif_level(lane biased_level) {
    lane clamped = lane_clamp(biased_level, JFIF_ROUNDING_BIAS, JFIF_ROUNDING_BIAS + 255);
    return (clamped - JFIF_ROUNDING_BIAS) * (1.0f / 255);
}

// Every product and sum before the last is exact in floats. libjpeg rounds ties upward: only green
// has any, and it gets one more unit in its last place, which no other of its even sums can notice.
INLINE pixel convert_jfif_to_rgb(pixel luma, pixel blue_chroma, pixel red_chroma) {
    const float unit = 1.0f / 65536;
    lane y = luma.r + JFIF_ROUNDING_BIAS, cb = blue_chroma.r, cr = red_chroma.r;
    lane green = cr * (-46802 * unit) + (cb * (-22554 * unit) + unit);
    return (pixel){normalize_jfif_level(cr * (91881 * unit) + y), normalize_jfif_level(green + y),
                   normalize_jfif_level(cb * (116130 * unit) + y), 1};
}

#endif
