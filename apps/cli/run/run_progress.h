// Formatting of progress, durations and rates.
#pragma once

#include "../output.h"

// Such as "0.42 s", "3 min 07 s" or "2 h 15 min".
cli_string run_format_duration(double seconds);

// Such as "8.3 images/s".
cli_string run_format_rate(size_t images, double seconds);

// A bar with counts, rate and time left, narrower than `columns`.
cli_string run_format_progress_line(weft_batch_progress progress, double seconds, int columns);
