// The C programs in apps/examples, and the page that quotes them. tests/checks/consumers.sh runs
// the Python one and builds the CMake projects.
#include "support/file_fixtures.h"
#include "support/solid_image.h"

#include <stdlib.h>
#include <unistd.h>

#define run_example(...) program_run((program_call){.argv = STRING_LIST(__VA_ARGS__)})

static const char thumbnail[] = EXAMPLES "/example-thumbnail", video[] = EXAMPLES "/example-video";
static const char page_path[] = WEFT_SOURCE_DIR "/docs/embedding.md";

static void thumbnail_shrinks_a_file(void **state) {
    (void)state;
    create_sized_solid_image("in.png", 1000, 250, 77);
    assert_exit(run_example(thumbnail, "in.png", "out.png"), 0);
    assert_images_close(decode_with_libpng(load_fixture("out.png")),
                        create_flat_image(400, 100, 3, (int[]){77, 77, 77}), 0);
    program_result missing = run_example(thumbnail, "none.png", "out.png");
    assert_exit(missing, 1);
    assert_contains(missing.err, "none.png: No such file");
}

static void solarize_follows_its_level_param(void **state) {
    (void)state;
    program_result result = run_example(EXAMPLES "/example-solarize");
    assert_exit(result, 0);
    assert_string_equal(result.out, "level 1/4: 100 becomes 155, and 160 becomes 95\n"
                                    "level 2/4: 100 becomes 100, and 160 becomes 95\n"
                                    "level 3/4: 100 becomes 100, and 160 becomes 160\n");
}

static void interop_inverts_a_buffer_into_an_image(void **state) {
    (void)state;
    program_result result = run_example(EXAMPLES "/example-interop");
    assert_exit(result, 0);
    assert_string_equal(result.out, "red 225, green 235, blue 245, alpha 255\n");
}

// Ends the fenced block that starts at `fence`, and returns its first line.
static char *terminate_block(char *fence) {
    char *block = strchr(fence, '\n') + 1, *end = strstr(block, "\n```\n");
    assert_non_null(end);
    end[1] = 0;
    return block;
}

static void run_shell(const char *command) {
    assert_exit(run_example("bash", "-o", "pipefail", "-c", command), 0);
}

static void documented_video_command_matches_ffmpeg(void **state) {
    (void)state;
    char *page = file_read(page_path, nullptr), *fence = strstr(page, "```sh\nffmpeg");
    assert_non_null(fence);
    assert_int_equal(symlink(video, "example-video"), 0);
    run_shell("ffmpeg -f lavfi -i testsrc=size=640x360:rate=25 -frames:v 12 -c:v ffv1 in.mkv");
    run_shell(terminate_block(fence));
    run_shell("ffmpeg -i in.mkv -vf format=rgb24,negate -f rawvideo expected &&"
              "ffmpeg -i out.mkv -pix_fmt rgb24 -f rawvideo actual && cmp expected actual");
    assert_int_equal(load_fixture("actual").size, 12 * 640 * 360 * 3);
    free(page);

    program_result truncated =
        program_run((program_call){STRING_LIST(video, "640", "359", "invert"), .input = "actual"});
    assert_exit(truncated, 1);
    assert_contains(truncated.err, "ends inside a frame");
}

// Each block of C, CMake or Python is part of the example that the page last linked to.
static void documented_code_matches_the_examples(void **state) {
    (void)state;
    char *page = file_read(page_path, nullptr), path[512] = "";
    int block_count = 0;
    for (char *cursor = page; *cursor; cursor++) {
        if (strncmp(cursor, "(../apps/examples/", 18) == 0)
            snprintf(path, sizeof path, "%s/%.*s", WEFT_SOURCE_DIR, (int)strcspn(cursor + 4, ")"),
                     cursor + 4);
        if (strncmp(cursor, "```c", 4) != 0 && strncmp(cursor, "```python", 9) != 0)
            continue;
        char *block = terminate_block(cursor), *example = file_read(path, nullptr);
        assert_contains(example, block);
        free(example);
        cursor = block + strlen(block);
        block_count++;
    }
    assert_true(block_count >= 8);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(thumbnail_shrinks_a_file),
        cmocka_unit_test(solarize_follows_its_level_param),
        cmocka_unit_test(interop_inverts_a_buffer_into_an_image),
        temporary_directory_test(documented_video_command_matches_ffmpeg),
        cmocka_unit_test(documented_code_matches_the_examples),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
