// The cases that `weft bench` times: each pipeline, with each setting, on each image.
#pragma once

#include "../args.h"

typedef struct bench_target {
    char *name;
    char *settings; // such as "sigma=2 amount=1"; may be empty
    weft_pipeline *pipeline;
} bench_target;

typedef struct bench_cases {
    bench_target *targets;
    int target_count;
    weft_bench_options *images; // including the timing options
    int image_count;
} bench_cases;

// Each returns an exit status, after printing any error. Only a .cl file needs `context`.
int bench_read_images(const cli_args *args, bench_cases *cases);
int bench_read_targets(const cli_args *args, weft_context *context, bench_cases *cases);
void bench_cases_free(bench_cases *cases);

// Splits a list at the commas outside brackets and quotes. The result ends with nullptr, and is
// freed all at once. nullptr if memory ran out.
char **bench_split_list(const char *list);
