// Which image of a TIFF file is decoded, and which other content is recorded as lost.
#include "support/tiff_fixtures.h"

static void write_subfile(TIFF *tiff, uint32_t type, weft_pixels image) {
    if (type)
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, type);
    write_image(tiff, image, (tiff_options){});
}

static weft_bytes create_two_images(uint32_t first_type, weft_pixels first, uint32_t second_type,
                                    weft_pixels second, bool is_sub_ifd) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_ARTIST, EXIF_ARTIST);
    if (is_sub_ifd)
        TIFFSetField(tiff, TIFFTAG_SUBIFD, 1, (uint64_t[]){0});
    write_subfile(tiff, first_type, first);
    write_subfile(tiff, second_type, second);
    return close_fixture(tiff);
}

static weft_pixels create_main_image(void) {
    return create_noise_image(40, 30, 3, WEFT_UNORM8);
}

static weft_pixels create_thumbnail(void) {
    return create_gradient_image(8, 6, 3);
}

static void rejects_a_second_page(void **) {
    weft_pixels image = create_main_image();
    for (uint32_t type = 0; type <= FILETYPE_PAGE; type += FILETYPE_PAGE) {
        weft_bytes file = create_two_images(0, image, type, create_thumbnail(), false);
        assert_decode_fails(file, WEFT_ERROR_IMAGE, "2 pages");
        assert_images_close(decode_first_frame(file), image, 0);
    }
}

static void finds_the_main_image_before_or_after_a_preview(void **) {
    constexpr uint32_t REDUCED = FILETYPE_REDUCEDIMAGE;
    weft_pixels image = create_main_image(), thumbnail = create_thumbnail();
    for (int index = 0; index < 4; index++) {
        weft_bytes file = index % 2 ? create_two_images(REDUCED, thumbnail, 0, image, index / 2)
                                    : create_two_images(0, image, REDUCED, thumbnail, index / 2);
        assert_images_close(decode_image(file).pixels, image, 0);
        assert_no_loss(get_decoder_losses(file));
        assert_true(contains_text(reencode_image(file, (weft_encode_options){}), EXIF_ARTIST));
    }
}

// Writes an EXIF IFD, and makes the next image point to it.
static void add_exif_ifd(TIFF *tiff, weft_bytes maker_note) {
    uint64_t offset = 0;
    TIFFCreateEXIFDirectory(tiff);
    TIFFSetField(tiff, EXIFTAG_DATETIMEORIGINAL, EXIF_DATE);
    TIFFSetField(tiff, EXIFTAG_MAKERNOTE, (int)maker_note.size, maker_note.data);
    assert_true(TIFFWriteCustomDirectory(tiff, &offset));
    TIFFFreeDirectory(tiff);
    TIFFCreateDirectory(tiff);
    TIFFSetField(tiff, TIFFTAG_EXIFIFD, offset);
}

static void recognizes_a_camera_thumbnail_without_a_subfile_type(void **) {
    weft_pixels image = create_main_image();
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    add_exif_ifd(tiff, WEFT_LITERAL("a maker note"));
    write_subfile(tiff, 0, image);
    write_subfile(tiff, 0, create_thumbnail());
    weft_bytes file = close_fixture(tiff);
    assert_images_close(decode_image(file).pixels, image, 0);
    assert_no_loss(get_decoder_losses(file));
}

static void records_masks_and_other_images(void **) {
    weft_pixels image = create_main_image(), mask = create_noise_image(40, 30, 1, WEFT_UNORM8);
    weft_bytes file = create_two_images(FILETYPE_MASK, mask, 0, image, false);
    assert_images_close(decode_image(file).pixels, image, 0);
    assert_has_loss(get_decoder_losses(file), WEFT_LOSS_CONTENT, "40x30 mask");

    file = create_two_images(0, create_thumbnail(), 0, image, true);
    assert_has_loss(get_decoder_losses(file), WEFT_LOSS_CONTENT, "40x30 image in a SubIFD");

    weft_pixels label = create_gradient_image(300, 2, 3);
    file = create_two_images(0, image, FILETYPE_REDUCEDIMAGE, label, false);
    assert_has_loss(get_decoder_losses(file), WEFT_LOSS_CONTENT, "300x2 image");
}

static void rejects_camera_raw(void **) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_DNGVERSION, (uint8_t[]){1, 4, 0, 0});
    write_subfile(tiff, 0, create_main_image());
    assert_decode_fails(close_fixture(tiff), WEFT_ERROR_IMAGE, "camera raw");

    tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_SUBIFD, 1, (uint64_t[]){0});
    write_subfile(tiff, 0, create_thumbnail());
    write_image(tiff, create_noise_image(40, 30, 1, WEFT_UNORM16),
                (tiff_options){.photometric = PHOTOMETRIC_CFA});
    assert_decode_fails(close_fixture(tiff), WEFT_ERROR_IMAGE, "camera raw");
}

