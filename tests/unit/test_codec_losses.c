// Decoders and encoders record the content that they drop or degrade, and nothing else.
#include "support/file_fixtures.h"

#include <zlib.h>

#define assert_no_loss(losses) check_no_loss((losses), __LINE__)
#define assert_loss(losses, kind, text) check_loss((losses), (kind), (text), __LINE__)

static void check_no_loss(weft_loss_list losses, int line) {
    if (losses.count)
        fail_msg("line %d: unexpected loss: %s", line, losses.losses[0].description);
}

// The list holds exactly one loss.
static void check_loss(weft_loss_list losses, weft_loss_kind kind, const char *text, int line) {
    if (losses.count != 1 || losses.losses[0].kind != kind)
        fail_msg("line %d: %d losses, the first of kind %d: %s", line, losses.count,
                 losses.losses[0].kind, losses.losses[0].description);
    testing_assert_contains(losses.losses[0].description, text, __FILE__, line);
}

static weft_loss_list get_losses(weft_bytes file) {
    decoded_image result;
    weft_error error;
    assert_ok(try_decode_image(make_memory_input(file), &(weft_decode_options){.first_frame = true},
                               &result, &error),
              error);
    return result.losses;
}

static weft_bytes create_noise_bytes(int size) {
    return (weft_bytes){create_noise_image(size, 1, 1, WEFT_UNORM8).data, size};
}

static weft_bytes create_zeros(int size) {
    return (weft_bytes){create_blank_image(size, 1, 1, WEFT_UNORM8).data, size};
}

static weft_bytes create_jpeg(void) {
    return create_fixture_jpeg(create_gradient_image(24, 16, 3), (jpeg_fixture_options){});
}

static weft_bytes copy_with_all_metadata(weft_bytes file) {
    return reencode_image(file, (weft_encode_options){.metadata = WEFT_METADATA_ALL});
}

// A primary image with an MPF index, then `gap`, then a second image of this MPF type.
static weft_bytes create_mpf_file(uint32_t type, weft_bytes gap) {
    enum { SEGMENT_SIZE = 66, INDEX_OFFSET = 10 };
    weft_bytes image = create_jpeg();
    size_t primary_size = image.size + SEGMENT_SIZE;
    weft_bytes index =
        concatenate_bytes(NUMBERS(2, 0x4D4D, 42, 0, 8, 1, 0xB002, 7, 0, 32, 0, 26, 0, 0),
                          NUMBERS(4, 0x20030000, primary_size, 0, 0, type, image.size,
                                  primary_size + gap.size - INDEX_OFFSET, 0));
    weft_bytes primary = insert_jpeg_segment(image, JPEG_APP0 + 2, WEFT_LITERAL("MPF\0"), index);
    assert_int_equal(primary.size, primary_size);
    return concatenate_bytes(concatenate_bytes(primary, gap), image);
}

static weft_bytes create_resource(uint32_t id, weft_bytes contents) {
    weft_bytes header =
        concatenate_bytes(WEFT_LITERAL("8BIM"), NUMBERS(2, id, 0, 0, contents.size));
    return concatenate_bytes(header, contents);
}

static weft_bytes insert_resources(weft_bytes resources) {
    return insert_jpeg_segment(create_jpeg(), JPEG_APP0 + 13, WEFT_LITERAL("Photoshop 3.0\0"),
                               resources);
}

static void camera_jpegs_have_no_loss(void **) {
    assert_no_loss(get_losses(insert_jpeg_exif(create_jpeg(), create_fixture_exif(true, 6))));
    assert_no_loss(get_losses(create_mpf_file(0x010001, (weft_bytes){})));
    assert_no_loss(get_losses(create_mpf_file(0x40010002, create_zeros(300))));
    assert_no_loss(get_losses(concatenate_bytes(create_jpeg(), create_zeros(70000))));
    assert_no_loss(get_losses(concatenate_bytes(create_jpeg(), WEFT_LITERAL("\xFF\xFF\r\n"))));
    assert_no_loss(get_losses(
        insert_jpeg_segment(create_jpeg(), JPEG_APP0 + 4, (weft_bytes){}, create_zeros(60000))));
    weft_bytes stale_index = create_mpf_file(0, (weft_bytes){});
    stale_index.size -= create_jpeg().size;
    assert_no_loss(get_losses(stale_index));
}

