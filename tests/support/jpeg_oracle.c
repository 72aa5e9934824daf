#include "support/jpeg_oracle.h"

#include "base/error.h"
#include "base/samples.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static void configure_compressor(j_compress_ptr jpeg, int width, int height, int channel_count,
                                 jpeg_settings settings) {
    jpeg->image_width = width;
    jpeg->image_height = height;
    jpeg->input_components = channel_count;
    jpeg->in_color_space = channel_count == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, settings.quality, TRUE);
    jpeg->comp_info[0].h_samp_factor = channel_count == 1 ? 1 : settings.luma_sampling[0];
    jpeg->comp_info[0].v_samp_factor = channel_count == 1 ? 1 : settings.luma_sampling[1];
    jpeg->restart_interval = settings.restart_interval;
    jpeg->optimize_coding = settings.has_optimized_tables;
    if (settings.is_progressive)
        jpeg_simple_progression(jpeg);
}

typedef struct compressor {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    unsigned char *data;
    unsigned long size;
} compressor;

static void create_compressor(compressor *self) {
    *self = (compressor){};
    self->jpeg.err = jpeg_std_error(&self->errors);
    jpeg_create_compress(&self->jpeg);
    jpeg_mem_dest(&self->jpeg, &self->data, &self->size);
}

static weft_bytes finish_compressor(compressor *self) {
    jpeg_finish_compress(&self->jpeg);
    jpeg_destroy_compress(&self->jpeg);
    weft_bytes file = weft_bytes_copy(get_fixture_arena(), (weft_bytes){self->data, self->size});
    free(self->data);
    return file;
}

weft_bytes compress_with_libjpeg(weft_pixels image, jpeg_settings settings) {
    compressor self;
    create_compressor(&self);
    configure_compressor(&self.jpeg, image.width, image.height, (int)image.format.order, settings);
    jpeg_start_compress(&self.jpeg, TRUE);
    for (int y = 0; y < image.height; y++)
        jpeg_write_scanlines(&self.jpeg, &(JSAMPROW){weft_pixels_get_row(&image, y)}, 1);
    return finish_compressor(&self);
}

weft_pixels decompress_with_libjpeg(weft_bytes file) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, file.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);
    weft_pixels image = create_blank_image((int)jpeg.output_width, (int)jpeg.output_height,
                                           jpeg.output_components, WEFT_UNORM8);
    for (int y = 0; y < image.height; y++)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){weft_pixels_get_row(&image, y)}, 1);
    jpeg_destroy_decompress(&jpeg);
    return image;
}

static int get_mcu_height(const weft_jpeg_coding *coding, int component) {
    return 8 * (component ? 1 : coding->luma_sampling[1]);
}

static int get_mcu_row_count(const weft_jpeg_coding *coding) {
    return weft_divide_up(coding->height, get_mcu_height(coding, 0));
}

static void allocate_planes(jpeg_planes *planes) {
    const weft_jpeg_coding *coding = &planes->coding;
    const int *sampling = coding->luma_sampling;
    size_t offsets[JPEG_MAX_COMPONENTS] = {};
    planes->size = 0;
    for (int c = 0; c < coding->component_count; c++) {
        size_t stride = weft_round_up(coding->width, 8 * sampling[0]) / (c ? sampling[0] : 1);
        planes->planes[c] =
            (weft_pixels){.stride = stride,
                          .width = weft_divide_up(coding->width, c ? sampling[0] : 1),
                          .height = weft_divide_up(coding->height, c ? sampling[1] : 1),
                          .format = weft_make_canonical_format(1, WEFT_UNORM8)};
        offsets[c] = planes->size;
        planes->size += stride * get_mcu_height(coding, c) * get_mcu_row_count(coding);
    }
    uint8_t *data = WEFT_NEW(get_fixture_arena(), uint8_t, planes->size);
    assert_non_null(data);
    for (int c = 0; c < coding->component_count; c++)
        planes->planes[c].data = data + offsets[c];
}

static int64_t get_plane_offset(const jpeg_planes *planes, int component) {
    return (uint8_t *)planes->planes[component].data - (uint8_t *)planes->planes[0].data;
}

typedef struct raw_rows {
    JSAMPROW rows[JPEG_MAX_COMPONENTS][16];
    JSAMPARRAY planes[JPEG_MAX_COMPONENTS];
} raw_rows;

static JSAMPIMAGE select_mcu_row(raw_rows *rows, const jpeg_planes *planes, int mcu_row) {
    for (int c = 0; c < planes->coding.component_count; c++) {
        const int height = get_mcu_height(&planes->coding, c);
        for (int y = 0; y < height; y++)
            rows->rows[c][y] = weft_pixels_get_row(&planes->planes[c], mcu_row * height + y);
        rows->planes[c] = rows->rows[c];
    }
    return rows->planes;
}

[[noreturn]] static void jump_on_error(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void jump_on_warning(j_common_ptr jpeg, int level) {
    if (level < 0)
        jump_on_error(jpeg);
}

static bool read_raw_data(j_decompress_ptr jpeg, weft_bytes file, jpeg_planes *planes) {
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
    planes->coding = weft_jpeg_get_decompress_coding(jpeg);
    planes->coding.scan_offset = file.size - jpeg->src->bytes_in_buffer;
    if (!planes->coding.component_count)
        return false;
    allocate_planes(planes);
    jpeg->raw_data_out = TRUE;
    jpeg_start_decompress(jpeg);
    for (int row = 0; row < get_mcu_row_count(&planes->coding); row++)
        jpeg_read_raw_data(jpeg, select_mcu_row(&(raw_rows){}, planes, row), 16);
    jpeg_finish_decompress(jpeg);
    return true;
}

bool read_planes_with_libjpeg(weft_bytes file, jpeg_planes *planes) {
    *planes = (jpeg_planes){};
    jmp_buf jump;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &jump};
    errors.error_exit = jump_on_error;
    errors.emit_message = jump_on_warning;
    jpeg_create_decompress(&jpeg);
    bool is_intact = read_raw_data(&jpeg, file, planes);
    jpeg_destroy_decompress(&jpeg);
    return is_intact;
}