static weft_bytes create_noise_bytes(int size) {
    return (weft_bytes){create_noise_image(size, 1, 1, WEFT_UNORM8).data, size};
}

static void records_a_raw_image_in_a_maker_note(void **) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    add_exif_ifd(tiff, create_noise_bytes(200000));
    write_subfile(tiff, 0, create_thumbnail());
    assert_has_loss(get_decoder_losses(close_fixture(tiff)), WEFT_LOSS_CONTENT,
                    "maker note of 200000 bytes");
}

// The offsets inside many maker notes count from the start of the file.
static void keeps_a_maker_note_at_its_offset(void **) {
    weft_bytes note = create_noise_bytes(500);
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    add_exif_ifd(tiff, note);
    write_subfile(tiff, 0, create_main_image());
    weft_bytes input = close_fixture(tiff);
    weft_bytes output = reencode_image(input, (weft_encode_options){.metadata = WEFT_METADATA_ALL});
    assert_int_equal(find_bytes(output, note), find_bytes(input, note));
    assert_true(contains_text(output, EXIF_DATE));
    assert_no_loss(get_decoder_losses(output));
}

static void records_layers_and_large_private_tags(void **) {
    const struct {
        int tag, size;
        const char *description;
    } cases[] = {{37724, 100, "Photoshop layers"}, {65123, 100000, "tag 65123"}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
        set_custom_tag(tiff, cases[i].tag, TIFF_UNDEFINED, cases[i].size,
                       create_noise_bytes(cases[i].size).data);
        write_subfile(tiff, 0, create_main_image());
        assert_has_loss(get_decoder_losses(close_fixture(tiff)), WEFT_LOSS_CONTENT,
                        cases[i].description);
    }
}

static void records_unreferenced_bytes_but_not_padding(void **) {
    static const uint8_t zeros[5000];
    weft_bytes file = create_fixture_tiff(create_main_image(), (tiff_options){});
    assert_has_loss(get_decoder_losses(concatenate_bytes(file, create_noise_bytes(300))),
                    WEFT_LOSS_CONTENT, "300 bytes");
    assert_no_loss(get_decoder_losses(concatenate_bytes(file, create_noise_bytes(3))));
    assert_no_loss(get_decoder_losses(concatenate_bytes(file, (weft_bytes){zeros, sizeof zeros})));
}

static void counts_imagej_slices_as_pages(void **) {
    weft_pixels image = create_noise_image(8, 6, 1, WEFT_UNORM8);
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54f\nimages=5\nslices=5\nunit=um\n");
    write_subfile(tiff, 0, image);
    weft_bytes file = concatenate_bytes(close_fixture(tiff), create_noise_bytes(4 * 8 * 6));
    assert_decode_fails(file, WEFT_ERROR_IMAGE, "5 pages");

    weft_error error = {};
    typeof(decode_image(file)) first;
    const weft_decode_options options = {.first_frame = true};
    assert_ok(try_decode_image(make_memory_input(file), &options, &first, &error), error);
    weft_bytes output = encode_image(first.pixels, (weft_encode_options){}, &first.info);
    assert_true(contains_text(output, "ImageJ=1.54f\nunit=um\n"));
    assert_images_close(decode_image(output).pixels, image, 0);
}

static void stops_at_a_cycle_of_ifds(void **) {
    weft_bytes file =
        create_two_images(0, create_main_image(), FILETYPE_REDUCEDIMAGE, create_thumbnail(), false);
    TIFF *tiff = open_with_libtiff(file);
    TIFFReadDirectory(tiff);
    uint32_t offset = (uint32_t)TIFFCurrentDirOffset(tiff);
    TIFFClose(tiff);
    size_t link = offset + 2 + 12 * weft_sample_get(file.data + offset, 0, 2);
    assert_no_loss(
        get_decoder_losses(splice_bytes(file, link, 4, (weft_bytes){(uint8_t *)&offset, 4})));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(rejects_a_second_page),
        temporary_directory_test(finds_the_main_image_before_or_after_a_preview),
        temporary_directory_test(recognizes_a_camera_thumbnail_without_a_subfile_type),
        temporary_directory_test(records_masks_and_other_images),
        temporary_directory_test(rejects_camera_raw),
        temporary_directory_test(records_a_raw_image_in_a_maker_note),
        temporary_directory_test(keeps_a_maker_note_at_its_offset),
        temporary_directory_test(records_layers_and_large_private_tags),
        temporary_directory_test(records_unreferenced_bytes_but_not_padding),
        temporary_directory_test(counts_imagej_slices_as_pages),
        temporary_directory_test(stops_at_a_cycle_of_ifds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
