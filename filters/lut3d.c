#include "cube.h"
#include "filters.h"

#include <string.h>

enum { MAX_FILE_SIZE = 128 << 20 };

static weft_status parse_cube(weft_node *node, weft_bytes file, weft_arena *arena,
                              weft_error *error) {
    weft_cube *cube = WEFT_NEW(arena, weft_cube, 1);
    node->prepared = cube;
    return cube ? weft_cube_parse((const char *)file.data, file.size, arena, cube, error)
                : weft_fail_memory(error);
}

static weft_status prepare_lut3d(weft_node *node, weft_arena *arena, weft_error *error) {
    return weft_node_read_file(node, MAX_FILE_SIZE, parse_cube, arena, error);
}

const weft_stage *weft_add_lookup(weft_builder *builder, const weft_stage *input, int channels,
                                  const char *function, int size, weft_floats table) {
    return weft_add_point_stage(builder, input, channels,
                                &(weft_function){function, "lookup.cl", .scope = WEFT_SCOPE_PIXEL,
                                                 .separable = strcmp(function, "lookup_3d") != 0,
                                                 .numbers = WEFT_FLOATS(size - 1), .table = table});
}

static const weft_stage *add_cube_table(weft_builder *builder, const weft_stage *stage,
                                        const char *function, const weft_cube_table *table) {
    if (!table->size)
        return stage;
    float gains[4] = {[3] = 1}, offsets[4] = {};
    for (int c = 0; c < 3; c++) {
        gains[c] = 1 / (table->high[c] - table->low[c]);
        offsets[c] = -table->low[c] * gains[c];
    }
    int channels = weft_channels_add_color(stage->channels);
    stage = weft_add_gains(builder, stage, channels, gains, offsets);
    return weft_add_lookup(builder, stage, channels, function, table->size,
                           (weft_floats){table->values, table->count});
}

static const weft_stage *lower_lut3d(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    const weft_cube *cube = node->prepared;
    const weft_stage *stage = add_cube_table(builder, inputs[0], "lookup_1d", &cube->curves);
    stage = add_cube_table(builder, stage, "lookup_3d", &cube->grid);
    return weft_add_combine_stage(
        builder, (const weft_stage *[]){inputs[0], stage}, 2, stage->channels,
        &(weft_function){"mix_samples", "lookup.cl",
                         .numbers = WEFT_FLOATS(weft_node_get_number(node, "amount"))});
}

const weft_filter weft_filter_lut3d = {
    .name = "lut3d",
    .summary = "apply a look from a .cube file",
    .definition = "v + amount * (table(v) - v). A 3D table, of up to 129 entries a side, is "
                  "interpolated tetrahedrally and a 1D one linearly; in a file with both, the 1D "
                  "one comes first. Values outside a table's domain take its edge. Gray becomes "
                  "RGB.",
    .example = "lut3d file=builtin:film.cube",
    .params = (const weft_param[]){{"file", WEFT_PARAM_PATH, .help = "the .cube file"},
                                   {"amount", WEFT_PARAM_NUMBER, "how much of the look shows", "1",
                                    .max = 1},
                                   {0}},
    .prepare = prepare_lut3d,
    .lower = lower_lut3d,
};
