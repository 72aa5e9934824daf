// A device's programs in memory, shared among threads. Idle ones are dropped past a fixed number.
#pragma once

#include "runtime/program.h"

typedef struct weft_program_table weft_program_table;

weft_program_table *weft_program_table_create(void);
void weft_program_table_destroy(weft_program_table *programs);

// The one program for `source`, perhaps not built yet, or nullptr if memory ran out.
weft_program *weft_program_acquire(weft_device *device, const char *source);
void weft_program_release(weft_program *program);
