// Status codes, error messages and the library's version.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((visibility("default")))
#else
#define WEFT_API extern __attribute__((visibility("default")))
#endif

// In C23 and C++17, define WEFT_CHECK_STATUSES to be warned of each status that is ignored.
#ifdef WEFT_CHECK_STATUSES
#define WEFT_NODISCARD [[nodiscard]]
#else
#define WEFT_NODISCARD
#endif

typedef enum WEFT_NODISCARD weft_status {
    WEFT_OK = 0,
    WEFT_ERROR_USAGE,     // an argument or option is wrong
    WEFT_ERROR_PIPELINE,  // the pipeline is wrong, whatever the image
    WEFT_ERROR_IMAGE,     // this image is damaged, unsupported, or does not suit the pipeline
    WEFT_ERROR_IO,        // a file could not be read or written
    WEFT_ERROR_LIMIT,     // the job is past a stated limit
    WEFT_ERROR_MEMORY,    // the host or the device ran out of memory
    WEFT_ERROR_NO_DEVICE, // there is no usable OpenCL device, or none matches
    WEFT_ERROR_DEVICE,    // an OpenCL call or launch failed
    WEFT_ERROR_BUILD,     // OpenCL source did not compile
    WEFT_ERROR_CANCELLED,
} weft_status;

// Filled in by a call that fails, and left alone by one that succeeds.
typedef struct weft_error {
    weft_status status;
    char message[4092]; // names the cause; no trailing newline
} weft_error;

// The version of the library in use, such as "0.1.0".
WEFT_API const char *weft_version(void);

// Frees memory that a weft function handed to the caller. Accepts NULL.
WEFT_API void weft_free(void *memory);

// For "did you mean" messages: returns `candidate` if `word` could be a slip for it and is nearer
// to it than to `best`; otherwise `best`, which may be NULL.
WEFT_API const char *weft_nearer_name(const char *word, const char *best, const char *candidate);
