// What launches need of a queue beyond queue.h.
#pragma once

#include "runtime/ndrange.h"
#include "runtime/queue.h"

enum { WEFT_LABEL_SIZE = 128 };

bool weft_queue_is_adopted(const weft_queue *queue);

// `label`, which is copied, names the launch in messages. `milliseconds` is as in weft_launch.
weft_status weft_queue_enqueue_ndrange(weft_queue *queue, const weft_ndrange *range,
                                       const char *label, double *milliseconds, weft_error *error);
