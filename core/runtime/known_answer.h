// The known-answer test, which keeps a driver that computes wrongly away from users' images.
#pragma once

#include "runtime/device.h"

// Fails with WEFT_ERROR_DEVICE and the reason if `device` computes wrong results. The test runs
// only if no verdict is cached for the device and its driver, and is left out of the program
// counts.
weft_status weft_device_verify(const weft_device *device, weft_error *error);
