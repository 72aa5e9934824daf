// The range of memory quotas with which one job can run.
#pragma once

#include <stddef.h>

// In bytes. minimum <= preferred <= the budget's max_memory.
typedef struct weft_memory_need {
    size_t minimum;   // any quota from here on succeeds
    size_t preferred; // a larger quota makes the bands no faster
} weft_memory_need;