static void jpeg_trailers_are_losses(void **) {
    weft_bytes jpeg = create_jpeg(), video = WEFT_LITERAL("\0\0\0\030ftypmp42 and frames");
    assert_loss(get_losses(create_mpf_file(0x020002, (weft_bytes){})), WEFT_LOSS_CONTENT,
                "MPF image");
    assert_loss(get_losses(create_mpf_file(0, create_zeros(5))), WEFT_LOSS_CONTENT, "gain map");
    assert_loss(get_losses(create_mpf_file(0x010001, WEFT_LITERAL("depth"))), WEFT_LOSS_CONTENT,
                "5 bytes after the EOI");
    assert_loss(get_losses(concatenate_bytes(create_mpf_file(0x010001, (weft_bytes){}), video)),
                WEFT_LOSS_CONTENT, "a video");
    assert_loss(get_losses(concatenate_bytes(jpeg, video)), WEFT_LOSS_CONTENT,
                "a video of 23 bytes");
    assert_loss(get_losses(concatenate_bytes(jpeg, jpeg)), WEFT_LOSS_CONTENT, "an image of");
    weft_bytes late_byte = concatenate_bytes(create_zeros(70000), WEFT_LITERAL("x"));
    assert_loss(get_losses(concatenate_bytes(jpeg, late_byte)), WEFT_LOSS_CONTENT, "70001 bytes");
}

static void unknown_jpeg_segments_are_carried_over_or_lost(void **) {
    for (int marker = JPEG_APP0; marker <= JPEG_APP0 + 15; marker++) {
        weft_bytes prefix = WEFT_LITERAL("VENDOR\0");
        weft_bytes small =
            insert_jpeg_segment(create_jpeg(), marker, prefix, WEFT_LITERAL("settings"));
        weft_bytes large =
            insert_jpeg_segment(create_jpeg(), marker, prefix, create_noise_bytes(40000));
        assert_loss(get_losses(large), WEFT_LOSS_CONTENT, "40007 bytes");
        assert_loss(get_losses(large), WEFT_LOSS_CONTENT, "VENDOR");
        bool is_carried = marker != JPEG_APP0 + 11;
        assert_int_equal(get_losses(small).count, !is_carried);
        assert_int_equal(contains_text(copy_with_all_metadata(small), "settings"), is_carried);
    }
    weft_bytes binary = WEFT_LITERAL("text\0\1\2binary");
    weft_bytes commented = insert_jpeg_segment(create_jpeg(), JPEG_COM, binary, (weft_bytes){});
    assert_no_loss(get_losses(commented));
    assert_true(contains_bytes(copy_with_all_metadata(commented), binary));
}

static void irregular_jpeg_segments_are_losses(void **) {
    weft_bytes jpeg = create_jpeg();
    size_t scan_offset = find_bytes(jpeg, WEFT_LITERAL("\xFF\xDA"));
    assert_loss(get_losses(splice_bytes(jpeg, scan_offset, 0, WEFT_LITERAL("hidden"))),
                WEFT_LOSS_CONTENT, "6 bytes between segments");
    assert_loss(get_losses(splice_bytes(jpeg, jpeg.size - 2, 0, WEFT_LITERAL("\xFF\xE5\0\4ab"))),
                WEFT_LOSS_CONTENT, "after the first scan");
    assert_loss(get_losses(splice_bytes(jpeg, jpeg.size - 2, 0, WEFT_LITERAL("\xFF\xFE\0\4ab"))),
                WEFT_LOSS_METADATA, "a comment");
    weft_bytes exif = insert_jpeg_exif(jpeg, create_fixture_exif(true, 1));
    assert_loss(get_losses(insert_jpeg_exif(exif, create_fixture_exif(false, 1))),
                WEFT_LOSS_METADATA, "second EXIF");
    assert_loss(
        get_losses(insert_jpeg_segment(jpeg, JPEG_APP0 + 2, WEFT_LITERAL("ICC_PROFILE\0\1\2"),
                                       create_noise_bytes(200))),
        WEFT_LOSS_METADATA, "missing");
    assert_loss(
        get_losses(insert_jpeg_segment(jpeg, JPEG_APP0 + 2, WEFT_LITERAL("ICC_PROFILE\0\1\1"),
                                       create_noise_bytes(200))),
        WEFT_LOSS_METADATA, "damaged");
    weft_bytes part = concatenate_bytes(create_noise_bytes(32), NUMBERS(4, 1000, 0, 0x61626364));
    assert_loss(
        get_losses(insert_jpeg_segment(jpeg, JPEG_APP0 + 1,
                                       WEFT_LITERAL("http://ns.adobe.com/xmp/extension/\0"), part)),
        WEFT_LOSS_METADATA, "extended XMP");
}

