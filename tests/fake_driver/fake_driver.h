// A fake OpenCL driver around the real one. Linked into a test, it takes the library's calls before
// the ICD loader does, and passes them on unless `fake` says otherwise.
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

typedef struct fake_driver {
    // The function to fail, or "launch": a kernel is then accepted but not run, and only its event
    // says so. It fails `times` times, after `skip` good calls.
    const char *failing;
    int skip, times;
    cl_int result;

    const char *driver_version; // reported in place of the real one
    bool broken_platform;       // the first platform is one that fails
    bool gpu;                // each platform also has "Fake GPU", which is its first device again
    bool gpu_is_busy;        // no context can be created on that
    bool gpu_corrupts_reads; // the last byte of each buffer that is read from it is wrong

    int binaries_seen;
    char options[256]; // of the last build
} fake_driver;

extern fake_driver fake;

// The functions that `failing` may name, ending with nullptr.
extern const char *const fake_functions[];
