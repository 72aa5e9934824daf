// The driver's side of a program, with no cache: building it and getting its binary.
#pragma once

#include "runtime/device.h"

// Every build adds its `options` to the device's `base_options`. Without this one, some drivers
// print warnings to the host program's standard error.
#define WEFT_BUILD_OPTIONS "-w"

// Source that does not compile is WEFT_ERROR_BUILD, with the options and the compiler's log.
weft_status weft_build_source(const weft_device *device, const char *source, const char *options,
                              cl_program *program, weft_error *error);

// `binary` must be known to be undamaged.
weft_status weft_build_binary(const weft_device *device, const unsigned char *binary, size_t length,
                              cl_program *program, weft_error *error);

// The compiler's log, which the caller frees, or nullptr.
char *weft_build_get_log(const weft_device *device, cl_program program, const char *source);

// The caller frees `*binary`. This may compile, and PoCL gives the same bytes ever after.
weft_status weft_build_export_binary(const weft_device *device, cl_program program,
                                     unsigned char **binary, size_t *length, weft_error *error);