static void photoshop_resources_besides_iptc_and_previews_are_losses(void **) {
    weft_bytes digest = create_resource(0x0425, WEFT_LITERAL("0123456789abcdef"));
    weft_bytes harmless = concatenate_bytes(
        concatenate_bytes(create_resource(0x0404, WEFT_LITERAL("\x1C\2\x50\0\3Ada")), digest),
        create_resource(0x040C, create_noise_bytes(100)));
    assert_no_loss(get_losses(insert_resources(harmless)));
    assert_true(contains_bytes(copy_with_all_metadata(insert_resources(harmless)), digest));
    assert_loss(get_losses(insert_resources(
                    concatenate_bytes(harmless, create_resource(2000, create_noise_bytes(26))))),
                WEFT_LOSS_CONTENT, "paths");
    assert_loss(get_losses(insert_resources(create_resource(0x0408, create_noise_bytes(16)))),
                WEFT_LOSS_METADATA, "1 Photoshop resource ");
    assert_loss(get_losses(insert_resources(WEFT_LITERAL("MeSa"))), WEFT_LOSS_CONTENT, "4 bytes");
}

static void cmyk_to_rgb_is_a_loss(void **) {
    weft_pixels image = create_gradient_image(8, 8, 4);
    assert_loss(get_losses(create_fixture_jpeg(image, (jpeg_fixture_options){})), WEFT_LOSS_CONTENT,
                "CMYK");
    assert_loss(
        get_losses(create_fixture_jpeg(image, (jpeg_fixture_options){.color_space = JCS_YCCK})),
        WEFT_LOSS_CONTENT, "CMYK");
}

static void png_chunks_are_carried_over_or_lost(void **) {
    weft_bytes png = create_fixture_plain_png(create_gradient_image(8, 8, 3));
    const struct {
        const char *next_type, *type;
        weft_bytes contents;
        weft_loss_kind kind;
        const char *description; // nullptr for no loss
    } cases[] = {
        {"IDAT", "prVt", WEFT_LITERAL("safe to copy"), 0, nullptr},
        {"IDAT", "iDOT", create_zeros(28), 0, nullptr},
        {"IEND", "tEXt", WEFT_LITERAL("Title\0Harbor"), 0, nullptr},
        {"IDAT", "prVT", WEFT_LITERAL("layers"), WEFT_LOSS_CONTENT, "prVT"},
        {"IEND", "fdAT", create_zeros(9), WEFT_LOSS_CONTENT, "fdAT"},
        {"IEND", "IDAT", WEFT_LITERAL("hidden"), WEFT_LOSS_CONTENT, "after the last row"},
        {"IDAT", "bKGD", NUMBERS(2, 1, 2, 3), WEFT_LOSS_METADATA, "bKGD"},
        {"IDAT", "oFFs", create_zeros(9), WEFT_LOSS_METADATA, "oFFs"},
        {"IEND", "gAMA", NUMBERS(4, 50000), WEFT_LOSS_METADATA, "gAMA"},
        {"IDAT", "zTXt", WEFT_LITERAL("Title\0\0not zlib"), WEFT_LOSS_METADATA, "damaged zTXt"},
        {"IDAT", "iTXt", WEFT_LITERAL("Title\0\0\0de\0Titel\0Hafen"), WEFT_LOSS_METADATA,
         "language"},
        {"IDAT", "tEXt", WEFT_LITERAL("Raw profile type dicom\0\ndicom\n1\n41"), WEFT_LOSS_METADATA,
         "dicom"},
        {"IDAT", "acTL", NUMBERS(4, 20, 0), WEFT_LOSS_FRAMES, "19 of 20 frames"},
    };
    assert_no_loss(get_losses(concatenate_bytes(png, create_zeros(9))));
    assert_loss(get_losses(concatenate_bytes(png, WEFT_LITERAL("archive"))), WEFT_LOSS_CONTENT,
                "7 bytes");
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_bytes file =
            insert_png_chunk(png, cases[i].next_type, cases[i].type, cases[i].contents);
        if (cases[i].description)
            assert_loss(get_losses(file), cases[i].kind, cases[i].description);
        else
            assert_no_loss(get_losses(file));
    }
    weft_bytes hidden_frame = insert_png_chunk(
        insert_png_chunk(png, "IDAT", "acTL", NUMBERS(4, 1, 0)), "IEND", "fdAT", create_zeros(9));
    assert_loss(get_losses(hidden_frame), WEFT_LOSS_FRAMES, "1 of 2 frames");
}

