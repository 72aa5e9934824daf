// How long `weft run` takes on one 64x64 image, with each cache warm or empty, beside a bare OpenCL
// start-up. Usage: bench.startup [PIPELINE]
#include "base/common.h"
#include "support/files.h"
#include "support/program.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { IMAGE_DIMENSION = 64, MAX_ROUNDS = 21 };

typedef struct scenario {
    const char *name;
    int rounds;
    bool is_opencl_only, clears_weft_cache, clears_driver_cache;
    double milliseconds[MAX_ROUNDS];
} scenario;

static double get_time_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static double time_once(const scenario *s, const char *pipeline) {
    if (s->clears_weft_cache)
        assert_exit(program_run((program_call){.argv = STRING_LIST("rm", "-rf", "weft")}), 0);
    if (s->clears_driver_cache)
        assert_exit(program_run((program_call){.argv = STRING_LIST("rm", "-rf", "driver")}), 0);
    program_call call = {
        s->is_opencl_only
            ? STRING_LIST(BARE_PROGRAM)
            : STRING_LIST(WEFT_PROGRAM, "run", pipeline, "in.png", "-o", "out.png", "--overwrite"),
        .environment =
            STRING_LIST("WEFT_CACHE_DIR=weft", "POCL_CACHE_DIR=driver", "CUDA_CACHE_PATH=driver"),
    };
    double start = get_time_ms();
    assert_exit(program_run(call), 0);
    return get_time_ms() - start;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool write_input(void) {
    unsigned char pixels[IMAGE_DIMENSION * IMAGE_DIMENSION * 3];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (unsigned char)next_random(&seed);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = IMAGE_DIMENSION,
                       .height = IMAGE_DIMENSION,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_file(&image, "in.png", 0, pixels, 0, nullptr);
}

int main(int argc, char **argv) {
    char *file = argc > 1 ? realpath(argv[1], nullptr) : nullptr;
    const char *pipeline = file ? file : argc > 1 ? argv[1] : "web";
    // Each leaves the caches as the next needs them. Interleaving spreads system noise equally.
    scenario scenarios[] = {
        {"cold", 3, .clears_weft_cache = true, .clears_driver_cache = true},
        {"driver's cache only", 3, .clears_weft_cache = true},
        {"weft's cache only", MAX_ROUNDS, .clears_driver_cache = true},
        {"warm", MAX_ROUNDS, .is_opencl_only = false},
        {"bare OpenCL", MAX_ROUNDS, .is_opencl_only = true},
    };
    void *scratch = nullptr;
    assert_true(enter_temporary_directory(&scratch) == 0 && write_input());
    for (int round = 0; round < MAX_ROUNDS; round++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(scenarios); i++)
            if (round < scenarios[i].rounds)
                scenarios[i].milliseconds[round] = time_once(&scenarios[i], pipeline);
    printf("%-20s %9s %9s\n", "ms", "best", "median");
    for (scenario *s = scenarios; s < scenarios + WEFT_ARRAY_LENGTH(scenarios); s++) {
        qsort(s->milliseconds, s->rounds, sizeof(double), compare_doubles);
        printf("%-20s %9.1f %9.1f\n", s->name, s->milliseconds[0], s->milliseconds[s->rounds / 2]);
    }
    free(file);
    return leave_temporary_directory(&scratch);
}
