#include "cache/program_cache.h"

#include "base/error.h"
#include "base/options.h"
#include "base/string_buffer.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".bin"

enum {
    KEY_DIGITS = 2 * sizeof(weft_cache_key),
    NAME_SIZE = KEY_DIGITS + sizeof SUFFIX ".XXXXXX",
    PATH_SIZE = PATH_MAX + NAME_SIZE,
    MAX_ENTRY_SIZE = 256 << 20,
    DEFAULT_MAX_MB = 256,
};

static weft_status read_max_size(uint64_t *max_size, weft_error *error) {
    const char *text = weft_getenv_nonempty("WEFT_CACHE_MAX_MB");
    char *end = nullptr;
    long long megabytes = text ? strtoll(text, &end, 10) : DEFAULT_MAX_MB;
    if (text && (*end || megabytes < 1 || megabytes > INT_MAX))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "WEFT_CACHE_MAX_MB must be an integer number of mebibytes, not '%s'",
                         text);
    *max_size = (uint64_t)megabytes << 20;
    return WEFT_OK;
}

weft_status weft_program_cache_init(weft_program_cache *cache, const char *directory,
                                    uint64_t max_size, weft_error *error) {
    const char *xdg_cache_home = weft_getenv_nonempty("XDG_CACHE_HOME"),
               *home = weft_getenv_nonempty("HOME");
    const char *base = directory ? directory : weft_getenv_nonempty("WEFT_CACHE_DIR"), *suffix = "";
    if (!base && xdg_cache_home && xdg_cache_home[0] == '/') {
        base = xdg_cache_home;
        suffix = "/weft";
    } else if (!base && home) {
        base = home;
        suffix = "/.cache/weft";
    }
    if (!base || snprintf(cache->directory, PATH_MAX, "%s%s", base, suffix) >= PATH_MAX)
        cache->directory[0] = '\0';
    cache->max_size = max_size;
    return max_size ? WEFT_OK : read_max_size(&cache->max_size, error);
}

static weft_status fail_directory(const weft_program_cache *cache, const char *verb,
                                  weft_error *error) {
    return weft_fail(error, WEFT_ERROR_IO, "cannot %s the cache directory %s: %s", verb,
                     cache->directory, strerror(errno));
}

static void format_entry_path(const weft_program_cache *cache, weft_cache_key key,
                              const char *suffix, char path[PATH_SIZE]) {
    char digits[KEY_DIGITS + 1];
    for (size_t i = 0; i < sizeof key.bytes; i++)
        snprintf(digits + 2 * i, 3, "%02x", key.bytes[i]);
    snprintf(path, PATH_SIZE, "%s/%s%s", cache->directory, digits, suffix);
}

// A binary is native code, so it counts only if no other ordinary user can have written it.
static bool is_trusted(const struct stat *file) {
    return S_ISREG(file->st_mode) && (file->st_uid == geteuid() || file->st_uid == 0) &&
           !(file->st_mode & (S_IWGRP | S_IWOTH)) && file->st_size <= MAX_ENTRY_SIZE;
}

static weft_cache_lookup read_entry(int file, weft_cache_key key, unsigned char **binary,
                                    size_t *length) {
    struct stat status;
    if (fstat(file, &status) != 0 || !is_trusted(&status))
        return WEFT_LOOKUP_REJECTED;
    size_t size = status.st_size;
    unsigned char *entry = malloc(size + 1);
    if (!entry)
        return WEFT_LOOKUP_MISS;
    if (read(file, entry, size) != status.st_size || !weft_cache_entry_is_valid(entry, size, key)) {
        free(entry);
        return WEFT_LOOKUP_REJECTED;
    }
    *length = size - sizeof(weft_cache_entry_header);
    *binary = memmove(entry, entry + sizeof(weft_cache_entry_header), *length);
    (void)futimens(file, nullptr); // fails harmlessly in a read-only cache
    return WEFT_LOOKUP_HIT;
}

weft_cache_lookup weft_program_cache_load(const weft_program_cache *cache, weft_cache_key key,
                                          unsigned char **binary, size_t *length) {
    char path[PATH_SIZE];
    format_entry_path(cache, key, SUFFIX, path);
    int file =
        cache->directory[0] ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW) : -1;
    if (file < 0)
        return WEFT_LOOKUP_MISS;
    weft_cache_lookup lookup = read_entry(file, key, binary, length);
    close(file);
    return lookup;
}