// A gray 8x2 image whose zlib stream holds `row_count` rows, and is followed by `suffix`.
static weft_bytes create_png_with_stream(int depth, int row_count, uint8_t checksum_error,
                                         weft_bytes suffix) {
    weft_bytes rows = create_zeros((1 + depth) * row_count);
    uint8_t stream[64];
    uLongf size = sizeof stream;
    assert_int_equal(compress(stream, &size, rows.data, rows.size), Z_OK);
    stream[size - 1] ^= checksum_error;
    weft_bytes file = create_fixture_png(
        (png_fixture_options){.width = 8, .height = 2, .depth = depth}, create_zeros(16).data);
    size_t offset = find_bytes(file, WEFT_LITERAL("IDAT")) - 4;
    file = splice_bytes(file, offset, file.size - 12 - offset, (weft_bytes){});
    return insert_png_chunk(file, "IEND", "IDAT",
                            concatenate_bytes((weft_bytes){stream, size}, suffix));
}

// The two depths take different decoding paths.
static void the_end_of_a_png_stream_is_checked(void **) {
    for (int depth = 4; depth <= 8; depth += 4) {
        assert_no_loss(get_losses(create_png_with_stream(depth, 2, 0, (weft_bytes){})));
        assert_loss(get_losses(create_png_with_stream(depth, 9, 0, (weft_bytes){})),
                    WEFT_LOSS_CONTENT, "after the last row");
        assert_loss(get_losses(create_png_with_stream(depth, 2, 0, create_noise_bytes(40))),
                    WEFT_LOSS_CONTENT, "after the last row");
        assert_loss(get_losses(create_png_with_stream(depth, 2, 0, WEFT_LITERAL("x"))),
                    WEFT_LOSS_CONTENT, "after the last row");
        assert_decode_fails(create_png_with_stream(depth, 2, 1, (weft_bytes){}), WEFT_ERROR_IMAGE,
                            "damaged");
    }
}

static weft_bytes append_webp_chunk(weft_bytes file, weft_bytes chunk) {
    file = concatenate_bytes(file, chunk);
    weft_store_uint((uint8_t *)file.data + 4, 4, false, file.size - 8);
    return file;
}

static void webp_chunks_and_trailers_are_losses(void **) {
    weft_bytes source = insert_jpeg_exif(create_jpeg(), create_fixture_exif(true, 1));
    weft_bytes webp = reencode_image(source, (weft_encode_options){.format = WEFT_FILE_WEBP});
    assert_no_loss(get_losses(webp));
    assert_no_loss(get_losses(concatenate_bytes(webp, create_zeros(20))));
    assert_loss(get_losses(concatenate_bytes(webp, create_noise_bytes(20))), WEFT_LOSS_CONTENT,
                "20 bytes");
    assert_loss(get_losses(append_webp_chunk(webp, WEFT_LITERAL("PSAI\3\0\0\0xyz\0"))),
                WEFT_LOSS_CONTENT, "PSAI");
    assert_loss(get_losses(append_webp_chunk(webp, WEFT_LITERAL("EXIF\2\0\0\0II"))),
                WEFT_LOSS_METADATA, "second EXIF");
}

