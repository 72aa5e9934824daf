#include "transcode/staged_file.h"

#include "transcode/file_access.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

// Locks `fd` and checks that `path` still refers to it. Succeeds on a file system without locks.
static bool try_lock(int fd, const char *path) {
    struct stat opened, named;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    return fstat(fd, &opened) == 0 && lstat(path, &named) == 0 &&
           weft_is_same_file(&opened, &named);
}

// A read-only temporary file is complete, and may be the only copy: see preserve_file.
static bool is_preserved(const char *temporary_path) {
    struct stat info;
    return lstat(temporary_path, &info) == 0 && weft_is_read_only_mode(info.st_mode);
}

static void remove_if_abandoned(const char *path) {
    // NFS locks only descriptors that are open for writing.
    int fd = is_preserved(path) ? -1 : open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (try_lock(fd, path))
        unlink(path);
    close(fd);
}

static int create_locked_file(const char *path, mode_t mode) {
    int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, fd = open(path, flags, mode);
    if (fd < 0 && errno == ENOENT && weft_create_parent_directories(path))
        fd = open(path, flags, mode);
    if (fd < 0 && errno == EEXIST) {
        remove_if_abandoned(path);
        fd = open(path, flags, mode);
    }
    if (fd >= 0 && !try_lock(fd, path)) {
        close(fd);
        errno = EEXIST;
        return -1;
    }
    return fd;
}

static weft_status create_temporary_file(weft_staged_file *file, const char *path, int shard,
                                         mode_t mode, weft_error *error) {
    const char *basename = weft_path_get_basename(path);
    char name[64], temporary_path[PATH_MAX];
    snprintf(name, sizeof name, WEFT_RESERVED_PREFIX "%d-%016" PRIx64 ".part", shard,
             (uint64_t)XXH3_64bits(basename, strlen(basename)));
    if (!weft_path_make_sibling(temporary_path, path, name))
        return weft_fail_file(error, "write", path);
    int fd = create_locked_file(temporary_path, mode);
    if (fd < 0 && errno != EEXIST)
        return weft_fail_file(error, "write", path);
    if (fd < 0 && is_preserved(temporary_path))
        return weft_fail(error, WEFT_ERROR_IO,
                         "cannot write %s: an earlier run preserved its result as %s; move or "
                         "delete that file",
                         path, temporary_path);
    if (fd < 0)
        return weft_fail(error, WEFT_ERROR_IO, "another run is writing %s", path);

    char *path_copy = strdup(path), *temporary_path_copy = strdup(temporary_path);
    if (!path_copy || !temporary_path_copy) {
        free(path_copy);
        free(temporary_path_copy);
        unlink(temporary_path);
        close(fd);
        return weft_fail_memory(error);
    }
    *file = (weft_staged_file){.path = path_copy, .temporary_path = temporary_path_copy, .fd = fd};
    return WEFT_OK;
}

weft_status weft_staged_file_open(weft_staged_file *file, const char *path,
                                  weft_staging_options options, weft_error *error) {
    char target[PATH_MAX];
    if (options.replace_mode == WEFT_REPLACE_TARGET && realpath(path, target))
        path = target;
    struct stat old_info, input_info;
    bool may_replace = options.replace_mode != WEFT_REPLACE_NEVER;
    bool exists = may_replace && lstat(path, &old_info) == 0;
    bool inherits_access = exists && !S_ISLNK(old_info.st_mode);
    if (inherits_access)
        WEFT_TRY(weft_check_replaceable(path, &old_info, error));
    bool is_input_private = options.input && !options.input->data &&
                            fstat(options.input->fd, &input_info) == 0 &&
                            !weft_is_public_mode(input_info.st_mode);

    WEFT_TRY(create_temporary_file(file, path, options.shard,
                                   inherits_access || is_input_private ? 0600 : 0666, error));
    file->may_replace = may_replace;
    file->is_replacing = exists;
    file->is_durable = options.is_durable;
    weft_status status = WEFT_OK;
    if (inherits_access)
        status = weft_inherit_file_access(file->fd, path, &old_info, error);
    else if (is_input_private)
        weft_derive_file_access(file->fd, options.input->fd, &input_info);
    if (status != WEFT_OK)
        weft_staged_file_close(file);
    return status;
}

