// The commit policy. The mocks of rename and fsync replace the C library's functions.
#include "support/solid_image.h"
#include "transcode/staged_file.h"

#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

static int sync_count, sync_count_at_rename;
static bool rename_fails, every_rename_fails;

int fsync(int) {
    sync_count++;
    return 0;
}

// The C library uses reserved identifiers for the parameters of these functions.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// Like an SMB client, it deletes the destination before it fails.
int rename(const char *from, const char *to) {
    sync_count_at_rename = sync_count;
    if (!rename_fails)
        return renameat(AT_FDCWD, from, AT_FDCWD, to);
    unlink(to);
    errno = EBUSY;
    return -1;
}

int renameat2(int from_directory, const char *from, int to_directory, const char *to,
              unsigned flags) {
    errno = EBUSY;
    return every_rename_fails
               ? -1
               : (int)syscall(SYS_renameat2, from_directory, from, to_directory, to, flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static weft_staged_file stage_text(const char *path, weft_staging_options options) {
    weft_staged_file file;
    weft_error error;
    assert_ok(weft_staged_file_open(&file, path, options, &error), error);
    assert_int_equal(write(file.fd, "new", 3), 3);
    sync_count = sync_count_at_rename = 0;
    return file;
}

static void commit_text(const char *path, weft_staging_options options) {
    weft_error error;
    weft_staged_file file = stage_text(path, options);
    assert_ok(weft_staged_file_finish(&file, WEFT_OK, &error), error);
    assert_file_equals(path, "new", 3);
}

static const weft_staging_options replacing = {.replace_mode = WEFT_REPLACE_TARGET};

static void only_a_replacing_rename_is_synced(void **) {
    commit_text("a", replacing);
    assert_int_equal(sync_count, 0);
    commit_text("a", replacing);
    assert_int_equal(sync_count_at_rename, 1);

    weft_staged_file file = stage_text("b", replacing);
    file_write_text("b", "created meanwhile");
    assert_int_equal(weft_staged_file_finish(&file, WEFT_OK, nullptr), WEFT_OK);
    assert_int_equal(sync_count_at_rename, 1);
}

static void a_failed_replacement_preserves_the_new_file(void **) {
    for (int i = 0; i < 2; i++) {
        weft_error error;
        file_write_text("out/a", "old");
        weft_staged_file file = stage_text("out/a", replacing);
        rename_fails = true;
        every_rename_fails = i == 1;
        assert_int_equal(weft_staged_file_finish(&file, WEFT_OK, &error), WEFT_ERROR_IO);
        rename_fails = every_rename_fails = false;
        weft_remove_abandoned_files("out", -1);
        assert_contains(error.message, "preserved as ");
        assert_file_equals(strrchr(error.message, ' ') + 1, "new", 3);
    }
}

// Grants user 12345 read access.
static void set_acl(const char *path, const char *attribute) {
    struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } acl = {{POSIX_ACL_XATTR_VERSION},
             {{ACL_USER_OBJ, ACL_READ | ACL_WRITE, 0},
              {ACL_USER, ACL_READ, 12345},
              {ACL_GROUP_OBJ, 0, 0},
              {ACL_MASK, ACL_READ, 0},
              {ACL_OTHER, 0, 0}}};
    if (setxattr(path, attribute, &acl, sizeof acl, 0) != 0)
        skip();
}

static bool has_acl(const char *path) {
    return getxattr(path, "system.posix_acl_access", nullptr, 0) > 0;
}

static void a_replacement_keeps_its_access_and_attributes(void **) {
    require_extended_attributes();
    file_write_text("out/plain", "old");
    file_write_text("out/shared", "old");
    assert_int_equal(chmod("out/plain", 0640) | setxattr("out/plain", "user.rating", "5", 1, 0) |
                         setxattr("out/plain", "user.weft.origin", "old", 3, 0),
                     0);
    set_acl("out/shared", "system.posix_acl_access");
    commit_text("out/shared", replacing);
    assert_true(has_acl("out/shared"));
    set_acl("out", "system.posix_acl_default");
    commit_text("out/plain", replacing);
    assert_false(has_acl("out/plain"));
    assert_int_equal(file_get_mode("out/plain"), 0640);
    assert_int_equal(getxattr("out/plain", "user.rating", nullptr, 0), 1);
    assert_int_equal(getxattr("out/plain", "user.weft.origin", nullptr, 0), -1);
}

static void a_copy_is_no_more_readable_than_its_input(void **) {
    static const int modes[][2] = {{0644, 0644}, {0444, 0644}, {0777, 0644},
                                   {0660, 0640}, {0604, 0604}, {0400, 0600}};
    umask(022);
    file_write_text("input", "");
    weft_input input = {.fd = open("input", O_RDONLY | O_CLOEXEC)};
    assert_true(input.fd >= 0);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(modes); i++) {
        assert_int_equal(fchmod(input.fd, modes[i][0]), 0);
        commit_text("out/copy", (weft_staging_options){.input = &input});
        assert_int_equal(file_get_mode("out/copy"), modes[i][1]);
        assert_int_equal(unlink("out/copy"), 0);
    }
    assert_int_equal(fchmod(input.fd, 0640), 0);
    set_acl("out", "system.posix_acl_default");
    commit_text("out/copy", (weft_staging_options){.input = &input});
    assert_false(has_acl("out/copy"));
    close(input.fd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(only_a_replacing_rename_is_synced),
        temporary_directory_test(a_failed_replacement_preserves_the_new_file),
        temporary_directory_test(a_replacement_keeps_its_access_and_attributes),
        temporary_directory_test(a_copy_is_no_more_readable_than_its_input),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
