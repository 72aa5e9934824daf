// weft's side of the comparison: a pipeline whose images stay on the device between runs. A failure
// exits the program.
#pragma once

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns the device's name.
const char *target_initialize(void);

// `pipeline` is a chain or a .json file. Returns the shape of its output.
weft_pixels target_load_pipeline(const char *pipeline, const weft_pixels *input);
void target_run(void);
void target_download(const weft_pixels *output);

// A photo's pixels, which the caller frees.
weft_pixels target_decode_file(const char *path);

#ifdef __cplusplus
}
#endif
