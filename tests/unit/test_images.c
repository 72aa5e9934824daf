// Images that weft owns, and encoded images through a pipeline.
#include "api/image.h"
#include "support/file_fixtures.h"
#include "support/frames.h"
#include "support/pipelines.h"
#include "support/solid_image.h"

#include <sys/stat.h>
#include <unistd.h>

static weft_error error;

// 32x16 as stored, with a light left half; orientation 6 brings that half to the top.
static weft_bytes create_rotated_photo(void) {
    weft_pixels pixels = create_blank_image(32, 16, 3, WEFT_UNORM8);
    for (int y = 0; y < 16; y++)
        memset(weft_pixels_get_row(&pixels, y), 200, 16 * 3);
    return insert_jpeg_exif(create_fixture_jpeg(pixels, (jpeg_fixture_options){0}),
                            create_fixture_exif(true, 6));
}

static void assert_upright(weft_pixels pixels, int step) {
    assert_int_equal(pixels.width, 16);
    assert_int_equal(pixels.height, 32);
    assert_in_range(get_sample(pixels, 3, 4, 0), 198 + step, 202 + step);
    assert_in_range(get_sample(pixels, 3, 28, 0), step, 2 + step);
}

static void assert_safe_and_upright(void *data, size_t size) {
    weft_bytes file = {data, size};
    decoded_image result = decode_image(file);
    assert_int_equal(result.info.file_format, WEFT_FILE_JPEG);
    assert_int_equal(result.info.orientation, 1);
    assert_upright(result.pixels, FRAME_STEP);
    assert_true(contains_text(file, EXIF_COPYRIGHT));
    assert_false(contains_text(file, EXIF_LOCATION) || contains_text(file, EXIF_PREVIEW));
    weft_free(data);
}

static void a_photo_is_upright_and_keeps_only_safe_metadata(void **) {
    weft_bytes file = create_rotated_photo();
    weft_image *photo, *result;
    assert_ok(weft_image_decode(frames_context, file.data, file.size, nullptr, &photo, &error),
              error);
    memset((void *)file.data, 0, file.size); // the image no longer needs it
    assert_upright(*weft_image_pixels(photo), 0);
    assert_ok(weft_image_run(frames_context, frames_pipeline, photo, &result, 1, &error), error);
    weft_image_destroy(photo);
    void *data;
    size_t size;
    assert_ok(weft_image_encode(frames_context, result, nullptr, &data, &size, &error), error);
    assert_safe_and_upright(data, size);
    weft_image_destroy(result);
}

static void transcoding_is_upright_and_keeps_only_safe_metadata(void **) {
    weft_bytes file = create_rotated_photo();
    weft_encoded result;
    assert_ok(weft_transcode(frames_context, frames_pipeline, file.data, file.size, nullptr,
                             &result, 1, &error),
              error);
    assert_int_equal(result.format, WEFT_FILE_JPEG);
    assert_safe_and_upright(result.data, result.size);

    weft_transcode_options options = {.decode = &(weft_decode_options){.max_pixels = 511}};
    assert_fails(weft_transcode(frames_context, frames_pipeline, file.data, file.size, &options,
                                &result, 1, &error),
                 error, WEFT_ERROR_LIMIT, "511 pixels");
    assert_null(result.data);
}

static void an_outputs_options_are_its_images_defaults(void **) {
    weft_pipeline *pipeline = pipeline_load("{'nodes': [{'filter': 'linear'}], 'outputs': ["
                                            "{'id': 'a'}, {'id': 'b', 'path': 'b.webp'}]}");
    weft_pixels pixels = create_gradient_image(20, 10, 3);
    weft_image *image, *results[2];
    assert_ok(weft_image_create(&pixels, nullptr, &image, &error), error);
    assert_fails(weft_image_run(frames_context, pipeline, image, results, 1, &error), error,
                 WEFT_ERROR_USAGE, "has 2 outputs, but the call supplies 1");
    assert_ok(weft_image_run(frames_context, pipeline, image, results, 2, &error), error);
    for (int i = 0; i < 2; i++) {
        void *data;
        size_t size;
        assert_images_close(*weft_image_pixels(results[i]), pixels, 0);
        assert_ok(weft_image_encode(frames_context, results[i], nullptr, &data, &size, &error),
                  error);
        assert_memory_equal(data, i ? "RIFF" : "\x89PNG", 4);
        weft_free(data);
        weft_image_destroy(results[i]);
    }
    weft_image_destroy(image);
    weft_pipeline_destroy(pipeline);
}

