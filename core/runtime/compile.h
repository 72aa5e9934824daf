// Compiling a user's OpenCL C ahead of time.
#pragma once

#include "runtime/device.h"

#include <weft/compile.h>

// As weft_compile_file, for `source` with its defines and includes expanded. The caller frees
// `compiled`, also after a failure.
weft_status weft_device_compile_source(weft_device *device, const char *source,
                                       weft_compiled *compiled, weft_error *error);
