#include "codecs/jpeg/jpeg_coding.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

// The tables of either of libjpeg's structs.
typedef struct table_set {
    JQUANT_TBL *const *quantization;
    JHUFF_TBL *const *huffman[2];
} table_set;

static bool copy_sampling(weft_jpeg_coding *coding, J_COLOR_SPACE color_space,
                          const jpeg_component_info *components) {
    bool is_color = color_space == JCS_YCbCr;
    coding->component_count = is_color ? 3 : 1;
    // The sampling factors of a single component have no effect.
    coding->luma_sampling[0] = is_color ? components[0].h_samp_factor : 1;
    coding->luma_sampling[1] = is_color ? components[0].v_samp_factor : 1;
    for (int c = 1; c < coding->component_count; c++)
        if (components[c].h_samp_factor != 1 || components[c].v_samp_factor != 1)
            return false;
    return (is_color || color_space == JCS_GRAYSCALE) && coding->luma_sampling[0] <= 2 &&
           coding->luma_sampling[1] <= 2;
}

static bool copy_huffman_table(weft_huffman_table *copy, JHUFF_TBL *const *tables, int index) {
    if (index < 0 || index >= NUM_HUFF_TBLS || !tables[index])
        return false;
    memcpy(copy->code_counts + 1, tables[index]->bits + 1, sizeof copy->code_counts - 1);
    memcpy(copy->values, tables[index]->huffval, sizeof copy->values);
    return true;
}

static weft_jpeg_coding complete_coding(weft_jpeg_coding coding, int precision,
                                        J_COLOR_SPACE color_space,
                                        const jpeg_component_info *components, table_set tables,
                                        bool uses_latched_tables) {
    if (precision != 8 || !copy_sampling(&coding, color_space, components))
        return (weft_jpeg_coding){};
    for (int c = 0; c < coding.component_count; c++) {
        const jpeg_component_info *component = &components[c];
        const JQUANT_TBL *table = uses_latched_tables ? component->quant_table : nullptr;
        if (!table && component->quant_tbl_no >= 0 && component->quant_tbl_no < NUM_QUANT_TBLS)
            table = tables.quantization[component->quant_tbl_no];
        if (!table)
            return (weft_jpeg_coding){};
        memcpy(coding.quantization[c], table->quantval, sizeof coding.quantization[c]);
        const int indices[2] = {component->dc_tbl_no, component->ac_tbl_no};
        for (int i = 0; i < 2 && coding.has_single_scan; i++)
            coding.has_single_scan =
                copy_huffman_table(&coding.huffman_tables[c][i], tables.huffman[i], indices[i]);
    }
    return coding;
}

weft_jpeg_coding weft_jpeg_get_decompress_coding(struct jpeg_decompress_struct *jpeg) {
    // A lossless file has a predictor and no spectral selection here.
    bool is_single_scan = !jpeg->progressive_mode && !jpeg->arith_code &&
                          jpeg->comps_in_scan == jpeg->num_components && jpeg->Ss == 0 &&
                          jpeg->Se == DCTSIZE2 - 1;
    for (int c = 0; is_single_scan && c < jpeg->comps_in_scan; c++)
        is_single_scan = jpeg->cur_comp_info[c] == &jpeg->comp_info[c];
    return complete_coding(
        (weft_jpeg_coding){.width = (int)jpeg->image_width,
                           .height = (int)jpeg->image_height,
                           .has_single_scan = is_single_scan,
                           .restart_interval = (int)jpeg->restart_interval},
        jpeg->data_precision, jpeg->jpeg_color_space, jpeg->comp_info,
        (table_set){jpeg->quant_tbl_ptrs, {jpeg->dc_huff_tbl_ptrs, jpeg->ac_huff_tbl_ptrs}}, true);
}

weft_jpeg_coding weft_jpeg_get_compress_coding(const struct jpeg_compress_struct *jpeg) {
    return complete_coding(
        (weft_jpeg_coding){.width = (int)jpeg->image_width,
                           .height = (int)jpeg->image_height,
                           .has_single_scan = !jpeg->scan_info && !jpeg->optimize_coding &&
                                              !jpeg->arith_code && !jpeg->restart_interval &&
                                              !jpeg->restart_in_rows},
        jpeg->data_precision, jpeg->jpeg_color_space, jpeg->comp_info,
        (table_set){jpeg->quant_tbl_ptrs, {jpeg->dc_huff_tbl_ptrs, jpeg->ac_huff_tbl_ptrs}}, false);
}
