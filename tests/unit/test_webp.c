// WebP decoding and encoding, compared with libwebp.
#include "support/file_fixtures.h"

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

static weft_bytes copy_and_free(const uint8_t *data, size_t size) {
    weft_bytes file = weft_bytes_copy(get_fixture_arena(), (weft_bytes){data, size});
    WebPFree((void *)data);
    return file;
}

static weft_bytes create_fixture_webp(weft_pixels rgb, bool lossless) {
    uint8_t *data;
    size_t size = lossless
                      ? WebPEncodeLosslessRGB(rgb.data, rgb.width, rgb.height, 3 * rgb.width, &data)
                      : WebPEncodeRGB(rgb.data, rgb.width, rgb.height, 3 * rgb.width, 95, &data);
    return copy_and_free(data, size);
}

static weft_pixels decode_with_libwebp(weft_bytes file) {
    WebPBitstreamFeatures features;
    assert_int_equal(WebPGetFeatures(file.data, file.size, &features), VP8_STATUS_OK);
    weft_pixels image =
        create_blank_image(features.width, features.height, 3 + features.has_alpha, WEFT_UNORM8);
    size_t stride = weft_pixels_get_row_size(&image);
    assert_non_null((features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
        file.data, file.size, image.data, stride * image.height, (int)stride));
    return image;
}

static void lossless_files_are_exact_even_under_transparency(void **) {
    weft_encode_options options = {.format = WEFT_FILE_WEBP, .lossless = WEFT_SWITCH_ON};
    for (int channel_count = 3; channel_count <= 4; channel_count++) {
        weft_pixels image = create_noise_image(61, 33, channel_count, WEFT_UNORM8);
        weft_bytes file = encode_image(image, options, nullptr);
        assert_images_close(decode_with_libwebp(file), image, 0);
        assert_images_close(decode_image(file).pixels, image, 0);
    }
}

static void lossy_files_are_close_and_keep_alpha_exact(void **) {
    weft_pixels image = create_gradient_image(120, 90, 4);
    weft_bytes file = encode_image(image, (weft_encode_options){.format = WEFT_FILE_WEBP}, nullptr);
    weft_pixels actual = decode_with_libwebp(file);
    assert_images_close(actual, image, 8);
    assert_images_close(decode_image(file).pixels, actual, 0);
    for (int y = 0; y < image.height; y++)
        assert_int_equal(get_sample(actual, y, y, 3), get_sample(image, y, y, 3));
}

static void lossless_input_stays_lossless_by_default(void **) {
    weft_pixels image = create_noise_image(20, 20, 3, WEFT_UNORM8);
    weft_bytes lossless = create_fixture_webp(image, true),
               lossy = create_fixture_webp(image, false);
    assert_images_close(decode_with_libwebp(reencode_image(lossless, (weft_encode_options){})),
                        image, 0);
    assert_true(
        contains_text(reencode_image(lossless, (weft_encode_options){.quality = 70}), "VP8 "));
    assert_true(contains_text(reencode_image(lossy, (weft_encode_options){}), "VP8 "));
}

static void an_animation_is_never_silently_one_frame(void **) {
    WebPMux *mux = WebPMuxNew();
    for (int i = 0; i < 3; i++) {
        weft_bytes still =
            create_fixture_webp(create_flat_image(8, 6, 3, (int[]){10, 20, 30 + i}), true);
        WebPMuxFrameInfo frame = {
            .bitstream = {still.data, still.size}, .duration = 50, .id = WEBP_CHUNK_ANMF};
        assert_int_equal(WebPMuxPushFrame(mux, &frame, false), WEBP_MUX_OK);
    }
    WebPData data;
    WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){0});
    assert_int_equal(WebPMuxAssemble(mux, &data), WEBP_MUX_OK);
    WebPMuxDelete(mux);
    weft_bytes file = copy_and_free(data.bytes, data.size);
    assert_decode_fails(file, WEFT_ERROR_IMAGE, "animated, with 3 frames");
    assert_images_close(decode_first_frame(file),
                        create_flat_image(8, 6, 4, (int[]){10, 20, 30, 255}), 0);
}

static void a_lossy_replacement_keeps_high_quality(void **) {
    weft_bytes file = create_fixture_webp(create_noise_image(64, 64, 3, WEFT_UNORM8), false);
    decoded_image source = decode_image(file);
    size_t copy_size = encode_image(source.pixels, (weft_encode_options){}, &source.info).size;
    source.info.is_replaced = true;
    assert_true(copy_size < file.size * 9 / 10);
    assert_true(encode_image(source.pixels, (weft_encode_options){}, &source.info).size >=
                file.size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_files_are_exact_even_under_transparency),
        cmocka_unit_test(lossy_files_are_close_and_keep_alpha_exact),
        cmocka_unit_test(lossless_input_stays_lossless_by_default),
        cmocka_unit_test(an_animation_is_never_silently_one_frame),
        cmocka_unit_test(a_lossy_replacement_keeps_high_quality),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
