// Batches on a file system like FAT or SMB: it has no extended attributes and no RENAME_NOREPLACE,
// its inode numbers change, and under "out" it ignores case. The mocks below replace the
// C library's functions.
#include "support/solid_image.h"
#include "transcode/staged_file.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

static _Atomic ino_t inode_offset;

static const char *fold_case(const char *path, char buffer[PATH_MAX]) {
    if (strncmp(path, "out/", 4) != 0)
        return path;
    for (size_t i = 0; (buffer[i] = (char)tolower((unsigned char)path[i])); i++)
        continue;
    return buffer;
}

static int get_status(int fd, const char *path, struct stat *info, int flags) {
    int result = fstatat(fd, fold_case(path, (char[PATH_MAX]){}), info, flags);
    if (result == 0)
        info->st_ino += inode_offset;
    return result;
}

// The C library uses reserved identifiers for the parameters of these functions.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int stat(const char *path, struct stat *info) {
    return get_status(AT_FDCWD, path, info, 0);
}

int lstat(const char *path, struct stat *info) {
    return get_status(AT_FDCWD, path, info, AT_SYMLINK_NOFOLLOW);
}

int fstat(int fd, struct stat *info) {
    return get_status(fd, "", info, AT_EMPTY_PATH);
}

int link(const char *from, const char *to) {
    return linkat(AT_FDCWD, from, AT_FDCWD, fold_case(to, (char[PATH_MAX]){}), 0);
}

static bool is_open(const char *path) {
    struct stat info, open_info;
    for (int fd = 0; stat(path, &info) == 0 && fd < 256; fd++)
        if (fstat(fd, &open_info) == 0 && weft_is_same_file(&info, &open_info))
            return true;
    return false;
}

int rename(const char *from, const char *to) {
    if (is_open(to)) {
        errno = EBUSY;
        return -1;
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, fold_case(to, (char[PATH_MAX]){}));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int renameat2(int, const char *, int, const char *, unsigned) {
    errno = EINVAL;
    return -1;
}

int fsetxattr(int, const char *, const void *, size_t, int) {
    errno = ENOTSUP;
    return -1;
}

// Returns zero counts after a collision.
static weft_batch_progress run_batch(const char *input, weft_batch_options options) {
    weft_error error;
    weft_pipeline *pipeline;
    weft_context *context;
    weft_batch *batch;
    weft_batch_progress progress = {};
    options.struct_size = sizeof options;
    options.inputs = &input;
    options.input_count = 1;
    options.output = options.in_place ? nullptr : "out";
    assert_ok(weft_pipeline_from_chain(BRIGHTEN, nullptr, &pipeline, &error), error);
    weft_status status = weft_batch_create(pipeline, &options, &batch, &error);
    inode_offset += 1000;
    if (status == WEFT_OK) {
        assert_ok(weft_context_create(nullptr, &context, &error), error);
        assert_ok(weft_batch_run(batch, context, nullptr, nullptr, &error), error);
        progress = weft_batch_get_progress(batch);
        weft_batch_destroy(batch);
        weft_context_destroy(context);
    } else
        assert_int_equal(status, WEFT_ERROR_USAGE);
    weft_pipeline_destroy(pipeline);
    return progress;
}

static void a_new_file_replaces_nothing(void **) {
    weft_error error;
    weft_staged_file file, other;
    assert_ok(weft_staged_file_open(&file, "out/a", (weft_staging_options){}, &error), error);
    assert_int_equal(weft_staged_file_open(&other, "out/a", (weft_staging_options){}, &error),
                     WEFT_ERROR_IO);
    assert_contains(error.message, "another run is writing out/a");
    file_write_text("out/a", "first");
    assert_int_equal(weft_staged_file_finish(&file, WEFT_OK, &error), WEFT_ERROR_IO);
    assert_file_equals("out/a", "first", 5);
    assert_int_equal(count_files("out"), 1);
}

static void in_place_resumes_from_the_journal(void **) {
    const weft_batch_options resuming = {.in_place = true, .resume = true};
    create_solid_images("in", 3);
    assert_int_equal(run_batch("in", resuming).ok, 3);
    assert_int_equal(run_batch("in", resuming).skipped, 3);
    assert_images_brightened("in", 3);

    create_solid_image("in/0000.png", 0); // the original, as if the rename had not happened
    create_solid_image("in/0001.png", 77);
    weft_batch_progress progress = run_batch("in", resuming);
    assert_true(progress.ok == 1 && progress.failed == 1 && progress.skipped == 1);
    assert_int_equal(read_solid_level("in/0000.png"), 10);
    assert_int_equal(read_solid_level("in/0001.png"), 77);
    assert_int_equal(run_batch("in", (weft_batch_options){.in_place = true}).ok, 3);
    assert_int_equal(run_batch("in", resuming).skipped, 3);
}

static void outputs_resume_from_the_journal(void **) {
    const weft_batch_options resuming = {.resume = true};
    create_solid_images("in", 2);
    assert_int_equal(run_batch("in", resuming).ok, 2);
    assert_int_equal(truncate("out/.weft-journal", 2 * 72 + 5), 0); // a partial third record
    create_solid_image("in/0001.png", 5);
    assert_int_equal(run_batch("in", resuming).ok, 1);
    assert_int_equal(run_batch("in", resuming).skipped, 2);
    assert_int_equal(read_solid_level("out/0001.png"), 15);

    create_solid_image("second/0000.png", 7);
    assert_int_equal(run_batch("second", resuming).total, 0);
    create_solid_image("out/0000.png", 99);
    assert_int_equal(run_batch("in", resuming).total, 0);
    assert_int_equal(read_solid_level("out/0000.png"), 99);
}

static void names_that_differ_in_case_do_not_replace_each_other(void **) {
    const weft_batch_options overwriting = {.overwrite = true, .jobs = 1};
    create_solid_image("in/A.PNG", 1);
    create_solid_image("in/a.png", 2);
    weft_batch_progress progress = run_batch("in", overwriting);
    assert_true(progress.ok == 1 && progress.failed == 1);
    assert_int_equal(run_batch("in", overwriting).total, 0);
    assert_int_equal(read_solid_level("out/a.png"), 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(a_new_file_replaces_nothing),
        temporary_directory_test(in_place_resumes_from_the_journal),
        temporary_directory_test(outputs_resume_from_the_journal),
        temporary_directory_test(names_that_differ_in_case_do_not_replace_each_other),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
