#include "codecs/jpeg/jpeg_block_transform.h"

#include "codecs/jpeg/jpeg_reader.h"

static int get_source_index(const weft_jpeg_block_transform *transform, int index) {
    return transform->is_transposed ? index % DCTSIZE * DCTSIZE + index / DCTSIZE : index;
}

// The blocks of a component in one MCU, along an axis of the result.
static int get_sampling(const weft_jpeg_block_transform *transform, int component, int axis) {
    return component ? 1 : transform->coding.luma_sampling[axis ^ transform->is_transposed];
}

static void set_coding(j_compress_ptr jpeg, const weft_jpeg_block_transform *transform) {
    for (int c = 0; c < jpeg->num_components; c++) {
        const uint16_t (*tables)[DCTSIZE2] = transform->coding.quantization;
        int table_index = 0;
        while (memcmp(tables[table_index], tables[c], sizeof tables[c]) != 0)
            table_index++;
        unsigned values[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            values[i] = tables[c][get_source_index(transform, i)];
        jpeg_add_quant_table(jpeg, table_index, values, 100, FALSE); // 100 %, that is, unscaled
        jpeg->comp_info[c].quant_tbl_no = table_index;
        jpeg->comp_info[c].h_samp_factor = get_sampling(transform, c, 0);
        jpeg->comp_info[c].v_samp_factor = get_sampling(transform, c, 1);
    }
}

// The index, along the source's corresponding axis, of the result's block `index`.
static int get_source_block(const weft_jpeg_block_transform *transform, int component, int axis,
                            int index) {
    int origin = transform->origin[axis] / DCTSIZE * get_sampling(transform, component, axis) /
                 get_sampling(transform, 0, axis);
    return transform->is_reversed[axis] ? origin - 1 - index : origin + index;
}

static void copy_blocks(j_compress_ptr jpeg, const weft_jpeg_block_transform *transform,
                        int component, jvirt_barray_ptr blocks) {
    // Mirroring a block negates its odd frequencies.
    int indices[DCTSIZE2], signs[DCTSIZE2];
    for (int i = 0; i < DCTSIZE2; i++) {
        indices[i] = get_source_index(transform, i);
        bool is_negated =
            (transform->is_reversed[0] && i % 2) != (transform->is_reversed[1] && i / DCTSIZE % 2);
        signs[i] = is_negated ? -1 : 1;
    }
    const jpeg_component_info *info = &jpeg->comp_info[component];
    for (int y = 0; y < (int)info->height_in_blocks; y++) {
        JBLOCKROW row = *jpeg->mem->access_virt_barray((j_common_ptr)jpeg, blocks, y, 1, TRUE);
        for (int x = 0; x < (int)info->width_in_blocks; x++) {
            const int position[2] = {get_source_block(transform, component, 0, x),
                                     get_source_block(transform, component, 1, y)};
            const JCOEF *source = weft_jpeg_get_block_row(
                transform->decoder->state, component,
                position[!transform->is_transposed])[position[transform->is_transposed]];
            for (int i = 0; i < DCTSIZE2; i++)
                row[x][i] = (JCOEF)(signs[i] * source[indices[i]]);
        }
    }
}

void weft_jpeg_start_transformed(j_compress_ptr jpeg, const weft_jpeg_block_transform *transform) {
    set_coding(jpeg, transform);
    j_common_ptr common = (j_common_ptr)jpeg;
    const int count = jpeg->num_components;
    jvirt_barray_ptr *arrays =
        jpeg->mem->alloc_small(common, JPOOL_IMAGE, count * sizeof(jvirt_barray_ptr));
    const int column_count =
        weft_divide_up((int)jpeg->image_width, DCTSIZE * get_sampling(transform, 0, 0));
    const int row_count =
        weft_divide_up((int)jpeg->image_height, DCTSIZE * get_sampling(transform, 0, 1));
    for (int c = 0; c < count; c++)
        arrays[c] = jpeg->mem->request_virt_barray(
            common, JPOOL_IMAGE, TRUE, column_count * get_sampling(transform, c, 0),
            row_count * get_sampling(transform, c, 1), get_sampling(transform, c, 1));
#if JPEG_LIB_VERSION >= 70 // which has a second, scaled size that this path does not compute
    jpeg_calc_jpeg_dimensions(jpeg);
#endif
    jpeg_write_coefficients(jpeg, arrays); // which allocates them
    for (int c = 0; c < count; c++)
        copy_blocks(jpeg, transform, c, arrays[c]);
}