// Encodes `image`, and stores the file in `file` unless that is nullptr.
static weft_loss_list get_encoder_losses(weft_pixels image, weft_image_info source,
                                         weft_encode_options options, weft_bytes *file) {
    weft_loss_list losses = {};
    weft_string_buffer buffer = {};
    weft_error error;
    assert_ok(try_encode_image((weft_output){.memory = &buffer, .losses = &losses}, image, options,
                               &source, &error),
              error);
    weft_bytes bytes = weft_bytes_from_string_buffer(get_fixture_arena(), &buffer);
    if (file)
        *file = bytes;
    return losses;
}

static void encoders_record_depth_alpha_and_lossy_compression(void **) {
    weft_pixels rgb = create_gradient_image(8, 8, 3);
    const weft_encode_options png = {.format = WEFT_FILE_PNG}, jpeg = {.format = WEFT_FILE_JPEG};
    weft_encode_options webp = {.format = WEFT_FILE_WEBP};
    weft_image_info source = {.format = rgb.format, .is_lossless = true};
    assert_no_loss(get_encoder_losses(rgb, source, png, nullptr));
    assert_loss(get_encoder_losses(rgb, source, jpeg, nullptr), WEFT_LOSS_QUALITY, "lossy JPEG");
    assert_loss(get_encoder_losses(rgb, source, webp, nullptr), WEFT_LOSS_QUALITY, "lossy WebP");
    webp.lossless = WEFT_SWITCH_ON;
    assert_no_loss(get_encoder_losses(rgb, source, webp, nullptr));

    source = (weft_image_info){.format = weft_make_canonical_format(3, WEFT_UNORM16)};
    assert_loss(get_encoder_losses(rgb, source, png, nullptr), WEFT_LOSS_DEPTH, "16-bit");
    source.format = weft_make_canonical_format(4, WEFT_UNORM8);
    assert_loss(get_encoder_losses(rgb, source, jpeg, nullptr), WEFT_LOSS_ALPHA, "alpha");
    source.is_alpha_consumed = true;
    assert_no_loss(get_encoder_losses(rgb, source, jpeg, nullptr));
}

static void an_extra_band_is_dropped_and_never_becomes_alpha(void **) {
    weft_pixels image = create_flat_image(8, 8, 4, (int[]){200, 100, 50, 0});
    weft_image_info source = {.format = image.format, .has_extra_band = true};
    for_each_format (format) {
        weft_encode_options options = {.format = format, .quality = 100};
        weft_encoder_input input = weft_select_encoder_input(&options, &source, 4, WEFT_UNORM8);
        assert_false(input.flatten);
        assert_true(weft_pixel_format_equal(input.format, image.format));
        weft_bytes file;
        weft_loss_list losses = get_encoder_losses(image, source, options, &file);
        if (format == WEFT_FILE_TIFF) {
            assert_no_loss(losses);
            continue;
        }
        assert_loss(losses, WEFT_LOSS_CONTENT, "band 4");
        assert_images_close(decode_image(file).pixels,
                            create_flat_image(8, 8, 3, (int[]){200, 100, 50}), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(camera_jpegs_have_no_loss),
        cmocka_unit_test(jpeg_trailers_are_losses),
        cmocka_unit_test(unknown_jpeg_segments_are_carried_over_or_lost),
        cmocka_unit_test(irregular_jpeg_segments_are_losses),
        cmocka_unit_test(photoshop_resources_besides_iptc_and_previews_are_losses),
        cmocka_unit_test(cmyk_to_rgb_is_a_loss),
        cmocka_unit_test(png_chunks_are_carried_over_or_lost),
        cmocka_unit_test(the_end_of_a_png_stream_is_checked),
        cmocka_unit_test(webp_chunks_and_trailers_are_losses),
        cmocka_unit_test(encoders_record_depth_alpha_and_lossy_compression),
        cmocka_unit_test(an_extra_band_is_dropped_and_never_becomes_alpha),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