static void premultiplied_bgra_is_saved_over_white_as_jpeg(void **) {
    weft_pixels screen = create_flat_image(16, 16, 4, (int[]){0, 0, 102, 102}); // red, at 40 %
    screen.format = (weft_pixel_format){WEFT_ORDER_BGRA, WEFT_UNORM8, true};
    weft_image *image;
    assert_ok(weft_image_create_pinned(frames_context, 0, &screen, &image, &error), error);
    assert_ok(weft_image_save(frames_context, image, "new/shot.JPG", nullptr, &error), error);
    assert_images_close(decode_image(load_fixture("new/shot.JPG")).pixels,
                        create_flat_image(16, 16, 3, (int[]){255, 153, 153}), 2);
    assert_fails(weft_image_save(frames_context, image, "shot.gif", nullptr, &error), error,
                 WEFT_ERROR_USAGE, "shot.gif does not end in");
    weft_encode_options png = {.format = WEFT_FILE_PNG};
    assert_fails(weft_image_save(frames_context, image, "shot.jpg", &png, &error), error,
                 WEFT_ERROR_USAGE, "shot.jpg has an extension of jpeg, but 'format' is png");
    assert_int_equal(count_files("."), 1);
    weft_image_destroy(image);
}

static weft_status transcode_file(const char *input, const char *output) {
    return weft_transcode_file(frames_context, frames_pipeline, input, output, nullptr, &error);
}

static void a_file_is_replaced_atomically(void **) {
    create_solid_image("in.png", 50);
    create_solid_image("out.png", 1);
    weft_bytes complete = create_fixture_plain_png(create_noise_image(200, 200, 3, WEFT_UNORM8));
    file_write("cut.png", complete.data, complete.size * 6 / 10);
    assert_int_equal(symlink("out.png", "link.png") | symlink("in.png", "same.png"), 0);

    assert_fails(transcode_file("cut.png", "link.png"), error, WEFT_ERROR_IMAGE, "cut.png: ");
    assert_fails(transcode_file("none.png", "link.png"), error, WEFT_ERROR_IO,
                 "none.png: No such file");
    assert_fails(transcode_file("in.png", "same.png"), error, WEFT_ERROR_USAGE, "is the input");
    assert_int_equal(read_solid_level("out.png"), 1);
    assert_ok(transcode_file("in.png", "link.png"), error);
    assert_int_equal(read_solid_level("out.png"), 50 + FRAME_STEP);

    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    assert_fails(transcode_file("in.png", "pipe.png"), error, WEFT_ERROR_IO, "not a regular file");
    weft_image *image;
    assert_fails(weft_image_load(frames_context, "pipe.png", nullptr, &image, &error), error,
                 WEFT_ERROR_IO, "pipe.png: not a regular file");
    assert_ok(weft_image_load(frames_context, "in.png", nullptr, &image, &error), error);
    assert_int_equal(get_sample(*weft_image_pixels(image), 0, 0, 0), 50);
    weft_image_destroy(image);
}

static weft_image *load_image(const char *path) {
    weft_image *image;
    assert_ok(weft_image_load(frames_context, path, nullptr, &image, &error), error);
    return image;
}

// Destroys `image`.
static weft_image *run_chain(const char *chain, weft_image *image) {
    weft_pipeline *pipeline = pipeline_load(chain);
    weft_image *result;
    assert_ok(weft_image_run(frames_context, pipeline, image, &result, 1, &error), error);
    weft_pipeline_destroy(pipeline);
    weft_image_destroy(image);
    return result;
}

