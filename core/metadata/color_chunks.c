#include "metadata/color_chunks.h"

#include "color/profile.h"

#include <math.h>

const weft_color_chunk weft_color_chunks[WEFT_COLOR_CHUNK_COUNT] = {
    [WEFT_CICP] = {"cICP", 4},
    [WEFT_SRGB] = {"sRGB", 1},
    [WEFT_GAMA] = {"gAMA", 4},
    [WEFT_CHRM] = {"cHRM", 32},
};

// The code points of ITU-T H.273, which cICP uses.
enum { BT709 = 1, GAMMA_22 = 4, GAMMA_28 = 5, BT601 = 6, LINEAR = 8, SRGB = 13 };
enum { BT2020_10_BIT = 14, BT2020_12_BIT = 15, PQ = 16, HLG = 18 };

static const weft_primaries *find_primaries(int code) {
    static const struct {
        int code;
        weft_primaries primaries;
    } table[] = {
        {5, {{{0.3127, 0.3290}, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}}},        // PAL
        {6, {{{0.3127, 0.3290}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}}},      // NTSC
        {9, {{{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}}},  // BT.2020
        {11, {{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},   // DCI-P3
        {12, {{{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}}, // Display P3
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(table); i++)
        if (table[i].code == code)
            return &table[i].primaries;
    return code == BT709 ? &weft_srgb_primaries : nullptr;
}

// Returns linear light, where 1 is the reference white of BT.2408: 203 cd/m² in PQ, and 75 % in
// HLG.
static double decode_hdr_signal(int transfer, double signal) {
    if (transfer == HLG) {
        double scene = signal <= 0.5 ? signal * signal / 3
                                     : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        return scene / 0.26496256;
    }
    double root = pow(signal, 1 / 78.84375);
    double ratio = fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
    return pow(ratio, 1 / 0.1593017578125) * 10000 / 203;
}

// A profile has nothing brighter than white, so highlights above it clip.
static cmsToneCurve *create_hdr_curve(int transfer) {
    uint16_t table[1024];
    for (int i = 0; i < WEFT_ARRAY_LENGTH(table); i++)
        table[i] = (uint16_t)lround(fmin(decode_hdr_signal(transfer, i / 1023.0), 1) * 65535);
    return cmsBuildTabulatedToneCurve16(nullptr, WEFT_ARRAY_LENGTH(table), table);
}

// Returns nullptr for an unsupported transfer function.
static cmsToneCurve *create_transfer_curve(int transfer) {
    const double bt709_parameters[] = {1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
    switch (transfer) {
    case BT709:
    case BT601:
    case BT2020_10_BIT:
    case BT2020_12_BIT:
        return cmsBuildParametricToneCurve(nullptr, 4, bt709_parameters);
    case GAMMA_22:
        return cmsBuildGamma(nullptr, 2.2);
    case GAMMA_28:
        return cmsBuildGamma(nullptr, 2.8);
    case LINEAR:
        return cmsBuildGamma(nullptr, 1);
    case SRGB:
        return weft_create_srgb_curve();
    case PQ:
    case HLG:
        return create_hdr_curve(transfer);
    default:
        return nullptr;
    }
}

static weft_bytes create_profile_from_gama_chrm(weft_arena *arena, weft_bytes gama,
                                                weft_bytes chrm) {
    weft_primaries primaries = weft_srgb_primaries;
    bool has_srgb_primaries = true;
    for (int i = 0; chrm.size && i < 8; i++) {
        double *value = &primaries.xy[i / 2][i % 2];
        double chunk_value = weft_load_big_endian(chrm.data + 4 * i, 4) / 1e5;
        has_srgb_primaries &= fabs(chunk_value - *value) < 0.001;
        *value = chunk_value;
    }
    // The PNG standard specifies a gamma of 1/2.2 for sRGB images.
    double gamma = gama.size ? weft_load_big_endian(gama.data, 4) / 1e5 : 0;
    bool has_srgb_curve = gamma < 0.01 || gamma > 100 || fabs(gamma - 1 / 2.2) < 0.005;
    if (has_srgb_primaries && has_srgb_curve)
        return (weft_bytes){};
    return weft_profile_create(arena, "PNG gamma and primaries", &primaries,
                               has_srgb_curve ? weft_create_srgb_curve()
                                              : cmsBuildGamma(nullptr, 1 / gamma));
}

weft_bytes weft_metadata_resolve_profile(weft_arena *arena, const weft_metadata *metadata) {
    const weft_bytes *chunks = metadata->color_chunks;
    const uint8_t *code_points = chunks[WEFT_CICP].data;
    // Beside HDR code points, a profile is the author's own rendering for SDR displays.
    if (code_points &&
        !(metadata->profile.size && (code_points[1] == PQ || code_points[1] == HLG))) {
        if (code_points[0] == BT709 && code_points[1] == SRGB)
            return (weft_bytes){};
        const weft_primaries *primaries = find_primaries(code_points[0]);
        cmsToneCurve *curve = primaries ? create_transfer_curve(code_points[1]) : nullptr;
        if (curve)
            return weft_profile_create(arena, "PNG code points", primaries, curve);
    }
    if (metadata->profile.size || chunks[WEFT_SRGB].size)
        return metadata->profile;
    return create_profile_from_gama_chrm(arena, chunks[WEFT_GAMA], chunks[WEFT_CHRM]);
}
