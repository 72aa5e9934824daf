// What weft run keeps when it replaces an input, and what it reveals in a copy.
#include "support/file_fixtures.h"
#include "support/report.h"
#include "support/solid_image.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static weft_bytes create_photo(void) {
    return insert_jpeg_exif(
        create_fixture_jpeg(create_gradient_image(24, 16, 3), (jpeg_fixture_options){}),
        create_fixture_exif(false, 1));
}

static bool file_contains(const char *path, const char *text) {
    size_t size;
    char *bytes = file_read(path, &size);
    bool contains = memmem(bytes, size, text, strlen(text));
    free(bytes);
    return contains;
}

static void assert_loss_reported(program_result result) {
    assert_exit(result, 0);
    assert_contains(result.err, "in/a.jpg: dropped ");
    assert_contains(result.err, "2 images done (1 with content dropped)");
    assert_true(file_contains("report", "\"dropped\":[\""));
    cJSON *report = report_read("report");
    assert_int_equal(report_get_total(report, "dropped"), 1);
    cJSON_Delete(report);
}

static void losing_content_needs_permission(void **) {
    weft_bytes photo = concatenate_bytes(
        create_photo(), WEFT_LITERAL("\0\0\0\30ftypmp42\0\0\0\0isommp42 and the rest of a video"));
    file_write("in/a.jpg", photo.data, photo.size);
    create_solid_image("in/b.png", 1);
    assert_loss_reported(run_brighten("in", "-o", "out", "--report", "report"));

    assert_null(strstr(run_brighten("in/b.png", "-o", "b.webp").err, "dropped"));

    const char *options[] = {"--quiet", "--metadata=all", "--metadata=none", "--quality=50"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(options); i++) {
        program_result result = run_brighten("in/a.jpg", "--in-place", options[i]);
        assert_exit(result, 1);
        assert_contains(result.err, "would lose");
        assert_contains(result.err, "--allow-loss");
        assert_file_equals("in/a.jpg", photo.data, photo.size);
        assert_int_equal(count_files("in"), 2);
    }
    assert_loss_reported(run_brighten("in", "--in-place", "--allow-loss", "--report", "report"));
    assert_false(file_contains("in/a.jpg", "ftypmp42"));
}

static void only_the_replacement_keeps_private_metadata(void **) {
    weft_bytes photo = create_photo();
    file_write("in/a.jpg", photo.data, photo.size);
    assert_int_equal(chmod("in/a.jpg", 0600), 0);
    file_write_text("two.json",
                    "{\"nodes\": [{\"id\": \"n\", \"filter\": \"linear\", \"offset\": 0.0392157}],"
                    " \"outputs\": [{\"from\": \"n\", \"path\": \"{stem}.{ext}\"},"
                    " {\"id\": \"copy\", \"from\": \"n\", \"path\": \"copy.{ext}\"}]}");
    assert_exit(run_weft("run", "two.json", "in", "--in-place"), 0);
    assert_true(file_contains("in/a.jpg", EXIF_LOCATION) && file_contains("in/a.jpg", EXIF_SERIAL));
    assert_false(file_contains("in/copy.jpg", EXIF_LOCATION) ||
                 file_contains("in/copy.jpg", EXIF_SERIAL));
    assert_true(file_contains("in/copy.jpg", EXIF_ARTIST));
    assert_int_equal(file_get_mode("in/a.jpg"), 0600);
    assert_int_equal(file_get_mode("in/copy.jpg"), 0600);
}

static void write_protected_files_are_not_replaced(void **) {
    create_solid_image("in/a.png", 1);
    create_solid_image("out/a.png", 2);
    assert_int_equal(chmod("in/a.png", 0444) | chmod("out/a.png", 0444), 0);
    const char *options[][2] = {{"--in-place", "--allow-loss"}, {"-oout", "--overwrite"}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(options); i++) {
        program_result result = run_brighten("in", options[i][0], options[i][1]);
        assert_exit(result, 1);
        assert_contains(result.err, "write-protected");
    }
    assert_int_equal(read_solid_level("in/a.png"), 1);
    assert_int_equal(read_solid_level("out/a.png"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(losing_content_needs_permission),
        temporary_directory_test(only_the_replacement_keeps_private_metadata),
        temporary_directory_test(write_protected_files_are_not_replaced),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
