// The destination of one worker's trace spans. A nullptr tracer discards them.
#pragma once

#include "base/clock.h"

#include <weft/trace.h>

typedef struct weft_tracer {
    weft_trace_callback *callback;
    void *user;
    int worker;
    const char *input;
} weft_tracer;

static inline void weft_tracer_emit(const weft_tracer *tracer, weft_trace_track track,
                                    const char *name, int64_t start, int64_t end) {
    if (tracer)
        tracer->callback(tracer->user, &(weft_trace_span){name, tracer->input, tracer->worker,
                                                          track, start, end});
}

// Emits a span that ends at the current time, and returns `status`.
static inline weft_status weft_tracer_end_span(const weft_tracer *tracer, weft_trace_track track,
                                               const char *name, int64_t start,
                                               weft_status status) {
    weft_tracer_emit(tracer, track, name, start, weft_clock_get_ns());
    return status;
}
