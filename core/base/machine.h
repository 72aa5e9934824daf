// The cores and the memory that this process may use.
#pragma once

#include "base/common.h"

typedef struct weft_machine {
    int cores;
    size_t memory; // in bytes
} weft_machine;

// The hardware, limited by the CPU affinity mask and by control groups.
weft_machine weft_machine_get_limits(void);

// Limits `machine` to the control groups, of version 1 or 2, that the file `membership` lists in
// the format of /proc/self/cgroup and that are mounted under `mount`.
void weft_machine_apply_cgroup_limits(weft_machine *machine, const char *membership,
                                      const char *mount);

// How much of `memory` pixels and codecs may use by default.
size_t weft_get_default_memory_limit(size_t memory);
