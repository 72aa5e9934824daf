#include "jpeg/tables.h"

#include "base/common.h"

static void invert_zigzag_order(uint8_t natural_indices[64]) {
    static const uint8_t zigzag_indices[64] = {JPEG_ZIGZAG_INDICES};
    for (int i = 0; i < 64; i++)
        natural_indices[zigzag_indices[i]] = i;
}

jpeg_mcu_layout weft_jpeg_make_mcu_layout(const weft_jpeg_coding *coding) {
    const int size[2] = {coding->width, coding->height};
    const int *sampling = coding->luma_sampling;
    jpeg_mcu_layout layout = {.component_count = coding->component_count,
                              .luma_sampling = {sampling[0], sampling[1]},
                              .luma_block_count = sampling[0] * sampling[1],
                              .mcu_column_count = weft_divide_up(size[0], 8 * sampling[0])};
    layout.mcu_block_count = layout.luma_block_count + layout.component_count - 1;
    layout.mcu_count = layout.mcu_column_count * weft_divide_up(size[1], 8 * sampling[1]);
    for (int c = 0; c < layout.component_count; c++)
        for (int axis = 0; axis < 2; axis++) {
            layout.plane_sizes[c][axis] = weft_divide_up(size[axis], c ? sampling[axis] : 1);
            layout.block_counts[c][axis] = weft_divide_up(layout.plane_sizes[c][axis], 8);
        }
    return layout;
}

void weft_jpeg_build_frame(const weft_jpeg_coding *coding, jpeg_frame *frame) {
    *frame = (jpeg_frame){.layout = weft_jpeg_make_mcu_layout(coding)};
    frame->restart_interval =
        coding->restart_interval ? coding->restart_interval : frame->layout.mcu_count;
    for (int c = 0; c < coding->component_count; c++)
        for (int i = 0; i < 64; i++)
            frame->components[c].quantization[i] = coding->quantization[c][i];
}

// Assigns the codes as in T.81, annex C. Fails if there are too many for their lengths; the code of
// only one bits is reserved.
static bool make_canonical_table(const weft_huffman_table *table, jpeg_canonical_table *canonical) {
    *canonical = (jpeg_canonical_table){};
    memcpy(canonical->values, table->values, sizeof canonical->values);
    for (int length = 1, code = 0, index = 0; length <= 16; length++, code *= 2) {
        canonical->value_offsets[length] = index - code;
        index += table->code_counts[length];
        code += table->code_counts[length];
        canonical->code_ends[length] = code;
        if (index > 256 || code >= 1 << length)
            return false;
    }
    return true;
}

// Declares the variables `length` and `code`.
#define FOR_EACH_CODE(canonical)                                                                   \
    for (int length = 1; length <= 16; length++)                                                   \
        for (int code = 2 * (canonical)->code_ends[length - 1];                                    \
             code < (canonical)->code_ends[length]; code++)

// Fails if a DC table has a size above 15.
static bool fill_lookup_table(const jpeg_canonical_table *canonical, bool is_ac,
                              unsigned *symbols) {
    memset(symbols, 0, sizeof *symbols << JPEG_LOOKUP_BITS);
    FOR_EACH_CODE(canonical) {
        int run_size = canonical->values[code + canonical->value_offsets[length]];
        if (!is_ac && run_size > 15)
            return false;
        // The index must also hold the first bit of a value, which is its sign.
        int size = run_size % 16, spare_bits = JPEG_LOOKUP_BITS - length;
        if (spare_bits < (size > 0) || length + size > JPEG_MAX_LOOKUP_LENGTH)
            continue;
        for (int i = 0; i < 1 << spare_bits; i++)
            symbols[code << spare_bits | i] =
                jpeg_make_symbol(code, length, run_size, is_ac, 2 * i >> spare_bits);
    }
    return true;
}

bool weft_jpeg_build_entropy_tables(const weft_jpeg_coding *coding, jpeg_entropy_tables *tables) {
    // Components with equal tables share them, which keeps the lookups in the first-level cache.
    int table_indices[JPEG_MAX_COMPONENTS][2] = {};
    for (int c = 0; c < coding->component_count; c++)
        for (int is_ac = 0; is_ac < 2; is_ac++) {
            const weft_huffman_table *table = &coding->huffman_tables[c][is_ac];
            int first = 0;
            while (memcmp(&coding->huffman_tables[first][is_ac], table, sizeof *table) != 0)
                first++;
            int index = table_indices[c][is_ac] = 2 * first + is_ac;
            if (first == c && !(make_canonical_table(table, &tables->canonical[index]) &&
                                fill_lookup_table(&tables->canonical[index], is_ac,
                                                  &tables->symbols[index << JPEG_LOOKUP_BITS])))
                return false;
        }
    const jpeg_mcu_layout layout = weft_jpeg_make_mcu_layout(coding);
    uint8_t natural_indices[64];
    invert_zigzag_order(natural_indices);
    tables->transitions[0] = (jpeg_transition){};
    for (int slot = 0; slot < JPEG_BLOCK_SLOTS * JPEG_ROUND_BLOCKS; slot++) {
        const int block = slot / JPEG_BLOCK_SLOTS, index = weft_min(slot % JPEG_BLOCK_SLOTS, 63);
        const bool is_last = index == 63;
        const int next_component =
            jpeg_get_block_component(&layout, (block + is_last) % layout.mcu_block_count);
        tables->transitions[1 + slot] = (jpeg_transition){
            .coefficient = 64 * block + natural_indices[index],
            .next_slot = is_last ? JPEG_BLOCK_SLOTS * (block + 1) : slot + 1,
            .table_offset = table_indices[next_component][!is_last] << JPEG_LOOKUP_BITS};
    }
    return true;
}

static void fill_code_table(const weft_huffman_table *table, jpeg_code *codes, int code_count) {
    jpeg_canonical_table canonical;
    make_canonical_table(table, &canonical);
    FOR_EACH_CODE(&canonical) {
        int run_size = canonical.values[code + canonical.value_offsets[length]];
        int size = run_size % 16;
        if (run_size < code_count)
            codes[run_size] = (jpeg_code){code << size, length + size};
    }
}

void weft_jpeg_build_encode_frame(const weft_jpeg_coding *coding, jpeg_encode_frame *frame) {
    *frame = (jpeg_encode_frame){.layout = weft_jpeg_make_mcu_layout(coding)};
    invert_zigzag_order(frame->natural_indices);
    for (int size = 1; 1 << (size - 1) <= JPEG_MAX_VALUE; size++)
        for (int value = 1 << (size - 1), mask = (1 << size) - 1; value <= mask; value++) {
            frame->value_codes[JPEG_MAX_VALUE + value] = (jpeg_value_code){value, size};
            frame->value_codes[JPEG_MAX_VALUE - value] = (jpeg_value_code){mask - value, size};
        }
    for (int c = 0; c < coding->component_count; c++) {
        jpeg_encode_component *component = &frame->components[c];
        // The excess outweighs a float's rounding, and is too small to change any other quotient.
        for (int i = 0; i < 64; i++)
            component->reciprocals[i] = (1 + 0x1p-18F) / (8.0F * coding->quantization[c][i]);
        fill_code_table(&coding->huffman_tables[c][0], component->dc_codes,
                        WEFT_ARRAY_LENGTH(component->dc_codes));
        fill_code_table(&coding->huffman_tables[c][1], component->ac_codes,
                        WEFT_ARRAY_LENGTH(component->ac_codes));
    }
}
