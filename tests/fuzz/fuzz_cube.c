// The input is a .cube file. Whatever is accepted has a table, and only finite numbers.
#include "../../filters/cube.h"
#include "fuzzing.h"

#include <math.h>

static void check_table(const weft_cube_table *table) {
    for (int i = 0; i < table->count; i++)
        fuzz_require(isfinite(table->values[i]));
    for (int c = 0; c < 3; c++)
        fuzz_require(table->low[c] < table->high[c]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_strings(data, size);
    weft_arena arena = {0};
    weft_cube cube;
    weft_error error;
    if (weft_cube_parse(text, size, &arena, &cube, &error) == WEFT_OK) {
        fuzz_require(cube.curves.size > 1 || cube.grid.size > 1);
        check_table(&cube.curves);
        check_table(&cube.grid);
    } else {
        fuzz_require(error.status == WEFT_ERROR_PIPELINE && *error.message);
    }
    weft_arena_free(&arena);
    free(text);
    return 0;
}