weft_status weft_program_cache_ensure_writable(const weft_program_cache *cache, weft_error *error) {
    char path[PATH_MAX] = "";
    for (size_t end = 0; cache->directory[end]; end++) {
        path[end] = cache->directory[end];
        bool ends_component = cache->directory[end + 1] == '/' || cache->directory[end + 1] == '\0';
        if (ends_component && access(path, F_OK) != 0 && mkdir(path, 0700) != 0 && errno != EEXIST)
            return fail_directory(cache, "create", error);
    }
    return access(path, W_OK | X_OK) == 0 ? WEFT_OK : fail_directory(cache, "write to", error);
}

// There is no fsync: an entry that a power cut damages fails its checksum.
static bool write_entry(int file, weft_cache_key key, const void *binary, size_t length) {
    FILE *stream = fdopen(file, "wb");
    if (!stream) {
        close(file);
        return false;
    }
    weft_cache_entry_header header = weft_cache_entry_create_header(key, binary, length);
    bool written = fwrite(&header, sizeof header, 1, stream) && fwrite(binary, length, 1, stream);
    return fclose(stream) == 0 && written;
}

weft_status weft_program_cache_save(const weft_program_cache *cache, weft_cache_key key,
                                    const void *binary, size_t length, weft_error *error) {
    WEFT_TRY(weft_program_cache_ensure_writable(cache, error));
    if (length + sizeof(weft_cache_entry_header) > cache->max_size)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "its %zu bytes exceed the cache's limit of %llu bytes", length,
                         (unsigned long long)cache->max_size);
    char path[PATH_SIZE], temporary[PATH_SIZE];
    format_entry_path(cache, key, SUFFIX, path);
    format_entry_path(cache, key, SUFFIX ".XXXXXX", temporary);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return fail_directory(cache, "write to", error);
    if (!write_entry(file, key, binary, length) || rename(temporary, path) != 0) {
        weft_status status = fail_directory(cache, "write to", error);
        unlink(temporary);
        return status;
    }
    weft_program_cache_usage remaining;
    return weft_program_cache_trim(cache, cache->max_size, &remaining, error);
}

void weft_program_cache_remove(const weft_program_cache *cache, weft_cache_key key) {
    char path[PATH_SIZE];
    format_entry_path(cache, key, SUFFIX, path);
    unlink(path);
}

typedef struct listed_entry {
    char name[NAME_SIZE];
    struct timespec last_used;
    uint64_t size;
} listed_entry;

// Also true of the temporary file that a killed process left, which so ages out like an entry.
static bool is_entry_name(const char *name) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS)
        return false;
    return strcmp(name + KEY_DIGITS, SUFFIX) == 0 ||
           (strlen(name) == NAME_SIZE - 1 &&
            strncmp(name + KEY_DIGITS, SUFFIX ".", strlen(SUFFIX ".")) == 0);
}

static void list_entries(DIR *directory, int directory_fd, weft_string_buffer *entries) {
    for (const struct dirent *file = readdir(directory); file; file = readdir(directory)) {
        struct stat status;
        if (!is_entry_name(file->d_name) ||
            fstatat(directory_fd, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            S_ISDIR(status.st_mode))
            continue;
        listed_entry entry = {.last_used = status.st_mtim, .size = status.st_size};
        memcpy(entry.name, file->d_name, strlen(file->d_name) + 1);
        weft_string_buffer_append(entries, &entry, sizeof entry);
    }
}

static int compare_newest_first(const void *left, const void *right) {
    struct timespec a = ((const listed_entry *)left)->last_used,
                    b = ((const listed_entry *)right)->last_used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

weft_status weft_program_cache_trim(const weft_program_cache *cache, uint64_t max_size,
                                    weft_program_cache_usage *remaining, weft_error *error) {
    *remaining = (weft_program_cache_usage){0};
    DIR *directory = opendir(cache->directory);
    if (!directory)
        return errno == ENOENT ? WEFT_OK : fail_directory(cache, "read", error);
    int directory_fd = dirfd(directory);
    assert(directory_fd >= 0);
    weft_string_buffer listing = {0};
    list_entries(directory, directory_fd, &listing);
    weft_status status = listing.failed ? weft_fail_memory(error) : WEFT_OK;
    listed_entry *entries = (listed_entry *)listing.data;
    size_t count = listing.length / sizeof *entries;
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_newest_first);
    bool is_full = max_size == 0;
    for (size_t i = 0; i < count; i++) {
        is_full = is_full || entries[i].size > max_size - remaining->size;
        if (!is_full) {
            remaining->entries++;
            remaining->size += entries[i].size;
        } else if (unlinkat(directory_fd, entries[i].name, 0) != 0 && errno != ENOENT) {
            status = fail_directory(cache, "remove a file from", error);
        }
    }
    weft_string_buffer_free(&listing);
    closedir(directory);
    return status;
}
