// Opening and closing a device, with its programs and runners.
#pragma once

#include "runtime/device.h"

// Opens the device `id`, which `info` describes, inside the existing `context`, or in a context of
// its own if that is nullptr. `owner` and `info` must outlive the device.
weft_status weft_device_open(weft_context *owner, cl_device_id id, const weft_device_info *info,
                             cl_context context, weft_device **device, weft_error *error);
void weft_device_close(weft_device *device);

// The context and device of an application's `queue`, which must be in order.
weft_status weft_device_identify_queue(cl_command_queue queue, cl_context *context,
                                       cl_device_id *id, weft_error *error);
