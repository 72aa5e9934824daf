// Makes one of the library's allocations fail. The linker brings its calls here, and cJSON's come
// through its hooks. Those of codecs and drivers are their own.
#pragma once

#include <stdbool.h>

// Lets `count` allocations succeed, and fails the next.
void start_allocation_failure(int count);

// Returns whether one failed.
bool stop_allocation_failure(void);
