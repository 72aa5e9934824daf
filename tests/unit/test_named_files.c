// The files that filters read, and the parameters that their tables alone cannot check.
#include "../../filters/cube.h"
#include "support/file_fixtures.h"
#include "support/files.h"
#include "support/german_locale.h"
#include "support/pipelines.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CORNERS(end)                                                                               \
    "0 0 0" end "1 0 0" end "0 1 0" end "1 1 0" end "0 0 1" end "1 0 1" end "0 1 1" end

static void cube_syntax_variants_are_parsed(void **) {
    static const char *const spellings[] = {
        "LUT_3D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 1 1 2.5\n" CORNERS("\n") "0.5 0.25 1\n",
        "\xEF\xBB\xBF# Made by hand\r\nTITLE \"\xC3\x89t\xC3\xA9 #2\"\r\n\r\n#LUT size\r\n"
        "DOMAIN_MIN 0.0 -1.0 0.0\r\nDOMAIN_MAX 1.0 1.0 2.5\r\nLUT_3D_SIZE 2 \r\n" CORNERS(
            "\r\n") "5e-1 .25 +1.000000\r\n\r\n#END data",
        "  lut_3d_size\t2\rDOMAIN_MIN 0 -1 0\rDOMAIN_MAX 1 1 2.5\r" CORNERS(
            " # so\r") "\t0.5\t0.25 1",
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(spellings); i++) {
        weft_arena arena = {0};
        weft_cube cube;
        weft_error error;
        assert_ok(weft_cube_parse(spellings[i], strlen(spellings[i]), &arena, &cube, &error),
                  error);
        assert_int_equal(cube.curves.size, 0);
        assert_int_equal(cube.grid.size, 2);
        assert_memory_equal(cube.grid.values + 4, ((float[]){1, 0, 0}), 3 * sizeof(float));
        assert_memory_equal(cube.grid.values + 28, ((float[]){0.5, 0.25, 1}), 3 * sizeof(float));
        assert_true(cube.grid.low[1] == -1 && cube.grid.high[2] == 2.5);
        weft_arena_free(&arena);
    }
}

static void cube_errors_name_their_cause(void **) {
    static const char *const cases[][2] = {
        {"", "look.cube: the file is empty"},
        {"# nothing\n", "there is no LUT_3D_SIZE"},
        {"0 0 0\n", "line 1: LUT_3D_SIZE or LUT_1D_SIZE must come before"},
        {"LUT_3D_SIZE 2\n" CORNERS("\n"), "it ends after 7 of its 8 rows"},
        {"LUT_1D_SIZE 2\r\n" CORNERS("\r\n"), "line 4: there are more than the 2 rows"},
        {"LUT_3D_SIZE 2\n0,5 0 0\n", "line 2: expected a number such as 0.25, without commas"},
        {"LUT_3D_SIZE 2\n0 0\n0\n", "line 2: expected 3 numbers"},
        {"LUT_3D_SIZE 2\n0 nan 0\n", "line 2: expected a number"},
        {"LUT_3D_SIZE 100000\n", "from 2 to 129"},
        {"LUT_1D_SIZE 2\nLUT_1D_SIZE 2\n", "given once"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1",
         "domain of channel 2 must have a maximum above"},
        {"<html>\n", "line 1: expected three numbers, or a keyword"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        file_write_text("look.cube", cases[i][0]);
        assert_pipeline_rejected("lut3d file=look.cube", cases[i][1]);
    }
    file_write("look.cube", "\xFF\xFEL\0U\0T\0", 8);
    assert_pipeline_rejected("lut3d file=look.cube", "save it as UTF-8");
    assert_pipeline_rejected("lut3d file=gone.cube", "gone.cube: No such file");
    assert_pipeline_rejected("color_profile file=look.cube", "look.cube: it is not a valid ICC");
}

static void inconsistent_parameters_are_rejected(void **) {
    static const char *const cases[][2] = {
        {"levels black=0.6 white=[1,0.5,1]", "'white' (0.5) must be above 'black' (0.6)"},
        {"levels gamma=[1,2]", "'gamma' must be one number, or three"},
        {"levels white=235", "from -16 to 16"},
        {"curves", "give 'points'"},
        {"curves red=[[0.5,0],[0.2,1]]", "with increasing inputs"},
        {"curves points=[[0,0]]", "two or more"},
        {"clamp min=2", "'min' (2) must not be above 'max' (1)"},
        {"channels pick=rgbx", "1 to 4 of r, g, b, a"},
        {"pad margin=1 border=wrap background=red", "not both"},
        {"warp", "either 'matrix' or 'corners'"},
        {"warp matrix=[[1,0],[0,1]]", "2 or 3 rows of 3"},
        {"warp matrix=[[1,2,0],[2,4,0]]", "has no inverse"},
        {"warp corners=[[0,0],[9,0],[0,9],[9,9]]", "around a convex quadrilateral"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        assert_pipeline_rejected(cases[i][0], cases[i][1]);
}

static void non_regular_files_are_rejected_without_blocking(void **) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    file_write_text("includes_fifo.cl", "#include \"fifo\"\n");
    static const char *const chains[] = {"load file=fifo", "lut3d file=fifo",
                                         "color_profile file=fifo", "kernel name=k file=fifo",
                                         "kernel name=k file=includes_fifo.cl"};
    alarm(60);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++)
        assert_pipeline_rejected(chains[i], "fifo: expected a regular file, not a FIFO");
    assert_pipeline_rejected("lut3d file=/dev/null", "expected a regular file, not a device");
    assert_pipeline_rejected("load file=.", "expected a regular file, not a directory");
    alarm(0);
}

static weft_graph get_graph_summary(const char *chain) {
    weft_pipeline *pipeline = pipeline_load(chain);
    weft_graph summary = *pipeline->graph;
    weft_pipeline_destroy(pipeline);
    return summary;
}

static void write_with_fixed_mtime(const char *path, weft_bytes contents) {
    file_write(path, contents.data, contents.size);
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{}, {200, 0}}, 0), 0);
}

