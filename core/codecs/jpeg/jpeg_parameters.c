#include "codecs/jpeg/jpeg_parameters.h"

#include <math.h>

static_assert(sizeof(weft_jpeg_parameters) <= sizeof(weft_codec_parameters));

weft_planar_format weft_jpeg_get_planar_format(const weft_jpeg_parameters *parameters) {
    const uint8_t *luma = parameters->sampling_factors[0],
                  *chroma = parameters->sampling_factors[1];
    if (parameters->is_rgb || memcmp(chroma, parameters->sampling_factors[2], 2) != 0 ||
        luma[0] % chroma[0] || luma[1] % chroma[1])
        return (weft_planar_format){};
    return (weft_planar_format){
        .layout = weft_make_jfif_layout(luma[0] / chroma[0], luma[1] / chroma[1]),
        .row_alignment = luma[1] * DCTSIZE,
    };
}

void weft_jpeg_describe_source(const struct jpeg_decompress_struct *jpeg, weft_image_info *info) {
    bool is_8_bit_dct = jpeg->data_precision == 8 && !info->is_lossless;
    bool is_color = jpeg->num_components == WEFT_JPEG_COLOR_COMPONENT_COUNT;
    weft_jpeg_parameters parameters = {.has_tables = is_8_bit_dct,
                                       .is_rgb = is_8_bit_dct && jpeg->jpeg_color_space == JCS_RGB,
                                       .is_progressive = jpeg->progressive_mode};
    for (int c = 0; c < WEFT_JPEG_COLOR_COMPONENT_COUNT; c++) {
        // Gray and CMYK sources give every component the first one's table, at full resolution.
        const jpeg_component_info *component = &jpeg->comp_info[is_color ? c : 0];
        parameters.sampling_factors[c][0] = is_color ? (uint8_t)component->h_samp_factor : 1;
        parameters.sampling_factors[c][1] = is_color ? (uint8_t)component->v_samp_factor : 1;
        int index = component->quant_tbl_no;
        const JQUANT_TBL *table = index < NUM_QUANT_TBLS ? jpeg->quant_tbl_ptrs[index] : nullptr;
        parameters.has_tables = parameters.has_tables && table;
        for (int i = 0; table && i < DCTSIZE2; i++)
            parameters.quantization_tables[c][i] =
                (uint8_t)weft_clamp(table->quantval[i], 1, UINT8_MAX);
    }
    memcpy(&info->codec_parameters, &parameters, sizeof parameters);
    if (is_8_bit_dct && is_color)
        info->planar = weft_jpeg_get_planar_format(&parameters);
}

// Zeroed unless `source` is a JPEG file that the output replaces.
static weft_jpeg_parameters get_inherited_parameters(const weft_image_info *source) {
    weft_jpeg_parameters parameters = {};
    if (source && source->is_replaced && source->file_format == WEFT_FILE_JPEG)
        memcpy(&parameters, &source->codec_parameters, sizeof parameters);
    return parameters;
}

void weft_jpeg_inherit_options(weft_encode_options *options, const weft_image_info *source) {
    if (!options->progressive && get_inherited_parameters(source).is_progressive)
        options->progressive = WEFT_SWITCH_ON;
}

// Whether the rows of the stored source are the columns of the output.
static bool is_transposed(const weft_image_info *source) {
    const weft_matrix *matrix = &source->geometry.matrix;
    bool is_transposed_by_pipeline = source->geometry.kind == WEFT_GEOMETRY_AFFINE &&
                                     fabs(matrix->elements[0][1] * matrix->elements[1][0]) >
                                         fabs(matrix->elements[0][0] * matrix->elements[1][1]);
    return (source->orientation >= 5) != is_transposed_by_pipeline;
}

