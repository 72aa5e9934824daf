// The user's own statements as a point stage.
#include "filters.h"

#include "base/string_buffer.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { MAX_ARGS = 64 };

typedef struct expression {
    char name[32];
    const char *text;
    bool sets_alpha;
} expression;

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

// Whether `a` stands before =, += and the like, or has its address taken.
static bool assigns_alpha(const char *code) {
    for (const char *cursor = code; (cursor = strchr(cursor, 'a')); cursor++) {
        if (is_name_character(cursor[1]) || (cursor > code && is_name_character(cursor[-1])))
            continue;
        const char *next = cursor + 1 + strspn(cursor + 1, " \t\r\n)");
        bool compound =
            next[0] && strchr("+-*/", next[0]) && (next[1] == '=' || next[1] == next[0]);
        if (compound || (next[0] == '=' && next[1] != '=') || (cursor > code && cursor[-1] == '&'))
            return true;
    }
    return false;
}

// The statements see one pixel, so that they can use `if` and any built-in function. A CPU's
// compiler turns the loop over lanes back into vectors where it can.
static void write_function(weft_string_buffer *text, const char *name, const char *code,
                           const weft_value *args) {
    weft_string_buffer_printf(
        text,
        "INLINE expr_pixel %s_scalar(float r, float g, float b, float a, const float x, "
        "const float y, const float width, const float height, "
        "global const float *weft_args) {\n",
        name);
    for (int i = 0; i < args->count; i++)
        weft_string_buffer_printf(text, "    const float %s = weft_args[%d];\n", args->strings[i],
                                  i + 2);
    weft_string_buffer_printf(
        text,
        "#define return return (expr_pixel){r, g, b, a}\n#line 1 \"code\"\n%s\n"
        ";return;\n#undef return\n}\n#line 1 \"weft\"\nDEFINE_EXPR_FUNCTION(%s)\n",
        code, name);
}

static weft_status prepare_expr(weft_node *node, weft_arena *arena, weft_error *error) {
    static const char *const reserved_names[] = {"r", "g", "b", "a", "x", "y", "width", "height"};
    const char *code = weft_node_get_value(node, "code")->string;
    const weft_value *args = weft_node_get_value(node, "args");
    uint64_t hash = XXH3_64bits(code, strlen(code));
    for (int i = 0; i < args->count; i++) {
        hash = XXH3_64bits_withSeed(args->strings[i], strlen(args->strings[i]), hash);
        for (int k = 0; k < WEFT_ARRAY_LENGTH(reserved_names); k++)
            if (strcmp(args->strings[i], reserved_names[k]) == 0)
                return weft_fail(error, WEFT_ERROR_PIPELINE,
                                 "'args' cannot have '%s', which is a predefined variable",
                                 reserved_names[k]);
    }
    expression parsed = {.sets_alpha = assigns_alpha(code)};
    snprintf(parsed.name, sizeof parsed.name, "expr_%016" PRIx64, hash);
    weft_string_buffer text = {0};
    write_function(&text, parsed.name, code, args);
    parsed.text = text.failed ? nullptr : weft_arena_copy(arena, text.data, text.length + 1, 1);
    weft_string_buffer_free(&text);
    node->prepared = weft_arena_copy(arena, &parsed, 1, sizeof parsed);
    return parsed.text && node->prepared ? WEFT_OK : weft_fail_memory(error);
}

static const weft_stage *lower_expr(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *inputs) {
    const expression *code = node->prepared;
    const weft_value *args = weft_node_get_value(node, "args");
    float table[2 + MAX_ARGS] = {inputs[0]->size[WEFT_X], inputs[0]->size[WEFT_Y]};
    for (int i = 0; i < args->count; i++)
        table[2 + i] = (float)args->numbers[i];
    return weft_add_point_stage(
        builder, inputs[0], code->sets_alpha ? 4 : weft_channels_add_color(inputs[0]->channels),
        &(weft_function){code->name, "expr.cl", code->text, WEFT_SCOPE_PIXEL, .positional = true,
                         .table = {table, 2 + args->count}});
}

const weft_filter weft_filter_expr = {
    .name = "expr",
    .summary = "change each pixel with your own OpenCL C statements",
    .definition = "Runs the statements for each pixel. They change r, g, b and a, and may read x, "
                  "y, width, height and the args; all are floats. The result has colour, and has "
                  "alpha if the input has or the code assigns to a.",
    .example = "expr code=\"r *= 1 + k * x / width; b *= 1 + k * y / height;\" args={\"k\":0.8}",
    .params =
        (const weft_param[]){{"code", WEFT_PARAM_STRING, .help = "OpenCL C statements"},
                             {"args", WEFT_PARAM_NAMED_NUMBERS,
                              "named numbers; changing one compiles nothing", .optional = true,
                              .min = -FLT_MAX, .max = FLT_MAX, .max_count = MAX_ARGS},
                             {0}},
    .runs_code = true,
    .prepare = prepare_expr,
    .lower = lower_expr,
};