// `chain_a` names the file "a/data", and `chain_b` names "b/data".
static void assert_hashed_by_content(const char *chain_a, const char *chain_b, weft_bytes first,
                                     weft_bytes second) {
    write_with_fixed_mtime("a/data", first);
    file_write("b/data", first.data, first.size);
    weft_graph before = get_graph_summary(chain_a);
    assert_int_equal(get_graph_summary(chain_b).content_hash, before.content_hash);
    write_with_fixed_mtime("a/data", second);
    weft_graph after = get_graph_summary(chain_a);
    assert_int_not_equal(after.content_hash, before.content_hash);
    assert_int_not_equal(after.fingerprint, before.fingerprint);
    assert_int_equal(after.modified.tv_sec, 200);
}

static void named_files_are_hashed_by_content(void **) {
    assert_hashed_by_content("lut3d file=a/data", "lut3d id=other file=b/data",
                             weft_bytes_from_string("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"),
                             weft_bytes_from_string("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"));
    assert_hashed_by_content("load file=a/data", "load file=b/data",
                             create_fixture_plain_png(create_flat_image(4, 4, 1, (int[]){1})),
                             create_fixture_plain_png(create_flat_image(4, 4, 1, (int[]){2})));
    write_with_fixed_mtime("main.cl", weft_bytes_from_string("#include <data>\n"));
    assert_hashed_by_content("kernel file=main.cl name=k include_dirs=a",
                             "kernel file=main.cl name=k include_dirs=b",
                             weft_bytes_from_string("k 1"), weft_bytes_from_string("k 2"));
    assert_int_not_equal(get_graph_summary("flatten background=#f00").content_hash,
                         get_graph_summary("flatten background=[1,0,0]").content_hash);
}

// The header claims 8000x8000 pixels and the data ends early, so decoding would fail.
static void large_image_is_sized_without_decoding(void **) {
    weft_bytes file = create_fixture_jpeg(create_noise_image(1024, 1024, 1, WEFT_UNORM8),
                                          (jpeg_fixture_options){});
    size_t size_offset = find_bytes(file, NUMBERS(1, 0xFF, 0xC0, 0, 11, 8)) + 5;
    file = splice_bytes(file, size_offset, 4, NUMBERS(2, 8000, 8000));
    file_write("large.jpg", file.data, file.size);
    assert_in_range(get_graph_summary("load file=large.jpg").image_bytes, 64'000'000, 70'000'000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        german_locale_test(cube_syntax_variants_are_parsed),
        temporary_directory_test(cube_errors_name_their_cause),
        cmocka_unit_test(inconsistent_parameters_are_rejected),
        temporary_directory_test(non_regular_files_are_rejected_without_blocking),
        temporary_directory_test(named_files_are_hashed_by_content),
        temporary_directory_test(large_image_is_sized_without_decoding),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