weft_status weft_staged_file_flush(weft_staged_file *file, weft_error *error) {
    // Network file systems report a full disk on close. Closing a duplicate keeps the lock.
    int duplicate = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0 || close(duplicate) != 0 ||
        ((file->is_replacing || file->is_durable) && fsync(file->fd) != 0))
        return weft_fail_file(error, "write", file->path);
    file->is_flushed = true;
    return WEFT_OK;
}

static int rename_without_replacing(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS)
        return -1;
    // NFS lacks that flag but has hard links; some mounts of object stores have neither.
    if (link(from, to) == 0)
        return unlink(from);
    if (errno != EEXIST && access(to, F_OK) != 0)
        return rename(from, to);
    errno = EEXIST;
    return -1;
}

static void forget_temporary_path(weft_staged_file *file) {
    free(file->temporary_path);
    file->temporary_path = nullptr;
}

// Protects the file from weft_remove_abandoned_files, by another name or else by a read-only mode.
static weft_status preserve_file(weft_staged_file *file, weft_error *error) {
    int rename_errno = errno;
    char name[NAME_MAX + 1], new_path[PATH_MAX];
    snprintf(name, sizeof name, WEFT_RESERVED_PREFIX "preserved-%lld-%.200s.new",
             (long long)time(nullptr), weft_path_get_basename(file->path));
    bool is_renamed = weft_path_make_sibling(new_path, file->path, name) &&
                      rename_without_replacing(file->temporary_path, new_path) == 0;
    if (!is_renamed)
        fchmod(file->fd, S_IRUSR);
    weft_status status =
        weft_fail(error, WEFT_ERROR_IO, "cannot replace %s: %s; the new file is preserved as %s",
                  file->path, strerror(rename_errno), is_renamed ? new_path : file->temporary_path);
    forget_temporary_path(file);
    return status;
}

static weft_status replace_destination(weft_staged_file *file, weft_error *error) {
    if (!file->is_replacing) { // the destination appeared after the file was opened
        file->is_replacing = true;
        WEFT_TRY(weft_staged_file_flush(file, error));
    }
    return rename(file->temporary_path, file->path) == 0 ? WEFT_OK : preserve_file(file, error);
}

static weft_status create_destination(weft_staged_file *file, weft_error *error) {
    if (rename_without_replacing(file->temporary_path, file->path) == 0)
        return WEFT_OK;
    if (errno != EEXIST)
        return weft_fail_file(error, "write", file->path);
    if (file->may_replace)
        return replace_destination(file, error);
    return weft_fail(error, WEFT_ERROR_IO, "%s appeared during the run, and was not replaced",
                     file->path);
}

weft_status weft_staged_file_commit(weft_staged_file *file, weft_error *error) {
    if (!file->is_flushed)
        WEFT_TRY(weft_staged_file_flush(file, error));
    WEFT_TRY((file->is_replacing ? replace_destination : create_destination)(file, error));
    forget_temporary_path(file);
    if (file->is_durable)
        weft_sync_parent_directory(file->path);
    return WEFT_OK;
}

void weft_staged_file_unlink(weft_staged_file *file) {
    if (file->temporary_path)
        unlink(file->temporary_path);
    forget_temporary_path(file);
}

void weft_staged_file_close(weft_staged_file *file) {
    if (!file->path)
        return;
    weft_staged_file_unlink(file);
    close(file->fd);
    free(file->path);
    *file = (weft_staged_file){};
}

weft_status weft_staged_file_finish(weft_staged_file *file, weft_status status, weft_error *error) {
    if (status == WEFT_OK)
        status = weft_staged_file_commit(file, error);
    weft_staged_file_close(file);
    return status;
}

void weft_remove_abandoned_files(const char *directory, int shard) {
    char pattern[64] = WEFT_RESERVED_PREFIX "*.part", path[PATH_MAX];
    if (shard >= 0)
        snprintf(pattern, sizeof pattern, WEFT_RESERVED_PREFIX "%d-*.part", shard);
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, 0) == 0 &&
            snprintf(path, sizeof path, "%s/%s", directory, entry->d_name) < PATH_MAX)
            remove_if_abandoned(path);
    closedir(listing);
}
