#include "transcode/file_access.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char acl_attribute[] = "system.posix_acl_access";

weft_status weft_check_replaceable(const char *path, const struct stat *info, weft_error *error) {
    if (!S_ISREG(info->st_mode))
        return weft_fail(error, WEFT_ERROR_IO, "cannot write %s: not a regular file", path);
    // The mode is tested too, because the access check always passes for root.
    if (weft_is_read_only_mode(info->st_mode) ||
        (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES))
        return weft_fail(error, WEFT_ERROR_IO,
                         "cannot replace %s: it is write-protected (mode %04o)", path,
                         info->st_mode & ALLPERMS);
    return WEFT_OK;
}

// Removes the ACL that a new file inherits from its directory's default ACL.
static bool remove_acl(int fd) {
    return fremovexattr(fd, acl_attribute) == 0 || fgetxattr(fd, acl_attribute, nullptr, 0) < 0;
}

// Returns `mode` for a file whose group is not the intended one: that group and all other users get
// only the permissions that both had.
static mode_t restrict_for_other_group(mode_t mode) {
    mode_t common = mode >> 3 & mode & S_IRWXO;
    return (mode & S_IRWXU) | common << 3 | common;
}

static bool has_prefix(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

// User attributes hold the tags and ratings of file managers. Those of other namespaces, such as
// security labels, may need privileges, and are copied where possible.
static bool copy_attribute(int fd, const char *path, const char *name, char value[XATTR_SIZE_MAX]) {
    if (has_prefix(name, WEFT_ATTRIBUTE_PREFIX)) // these describe the old content
        return true;
    ssize_t size = getxattr(path, name, value, XATTR_SIZE_MAX);
    return size < 0 || fsetxattr(fd, name, value, size, 0) == 0 ||
           !(has_prefix(name, "user.") || strcmp(name, acl_attribute) == 0);
}

static weft_status copy_attributes(int fd, const char *path, weft_error *error) {
    if (listxattr(path, nullptr, 0) <= 0)
        return WEFT_OK;
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    if (!names)
        return weft_fail_memory(error);
    weft_status status = WEFT_OK;
    ssize_t length = listxattr(path, names, XATTR_LIST_MAX);
    for (const char *name = names; status == WEFT_OK && name - names < length;
         name += strlen(name) + 1)
        if (!copy_attribute(fd, path, name, names + XATTR_LIST_MAX))
            status = weft_fail(error, WEFT_ERROR_IO, "cannot copy the attribute %s of %s: %s", name,
                               path, strerror(errno));
    free(names);
    return status;
}

// Only root can change the owner, and file systems such as FAT reject every change of mode.
weft_status weft_inherit_file_access(int fd, const char *path, const struct stat *info,
                                     weft_error *error) {
    mode_t mode = info->st_mode & ACCESSPERMS;
    if (fchown(fd, info->st_uid, info->st_gid) != 0 && fchown(fd, -1, info->st_gid) != 0)
        mode = restrict_for_other_group(mode);
    if (!remove_acl(fd))
        return weft_fail_file(error, "keep the ACL of", path);
    WEFT_TRY(copy_attributes(fd, path, error));
    fchmod(fd, mode);
    return WEFT_OK;
}

// umask(2) cannot read the mask without changing it, which would affect other threads.
static mode_t read_umask(void) {
    static const char label[] = "Umask:";
    mode_t mask = S_IRWXG | S_IRWXO;
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return mask;
    for (char line[128]; fgets(line, sizeof line, status);)
        if (has_prefix(line, label)) {
            mask = (mode_t)strtoul(line + strlen(label), nullptr, 8);
            break;
        }
    fclose(status);
    return mask;
}

static bool copy_acl(int fd, int input_fd) {
    char acl[4096];
    ssize_t size = fgetxattr(input_fd, acl_attribute, acl, sizeof acl);
    if (size < 0)
        return errno != ERANGE && remove_acl(fd);
    return fsetxattr(fd, acl_attribute, acl, size, 0) == 0;
}

void weft_derive_file_access(int fd, int input_fd, const struct stat *input_info) {
    mode_t mode = (input_info->st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR;
    if (!(mode & (S_IRWXG | S_IRWXO)))
        return;
    if (fchown(fd, -1, input_info->st_gid) != 0)
        mode = restrict_for_other_group(mode);
    if (copy_acl(fd, input_fd))
        fchmod(fd, mode & ~read_umask());
}
