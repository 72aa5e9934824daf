// Axes, ranges of positions along them, and views of arrays.
#pragma once

#include "../kernels/stage_constants.h"
#include "base/common.h"

typedef enum weft_axis { WEFT_X, WEFT_Y } weft_axis;

typedef struct weft_floats {
    const float *values;
    int count;
} weft_floats;

typedef struct weft_ints {
    const int *values;
    int count;
} weft_ints;

static inline int weft_span_get_length(weft_span span) {
    return span.end - span.begin;
}

static inline bool weft_span_is_empty(weft_span span) {
    return span.begin >= span.end;
}

// The smallest span that covers both. An empty span covers nothing.
static inline weft_span weft_span_union(weft_span a, weft_span b) {
    if (weft_span_is_empty(a) || weft_span_is_empty(b))
        return weft_span_is_empty(a) ? b : a;
    return (weft_span){weft_min(a.begin, b.begin), weft_max(a.end, b.end)};
}

// The part of `span` that lies within 0..size.
static inline weft_span weft_span_clamp(weft_span span, int size) {
    return (weft_span){weft_max(span.begin, 0), weft_min(span.end, size)};
}
