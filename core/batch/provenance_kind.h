// How an existing output relates to the input and the settings of a job.
#pragma once

#include <stdint.h>

typedef enum weft_provenance : uint8_t {
    WEFT_PROVENANCE_UNKNOWN,     // it has no record
    WEFT_PROVENANCE_OTHER_INPUT, // its record does not prove that it came from this input
    WEFT_PROVENANCE_MODIFIED,    // it has changed since weft wrote it
    WEFT_PROVENANCE_STALE,       // from an earlier version of this input, or other settings
    WEFT_PROVENANCE_CURRENT,
} weft_provenance;
