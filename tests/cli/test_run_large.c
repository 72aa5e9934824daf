// weft run on files that do not fit in the memory allowed.
#include "support/image_fixtures.h"
#include "support/solid_image.h"

#include <sys/stat.h>

static weft_pixels write_noise(const char *path) {
    weft_pixels noise = create_noise_image(1500, 1200, 3, WEFT_UNORM8);
    weft_bytes file = encode_image(noise, (weft_encode_options){.format = WEFT_FILE_PNG}, nullptr);
    file_write(path, file.data, file.size);
    return noise;
}

static weft_pixels load_pixels(const char *path) {
    return decode_image(load_fixture(path)).pixels;
}

static void standard_input_is_read_once_for_each_pass(void **) {
    weft_pixels smooth = create_gradient_image(1500, 1200, 3);
    weft_bytes file =
        encode_image(smooth, (weft_encode_options){.format = WEFT_FILE_JPEG}, nullptr);
    file_write("in.jpg", file.data, file.size);
    assert_exit(run_weft("run", "-e", "equalize", "in.jpg", "-o", "image_bytes.png"), 0);
    program_call call = {STRING_LIST(WEFT_PROGRAM, "run", "-e", "equalize", "-", "-o", "split.png",
                                     "--max-memory", "6M"),
                         .environment = STRING_LIST("POCL_MAX_PTHREAD_COUNT=2"), .input = "in.jpg"};
    assert_exit(program_run(call), 0);
    assert_images_close(load_pixels("split.png"), load_pixels("image_bytes.png"), 0);
}

static program_result flip_in_4_mib(const char *tmpdir_assignment) {
    return program_run((program_call){STRING_LIST(WEFT_PROGRAM, "run", "-e", "flip axis=vertical",
                                                  "in.png", "-o", "out.png", "--max-memory", "4M"),
                                      .environment = STRING_LIST(tmpdir_assignment)});
}

static void a_flip_spills_to_a_temporary_file(void **) {
    weft_pixels noise = write_noise("in.png");
    program_result result = flip_in_4_mib("TMPDIR=spill");
    assert_exit(result, 1);
    assert_contains(result.err, "temporary file in spill");
    assert_false(file_exists("out.png"));

    assert_int_equal(mkdir("spill", 0700), 0);
    assert_exit(flip_in_4_mib("TMPDIR=spill"), 0);
    assert_int_equal(count_files("spill"), 0);
    weft_pixels flipped = load_pixels("out.png");
    for (int y = 0; y < noise.height; y++)
        assert_memory_equal(weft_pixels_get_row(&flipped, y),
                            weft_pixels_get_row(&noise, noise.height - 1 - y),
                            (size_t)3 * noise.width);
}

static void an_output_over_max_pixels_is_rejected(void **) {
    create_sized_solid_image("in.png", 600, 400, 1);
    program_result result = run_weft("run", "-e", "resize scale=1000", "in.png", "-o", "out.png");
    assert_exit(result, 1);
    assert_contains(result.err, "600000x400000, over the limit");
    result =
        run_weft("run", "-e", "pad margin=1", "in.png", "-o", "out.png", "--max-pixels", "240000");
    assert_contains(result.err, "602x402, over the limit");
    assert_false(file_exists("out.png"));
}

static void a_tiff_written_to_a_pipe_counts_as_memory(void **) {
    write_noise("in.png");
    const char *script = "\"$0\" run -e invert in.png -o - --format tiff --max-memory 5M | wc -c";
    program_result result =
        program_run((program_call){.argv = STRING_LIST("sh", "-c", script, WEFT_PROGRAM)});
    assert_contains(result.err, "--max-memory");
    assert_string_equal(result.out, "0\n");
}

// The mark's file is truncated, so an attempt to decode it would give another error.
static void an_overlay_over_the_limit_is_rejected_before_it_is_decoded(void **) {
    create_sized_solid_image("in.png", 64, 48, 1);
    weft_bytes mark = encode_image(create_blank_image(6000, 6000, 1, WEFT_UNORM8),
                                   (weft_encode_options){.format = WEFT_FILE_JPEG}, nullptr);
    file_write("mark.jpg", mark.data, mark.size / 2);
    program_result result = run_weft("run", "watermark", "--set", "mark=mark.jpg", "in.png", "-o",
                                     "out.png", "--max-memory", "32M");
    assert_exit(result, 1);
    assert_contains(result.err, "MiB for the images that the pipeline loads");
    assert_contains(result.err, "needs at least 35.");
    assert_contains(result.err, "--max-memory is 32.0 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(standard_input_is_read_once_for_each_pass),
        temporary_directory_test(a_flip_spills_to_a_temporary_file),
        temporary_directory_test(an_output_over_max_pixels_is_rejected),
        temporary_directory_test(a_tiff_written_to_a_pipe_counts_as_memory),
        temporary_directory_test(an_overlay_over_the_limit_is_rejected_before_it_is_decoded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
