// NVIDIA's compiler ignores #line, and counts the lines of the entire source text.
#pragma once

// A copy of `log`, which the caller frees, in which each "<kernel>:LINE" has become the file and
// line that the #line directives of `source` give it. nullptr if memory runs out.
char *weft_build_log_map_locations(const char *log, const char *source);
