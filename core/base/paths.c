#include "base/paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

const char *weft_path_get_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *weft_path_get_extension(const char *path) {
    const char *name = weft_path_get_basename(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot + 1 : "";
}

bool weft_path_make_sibling(char result[PATH_MAX], const char *path, const char *name) {
    int directory_length = (int)(weft_path_get_basename(path) - path);
    if (snprintf(result, PATH_MAX, "%.*s%s", directory_length, path, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool weft_create_parent_directories(const char *path) {
    char directory[PATH_MAX];
    if (!weft_path_make_sibling(directory, path, ""))
        return false;
    for (char *slash = strchr(directory, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (slash != directory && mkdir(directory, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

void weft_sync_parent_directory(const char *path) {
    char directory[PATH_MAX];
    int fd =
        weft_path_make_sibling(directory, path, ".") ? open(directory, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

bool weft_set_attribute(int fd, const char *name, const void *value, size_t size) {
    struct stat info;
    if (fsetxattr(fd, name, value, size, 0) == 0)
        return true;
    if (errno != EACCES || fstat(fd, &info) != 0 || fchmod(fd, info.st_mode | S_IWUSR) != 0)
        return false;
    bool is_set = fsetxattr(fd, name, value, size, 0) == 0;
    fchmod(fd, info.st_mode);
    return is_set;
}