// A file with one scan for each component can have factors that exceed an interleaved MCU.
static bool has_valid_sampling(const weft_jpeg_parameters *parameters) {
    int block_count = 0;
    for (int c = 0; c < WEFT_JPEG_COLOR_COMPONENT_COUNT; c++)
        block_count += parameters->sampling_factors[c][0] * parameters->sampling_factors[c][1];
    return block_count > 0 && block_count <= C_MAX_BLOCKS_IN_MCU;
}

weft_jpeg_parameters weft_jpeg_select_parameters(const weft_encode_options *explicit_options,
                                                 const weft_image_info *source) {
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    weft_jpeg_parameters parameters = get_inherited_parameters(source);
    parameters.quality = (uint8_t)options.quality;
    parameters.is_progressive = options.progressive == WEFT_SWITCH_ON;
    parameters.has_optimized_huffman_tables = options.optimize == WEFT_SWITCH_ON;
    if (explicit_options && explicit_options->quality)
        parameters.has_tables = false;

    uint8_t (*factors)[2] = parameters.sampling_factors;
    if ((explicit_options && explicit_options->subsampling) || !has_valid_sampling(&parameters)) {
        parameters.is_rgb = false;
        memset(parameters.sampling_factors, 1, sizeof parameters.sampling_factors);
        factors[0][0] = options.subsampling == WEFT_SUBSAMPLING_444 ? 1 : 2;
        factors[0][1] = options.subsampling == WEFT_SUBSAMPLING_420 ? 2 : 1;
    } else if (source && is_transposed(source)) {
        for (int c = 0; c < WEFT_JPEG_COLOR_COMPONENT_COUNT; c++) {
            uint8_t horizontal = factors[c][0];
            factors[c][0] = factors[c][1];
            factors[c][1] = horizontal;
        }
    }
    return parameters;
}

// Components with equal tables share one.
static void set_quantization_tables(j_compress_ptr jpeg, const weft_jpeg_parameters *parameters) {
    const uint8_t (*tables)[DCTSIZE2] = parameters->quantization_tables;
    for (int c = 0; c < jpeg->num_components; c++) {
        int index = 0;
        while (memcmp(tables[index], tables[c], DCTSIZE2) != 0)
            index++;
        unsigned values[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            values[i] = tables[c][i];
        jpeg_add_quant_table(jpeg, index, values, 100, TRUE); // 100 %, that is, unscaled
        jpeg->comp_info[c].quant_tbl_no = index;
    }
}

void weft_jpeg_configure_compressor(j_compress_ptr jpeg, const weft_jpeg_parameters *parameters,
                                    const weft_pixels *shape, weft_resolution resolution) {
    bool is_gray = shape->format.order == WEFT_ORDER_GRAY;
    jpeg->image_width = shape->width;
    jpeg->image_height = shape->height;
    jpeg->input_components = is_gray ? 1 : WEFT_JPEG_COLOR_COMPONENT_COUNT;
    jpeg->in_color_space = is_gray ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    if (parameters->is_rgb && !is_gray)
        jpeg_set_colorspace(jpeg, JCS_RGB);
    if (parameters->has_tables)
        set_quantization_tables(jpeg, parameters);
    else
        jpeg_set_quality(jpeg, parameters->quality, TRUE);
    for (int c = 0; !is_gray && c < WEFT_JPEG_COLOR_COMPONENT_COUNT; c++) {
        jpeg->comp_info[c].h_samp_factor = parameters->sampling_factors[c][0];
        jpeg->comp_info[c].v_samp_factor = parameters->sampling_factors[c][1];
    }
    jpeg->optimize_coding = parameters->has_optimized_huffman_tables;
    if (parameters->is_progressive)
        jpeg_simple_progression(jpeg);
    if (resolution.x) {
        jpeg->density_unit = !resolution.is_aspect_ratio_only;
        jpeg->X_density = (UINT16)weft_clamp((int)lround(resolution.x), 1, UINT16_MAX);
        jpeg->Y_density = (UINT16)weft_clamp((int)lround(resolution.y), 1, UINT16_MAX);
    }
}