weft_bytes encode_scan_with_libjpeg(const jpeg_planes *planes, int quality,
                                    weft_jpeg_coding *coding) {
    const weft_jpeg_coding *source = &planes->coding;
    for (int c = 0; c < source->component_count; c++) {
        const weft_pixels *plane = &planes->planes[c];
        for (int y = 0; y < weft_round_up(plane->height, 8); y++)
            for (int x = y < plane->height ? plane->width : 0; x < (int)plane->stride; x++)
                weft_pixels_get_row(plane, y)[x] = weft_pixels_get_row(
                    plane, weft_min(y, plane->height - 1))[weft_min(x, plane->width - 1)];
    }
    compressor self;
    create_compressor(&self);
    configure_compressor(
        &self.jpeg, source->width, source->height, source->component_count,
        (jpeg_settings){.quality = quality,
                        .luma_sampling = {source->luma_sampling[0], source->luma_sampling[1]}});
    *coding = weft_jpeg_get_compress_coding(&self.jpeg);
    self.jpeg.raw_data_in = TRUE;
    jpeg_start_compress(&self.jpeg, TRUE);
    for (int row = 0; row < get_mcu_row_count(source); row++)
        jpeg_write_raw_data(&self.jpeg, select_mcu_row(&(raw_rows){}, planes, row), 16);
    weft_bytes file = finish_compressor(&self);
    jpeg_planes result;
    assert_true(read_planes_with_libjpeg(file, &result));
    file.size -= 2; // the EOI marker
    return weft_bytes_drop_front(file, result.coding.scan_offset);
}

weft_status read_planes_with_kernels(weft_scan_decoder *decoder, weft_bytes file, int band_height,
                                     jpeg_planes *planes, weft_error *error) {
    allocate_planes(planes);
    jpeg_frame frame;
    weft_jpeg_build_frame(&planes->coding, &frame);
    weft_jpeg_planes output = {};
    for (int c = 0; c < planes->coding.component_count; c++) {
        frame.components[c].stride = (int)planes->planes[c].stride;
        output.offsets.origins[c] = get_plane_offset(planes, c);
    }
    weft_device *device = decoder->programs->device;
    weft_device_buffer samples = {}, device_frame = {};
    assert_ok(
        weft_device_buffer_copy(device, &samples, planes->planes[0].data, planes->size, error),
        *error);
    assert_ok(weft_device_buffer_copy(device, &device_frame, &frame, sizeof frame, error), *error);
    output.memory = samples.memory;
    output.frame = device_frame.memory;

    weft_reader reader = weft_reader_from_bytes(file);
    weft_status status = weft_scan_decoder_start(decoder, &planes->coding, &reader, error);
    for (int end = 0; status == WEFT_OK && end < frame.layout.mcu_count;) {
        end = weft_min(end + band_height * frame.layout.mcu_column_count, frame.layout.mcu_count);
        status = weft_scan_decoder_decode(decoder, end, &output, error);
    }
    weft_queue *queue = decoder->programs->queue;
    weft_error read_error;
    assert_ok(weft_queue_read(queue, samples.memory, 0, planes->planes[0].data, planes->size,
                              &read_error),
              read_error);
    assert_ok(weft_queue_finish(queue, &read_error), read_error);
    weft_device_buffer_free(&samples);
    weft_device_buffer_free(&device_frame);
    return status;
}

weft_bytes encode_scan_with_kernels(weft_encode_workspace *workspace, const jpeg_planes *planes,
                                    const weft_jpeg_coding *coding, int band_height) {
    weft_error error;
    weft_device_buffer samples = {};
    assert_ok(weft_device_buffer_copy(workspace->programs->device, &samples, planes->planes[0].data,
                                      planes->size, &error),
              error);
    weft_jpeg_plane_binding bindings[JPEG_MAX_COMPONENTS];
    for (int c = 0; c < coding->component_count; c++)
        bindings[c] = (weft_jpeg_plane_binding){samples.memory, get_plane_offset(planes, c),
                                                (int64_t)planes->planes[c].stride};
    weft_scan_encoder encoder;
    weft_scan_encoder_start(&encoder, coding);
    const jpeg_mcu_layout *layout = &encoder.frame.layout;
    weft_string_buffer scan = {};
    while (encoder.range.end < layout->mcu_count) {
        int end =
            weft_min(encoder.range.end + band_height * layout->mcu_column_count, layout->mcu_count);
        weft_bytes bytes;
        assert_ok(weft_scan_encoder_encode(&encoder, workspace, bindings, end, &bytes, &error),
                  error);
        weft_string_buffer_append(&scan, bytes.data, bytes.size);
    }
    weft_device_buffer_free(&samples);
    return weft_bytes_from_string_buffer(get_fixture_arena(), &scan);
}

bool are_planes_equal(const jpeg_planes *a, const jpeg_planes *b) {
    for (int c = 0; c < a->coding.component_count; c++)
        for (int y = 0; y < a->planes[c].height; y++)
            if (memcmp(weft_pixels_get_row(&a->planes[c], y), weft_pixels_get_row(&b->planes[c], y),
                       a->planes[c].width) != 0)
                return false;
    return true;
}