static void saving_over_the_source_file_fails_if_content_is_lost(void **) {
    static const char trailer[] = "an appended video that is not a part of the image";
    weft_bytes photo = create_rotated_photo();
    weft_string_buffer file = {};
    weft_string_buffer_append(&file, photo.data, photo.size);
    weft_string_buffer_append(&file, trailer, sizeof trailer);
    file_write("motion.jpg", file.data, file.length);
    assert_int_equal(symlink("motion.jpg", "link.jpg"), 0);

    weft_image *result = run_chain("linear offset=0.1", load_image("motion.jpg")), *copy;
    assert_ok(weft_image_create(weft_image_pixels(result), result, &copy, &error), error);
    assert_fails(weft_image_save(frames_context, result, "motion.jpg", nullptr, &error), error,
                 WEFT_ERROR_IMAGE, "would lose");
    assert_fails(weft_image_save(frames_context, copy, "link.jpg", nullptr, &error), error,
                 WEFT_ERROR_IMAGE, "'allow_loss'");
    assert_int_equal(rename("motion.jpg", "renamed.jpg"), 0);
    assert_fails(weft_image_save(frames_context, copy, "renamed.jpg", nullptr, &error), error,
                 WEFT_ERROR_IMAGE, "renamed.jpg: ");
    weft_bytes unchanged = load_fixture("renamed.jpg");
    assert_int_equal(unchanged.size, file.length);
    assert_memory_equal(unchanged.data, file.data, file.length);

    assert_ok(weft_image_save(frames_context, result, "copy.jpg", nullptr, &error), error);
    weft_encode_options options = {sizeof options, .allow_loss = true};
    assert_ok(weft_image_save(frames_context, result, "renamed.jpg", &options, &error), error);
    assert_false(contains_text(load_fixture("renamed.jpg"), trailer));
    weft_string_buffer_free(&file);
    weft_image_destroy(result);
    weft_image_destroy(copy);
}

static void saving_over_the_source_file_keeps_all_metadata(void **) {
    weft_bytes photo = create_rotated_photo();
    file_write("photo.jpg", photo.data, photo.size);
    weft_image *image = load_image("photo.jpg");
    for (int i = 0; i < 2; i++) { // the second time, the path has a new inode
        assert_ok(weft_image_save(frames_context, image, "photo.jpg", nullptr, &error), error);
        assert_true(contains_text(load_fixture("photo.jpg"), EXIF_LOCATION));
        assert_ok(weft_image_save(frames_context, image, "copy.jpg", nullptr, &error), error);
        assert_false(contains_text(load_fixture("copy.jpg"), EXIF_LOCATION));
    }
    assert_upright(decode_image(load_fixture("photo.jpg")).pixels, 0);
    weft_image_destroy(image);
}

static void geometry_accumulates_over_runs(void **) {
    create_sized_solid_image("in.png", 40, 30, 9);
    weft_image *image = load_image("in.png"), *resized;
    assert_int_equal(image->source.geometry.kind, WEFT_GEOMETRY_IDENTITY);
    image = run_chain("crop left=4 top=2 width=30 height=20", image);
    image = run_chain("crop left=1 top=5 width=10 height=10", image);
    assert_int_equal(image->source.geometry.kind, WEFT_GEOMETRY_AFFINE);
    assert_float_equal(weft_matrix_apply(&image->source.geometry.matrix, 0, 8, 9), 3, 1e-6);
    assert_float_equal(weft_matrix_apply(&image->source.geometry.matrix, 1, 8, 9), 2, 1e-6);

    weft_pixels other_size = create_blank_image(5, 5, 1, WEFT_UNORM8);
    assert_ok(weft_image_create(&other_size, image, &resized, &error), error);
    assert_int_equal(resized->source.geometry.kind, WEFT_GEOMETRY_UNKNOWN);
    weft_image_destroy(resized);
    weft_image_destroy(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_photo_is_upright_and_keeps_only_safe_metadata),
        cmocka_unit_test(transcoding_is_upright_and_keeps_only_safe_metadata),
        cmocka_unit_test(an_outputs_options_are_its_images_defaults),
        temporary_directory_test(premultiplied_bgra_is_saved_over_white_as_jpeg),
        temporary_directory_test(a_file_is_replaced_atomically),
        temporary_directory_test(saving_over_the_source_file_fails_if_content_is_lost),
        temporary_directory_test(saving_over_the_source_file_keeps_all_metadata),
        temporary_directory_test(geometry_accumulates_over_runs),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}
