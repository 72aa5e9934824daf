// Calling the OpenCL driver: its statuses, and the little about it that is process-wide.
#pragma once

#include "base/error.h"

#include <CL/cl.h>

// The name of a status, such as "CL_INVALID_VALUE".
const char *weft_cl_get_status_name(cl_int result);

// WEFT_OK for CL_SUCCESS; otherwise a failure that names `call` and the OpenCL status.
weft_status weft_cl_check(cl_int result, const char *call, weft_error *error);

// Calls an OpenCL function that returns its status, and checks that.
#define WEFT_CL(error, function, ...) weft_cl_check(function(__VA_ARGS__), #function, (error))

// A command can fail while every call returns CL_SUCCESS. Only its event tells, once it has ended.
weft_status weft_cl_check_event(cl_event event, const char *call, weft_error *error);

bool weft_driver_is_pocl(cl_platform_id platform);

// Brackets the calls that may start a driver, which not every driver lets two threads do at once.
// The host program's signal handlers are restored at the end.
weft_status weft_driver_begin_startup(weft_error *error);
void weft_driver_end_startup(void);

// Whether this process is a fork of one that started the driver. The driver's threads and locks are
// then gone and any call may hang, so objects are abandoned instead of released.
bool weft_driver_is_forked(void);
weft_status weft_driver_check_process(weft_error *error);
