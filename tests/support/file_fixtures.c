#include "support/file_fixtures.h"

#include <endian.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

weft_bytes splice_bytes(weft_bytes file, size_t offset, size_t removed_size, weft_bytes inserted) {
    weft_string_buffer buffer = {0};
    weft_bytes rest = weft_bytes_drop_front(file, offset + removed_size);
    weft_string_buffer_append(&buffer, file.data, offset);
    weft_string_buffer_append(&buffer, inserted.data, inserted.size);
    weft_string_buffer_append(&buffer, rest.data, rest.size);
    return weft_bytes_from_string_buffer(get_fixture_arena(), &buffer);
}

weft_bytes concatenate_bytes(weft_bytes first, weft_bytes second) {
    return splice_bytes(first, first.size, 0, second);
}

size_t find_bytes(weft_bytes file, weft_bytes pattern) {
    const uint8_t *match = memmem(file.data, file.size, pattern.data, pattern.size);
    assert_non_null(match);
    return match - file.data;
}

weft_bytes pack_big_endian(int size, int count, const uint32_t *values) {
    uint8_t *bytes = weft_arena_alloc(get_fixture_arena(), count, size);
    for (int i = 0; i < count; i++)
        weft_store_uint(bytes + i * size, size, true, values[i]);
    return (weft_bytes){bytes, (size_t)count * size};
}

weft_bytes create_fixture_jpeg(weft_pixels image, jpeg_fixture_options fixture_options) {
    static const J_COLOR_SPACE spaces[] = {[1] = JCS_GRAYSCALE, [3] = JCS_RGB, [4] = JCS_CMYK};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = image.width;
    jpeg.image_height = image.height;
    jpeg.input_components = (int)image.format.order;
    jpeg.in_color_space = spaces[image.format.order];
    jpeg_set_defaults(&jpeg);
    if (fixture_options.color_space)
        jpeg_set_colorspace(&jpeg, fixture_options.color_space);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.comp_info[0].h_samp_factor = weft_max(fixture_options.horizontal_sampling, 1);
    jpeg.comp_info[0].v_samp_factor = weft_max(fixture_options.vertical_sampling, 1);
    jpeg.comp_info[3].h_samp_factor = jpeg.comp_info[3].v_samp_factor = 1;
    jpeg.arith_code = fixture_options.arithmetic;
    jpeg.restart_in_rows = fixture_options.has_restart_markers;
    jpeg.write_Adobe_marker &= !fixture_options.omits_adobe_marker;
    if (fixture_options.progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (fixture_options.profile.size)
        jpeg_write_icc_profile(&jpeg, fixture_options.profile.data,
                               (unsigned)fixture_options.profile.size);
    for (int y = 0; y < image.height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){weft_pixels_get_row(&image, y)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    weft_bytes file = weft_bytes_copy(get_fixture_arena(), (weft_bytes){bytes, size});
    free(bytes);
    return file;
}

weft_bytes insert_jpeg_segment(weft_bytes file, int marker, weft_bytes prefix,
                               weft_bytes contents) {
    weft_bytes header = NUMBERS(2, 0xFF00 | marker, 2 + prefix.size + contents.size);
    return splice_bytes(file, 2, 0, concatenate_bytes(concatenate_bytes(header, prefix), contents));
}

weft_bytes insert_jpeg_exif(weft_bytes file, weft_bytes exif) {
    return insert_jpeg_segment(file, JPEG_APP0 + 1, WEFT_LITERAL("Exif\0\0"), exif);
}

static void append_png(png_structp png, png_bytep bytes, size_t size) {
    weft_string_buffer_append(png_get_io_ptr(png), bytes, size);
}

weft_bytes create_fixture_png(png_fixture_options fixture_options, const void *samples) {
    weft_string_buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_png, nullptr);
    png_set_IHDR(png, info, fixture_options.width, fixture_options.height, fixture_options.depth,
                 fixture_options.type, fixture_options.interlaced, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (fixture_options.palette.size)
        png_set_PLTE(png, info, (png_const_colorp)fixture_options.palette.data,
                     (int)fixture_options.palette.size / 3);
    if (fixture_options.filters)
        png_set_filter(png, 0, fixture_options.filters);
    png_write_info(png, info);
    png_set_packing(png);
    if (BYTE_ORDER == LITTLE_ENDIAN)
        png_set_swap(png);
    size_t stride = (size_t)fixture_options.width * png_get_channels(png, info) *
                    (1 + fixture_options.depth / 16);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (int y = 0; y < fixture_options.height; y++)
            png_write_row(png, (png_const_bytep)samples + y * stride);
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return weft_bytes_from_string_buffer(get_fixture_arena(), &file);
}

png_fixture_options get_png_fixture_options(weft_pixels image) {
    static const int types[] = {0, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    return (png_fixture_options){.width = image.width,
                                 .height = image.height,
                                 .depth = image.format.sample == WEFT_UNORM8 ? 8 : 16,
                                 .type = types[image.format.order]};
}

weft_bytes create_fixture_plain_png(weft_pixels image) {
    return create_fixture_png(get_png_fixture_options(image), image.data);
}

weft_bytes insert_png_chunk(weft_bytes file, const char *next_type, const char *type,
                            weft_bytes contents) {
    weft_bytes body = concatenate_bytes(weft_bytes_from_string(type), contents);
    weft_bytes chunk = concatenate_bytes(concatenate_bytes(NUMBERS(4, contents.size), body),
                                         NUMBERS(4, crc32(0, body.data, (uInt)body.size)));
    return splice_bytes(file, find_bytes(file, weft_bytes_from_string(next_type)) - 4, 0, chunk);
}

// A warning about a file that weft wrote is a fault too.
static void fail_png(png_structp png, const char *message) {
    (void)png;
    fail_msg("libpng: %s", message);
}

weft_pixels decode_with_libpng(weft_bytes file) {
    FILE *stream = fmemopen((void *)file.data, file.size, "r");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail_png, fail_png);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info,
                 PNG_TRANSFORM_EXPAND | (BYTE_ORDER == LITTLE_ENDIAN) * PNG_TRANSFORM_SWAP_ENDIAN,
                 nullptr);
    weft_pixels image =
        create_blank_image((int)png_get_image_width(png, info),
                           (int)png_get_image_height(png, info), png_get_channels(png, info),
                           png_get_bit_depth(png, info) == 16 ? WEFT_UNORM16 : WEFT_UNORM8);
    for (int y = 0; y < image.height; y++)
        memcpy(weft_pixels_get_row(&image, y), png_get_rows(png, info)[y],
               weft_pixels_get_row_size(&image));
    png_destroy_read_struct(&png, &info, nullptr);
    fclose(stream);
    return image;
}
