// The code for a kernel that has a byte permutation (plan/byte_permutation.h). It computes most of
// each row, and leaves the rest to the ordinary loop.
#include "codegen/writer.h"

// The kernel's own arithmetic computes the tables, from every value that a byte can have.
void weft_write_cpu_permutation_tables(weft_writer *w) {
    int result = weft_get_result_index(w);
    weft_access in = weft_get_access(w, w->group->permutation.input);
    weft_write_line(w, "#ifdef HAS_SHORT_PERMUTE");
    weft_write_line(w, "byte_tables tables;");
    weft_write_line(w, "ROLLED for (int first = 0; first < 256; first += LANES) {");
    weft_write_line(w, "const pixel %s = load_%s(fill_byte_ramp(self.bounce_buffer, first, %d));",
                    weft_get_value_name(w->group->permutation.remapped).text, in.buffer.text,
                    in.sample_count);
    w->materialized = 0;
    w->declared = weft_get_stage_bit(w->group->permutation.remapped);
    weft_write_value(w, result);
    weft_write_line(w, "store_out(self.bounce_buffer, %s);", weft_get_value_name(result).text);
    weft_write_line(w, "record_mapped_ramp(&tables, self.bounce_buffer, first, %d);",
                    weft_get_access(w, result).sample_count);
    weft_write_line(w, "}");
    weft_write_line(w, "#endif");
}

void weft_write_cpu_permutation(weft_writer *w) {
    const weft_byte_permutation *permutation = &w->group->permutation;
    int result = weft_get_result_index(w);
    weft_access in = weft_get_access(w, permutation->input), out = weft_get_access(w, result);
    weft_code_fragment row =
        permutation->remapped == permutation->input
            ? weft_format_fragment("y")
            : weft_format_fragment("%s[y]",
                                   weft_get_index_table(w, permutation->remapped, WEFT_Y).text);
    weft_code_fragment prefetch_offsets =
        weft_format_fragment("2 * out.stride, 2 * %s.stride", in.buffer.text);
    weft_write_line(w, "#ifdef HAS_SHORT_PERMUTE");
    weft_write_line(w, "global uchar *target = get_pixel_address(out, 0, y, 0);");
    weft_write_line(w, "global const uchar *source = get_pixel_address(%s, 0, %s, 0);",
                    in.buffer.text, row.text);
    if (permutation->moves_samples)
        weft_write_line(w, "x = permute_row_bytes(target, source, ints + ints[%d], %d, %s);",
                        w->offsets[result].permutation_blocks, out.pixel_size,
                        prefetch_offsets.text);
    if (permutation->maps_values && permutation->moves_samples)
        weft_write_line(w, "map_row_bytes(target, target, &tables, x, %d, 0, 0);",
                        out.sample_count);
    else if (permutation->maps_values)
        weft_write_line(w, "x = map_row_bytes(target, source, &tables, columns.end, %d, %s);",
                        out.sample_count, prefetch_offsets.text);
    weft_write_line(w, "#endif");
}
