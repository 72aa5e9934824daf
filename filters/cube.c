#include "cube.h"

#include "base/c_locale.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WHITESPACE " \t"
#define LINE_ENDS "\r\n"
#define REJECT(self, ...) weft_fail((self)->error, WEFT_ERROR_PIPELINE, __VA_ARGS__)

enum { MAX_CURVE_SIZE = 65536, MAX_GRID_SIZE = 129 };

typedef struct parser {
    const char *cursor;
    weft_cube *cube;
    weft_arena *arena;
    weft_error *error;
    int rows; // of numbers, so far
} parser;

static int get_declared_row_count(const weft_cube *cube) {
    return cube->curves.size + cube->grid.size * cube->grid.size * cube->grid.size;
}

static bool is_at_line_end(parser *self) {
    self->cursor += strspn(self->cursor, WHITESPACE);
    return strchr("#" LINE_ENDS, *self->cursor);
}

// Reads the rest of the line, which must be `count` numbers.
static weft_status read_numbers(parser *self, float *numbers, int count) {
    int parsed_count = 0;
    for (; parsed_count < count && !is_at_line_end(self); parsed_count++) {
        char *end;
        numbers[parsed_count] = strtof(self->cursor, &end);
        if (end == self->cursor || !strchr(WHITESPACE "#" LINE_ENDS, *end) ||
            !isfinite(numbers[parsed_count]))
            return REJECT(self, "expected a number such as 0.25%s",
                          *end == ',' ? ", without commas" : "");
        self->cursor = end;
    }
    if (parsed_count < count || !is_at_line_end(self))
        return REJECT(self, "expected %d number%s", count, count == 1 ? "" : "s");
    return WEFT_OK;
}

static weft_status read_size(parser *self, weft_cube_table *table, int max_size) {
    float size;
    WEFT_TRY(read_numbers(self, &size, 1));
    if (table->size || self->rows)
        return REJECT(self, "a size must be given once, before the table");
    if (size < 2 || size > max_size || size != floorf(size))
        return REJECT(self, "the size must be an integer from 2 to %d, not %g", max_size, size);
    table->size = (int)size;
    table->count = table == &self->cube->grid ? 4 * (int)(size * size * size) : 3 * table->size;
    table->values = WEFT_NEW(self->arena, float, table->count);
    return table->values ? WEFT_OK : weft_fail_memory(self->error);
}

static weft_status read_range(parser *self, weft_cube_table *table) {
    float range[2];
    WEFT_TRY(read_numbers(self, range, 2));
    for (int c = 0; c < 3; c++) {
        table->low[c] = range[0];
        table->high[c] = range[1];
    }
    return WEFT_OK;
}

static weft_status read_row(parser *self) {
    weft_cube *cube = self->cube;
    float rgb[3];
    WEFT_TRY(read_numbers(self, rgb, 3));
    int row = self->rows++;
    if (row == get_declared_row_count(cube))
        return row ? REJECT(self, "there are more than the %d rows that the size declares", row)
                   : REJECT(self, "LUT_3D_SIZE or LUT_1D_SIZE must come before the table");
    for (int c = 0; c < 3; c++)
        if (row < cube->curves.size)
            cube->curves.values[c * cube->curves.size + row] = rgb[c];
        else
            cube->grid.values[4 * (row - cube->curves.size) + c] = rgb[c];
    return WEFT_OK;
}

static bool consume_keyword(parser *self, const char *keyword) {
    size_t length = strlen(keyword);
    bool matches = strncasecmp(self->cursor, keyword, length) == 0 &&
                   strchr(WHITESPACE "\"" LINE_ENDS, self->cursor[length]);
    self->cursor += matches ? length : 0;
    return matches;
}

// A domain belongs to the first table. It is kept with the curves until the sizes are known.
static weft_status read_line(parser *self) {
    weft_cube *cube = self->cube;
    if (is_at_line_end(self))
        return WEFT_OK;
    if (strchr("+-.0123456789", *self->cursor))
        return read_row(self);
    if (consume_keyword(self, "TITLE"))
        return WEFT_OK;
    if (consume_keyword(self, "LUT_1D_SIZE"))
        return read_size(self, &cube->curves, MAX_CURVE_SIZE);
    if (consume_keyword(self, "LUT_3D_SIZE"))
        return read_size(self, &cube->grid, MAX_GRID_SIZE);
    if (consume_keyword(self, "LUT_1D_INPUT_RANGE"))
        return read_range(self, &cube->curves);
    if (consume_keyword(self, "LUT_3D_INPUT_RANGE"))
        return read_range(self, &cube->grid);
    if (consume_keyword(self, "DOMAIN_MIN"))
        return read_numbers(self, cube->curves.low, 3);
    if (consume_keyword(self, "DOMAIN_MAX"))
        return read_numbers(self, cube->curves.high, 3);
    // Resolve's notes on how video is to be scaled around the table, which stills never are.
    if (consume_keyword(self, "LUT_IN_VIDEO_RANGE") || consume_keyword(self, "LUT_OUT_VIDEO_RANGE"))
        return WEFT_OK;
    return REJECT(self, "expected three numbers, or a keyword such as LUT_3D_SIZE");
}

static weft_status read_lines(parser *self) {
    for (int line = 1; *self->cursor; line++) {
        weft_status status = read_line(self);
        if (status != WEFT_OK) {
            weft_error_add_context(self->error, "line %d: ", line);
            return status;
        }
        self->cursor += strcspn(self->cursor, LINE_ENDS);
        self->cursor += strncmp(self->cursor, "\r\n", 2) == 0 ? 2 : *self->cursor != '\0';
    }
    return WEFT_OK;
}

static weft_status validate_cube(parser *self) {
    weft_cube_table *curves = &self->cube->curves, *grid = &self->cube->grid;
    if (!get_declared_row_count(self->cube))
        return REJECT(self, "there is no LUT_3D_SIZE or LUT_1D_SIZE");
    if (self->rows < get_declared_row_count(self->cube))
        return REJECT(self, "it ends after %d of its %d rows", self->rows,
                      get_declared_row_count(self->cube));
    for (int c = 0; c < 3; c++) {
        if (!curves->size && (curves->low[c] != 0 || curves->high[c] != 1)) {
            grid->low[c] = curves->low[c];
            grid->high[c] = curves->high[c];
        }
        if (fminf(curves->high[c] - curves->low[c], grid->high[c] - grid->low[c]) < 1e-6)
            return REJECT(self, "the domain of channel %d must have a maximum above its minimum",
                          c + 1);
    }
    return WEFT_OK;
}

weft_status weft_cube_parse(const char *text, size_t length, weft_arena *arena, weft_cube *cube,
                            weft_error *error) {
    *cube = (weft_cube){.curves.high = {1, 1, 1}, .grid.high = {1, 1, 1}};
    parser self = {text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), cube, arena, error, 0};
    if (strlen(text) < length)
        return REJECT(&self, "it is not plain text; if it is UTF-16, save it as UTF-8");
    locale_t locale = weft_c_locale_enter();
    weft_status status = read_lines(&self);
    weft_c_locale_leave(locale);
    return status == WEFT_OK ? validate_cube(&self) : status;
}
