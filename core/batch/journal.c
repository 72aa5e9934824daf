#include "batch/journal.h"

#include "batch/file_hash.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static int open_journal(const char *path, int flags) {
    char journal_path[PATH_MAX];
    if (!weft_path_make_sibling(journal_path, path, WEFT_RESERVED_PREFIX "journal"))
        return -1;
    return open(journal_path, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
}

// A full disk or a power failure can leave a partial record, which would misalign all later ones.
// The lock makes appending atomic on NFS too.
static bool lock_and_align(int fd) {
    struct stat info;
    if (flock(fd, LOCK_EX) != 0)
        return true;
    if (fstat(fd, &info) != 0)
        return false;
    off_t excess = info.st_size % (off_t)sizeof(weft_journal_record);
    return !excess || ftruncate(fd, info.st_size - excess) == 0;
}

bool weft_journal_append(const char *path, weft_record_type type, const void *payload, size_t size,
                         bool is_durable) {
    weft_journal_record record = {type, weft_hash_string(0, weft_path_get_basename(path)), {}};
    memcpy(record.payload, payload, size);
    int fd = open_journal(path, O_WRONLY | O_CREAT | O_APPEND);
    if (fd < 0)
        return false;
    errno = ENOSPC; // for a partial write
    bool is_written = lock_and_align(fd) && write(fd, &record, sizeof record) == sizeof record &&
                      (!is_durable || fsync(fd) == 0);
    return close(fd) == 0 && is_written;
}

static uint64_t hash_directory(const char *path) {
    return weft_hash_bytes(0, path, weft_path_get_basename(path) - path);
}

static weft_status add_entry(weft_journal_index *index, uint64_t directory_hash,
                             const weft_journal_record *record, weft_error *error) {
    if (index->entry_count == index->entry_capacity) {
        size_t capacity = 2 * index->entry_capacity + 64;
        weft_journal_entry *entries = realloc(index->entries, capacity * sizeof *entries);
        if (!entries)
            return weft_fail_memory(error);
        index->entries = entries;
        index->entry_capacity = capacity;
    }
    uint64_t key = weft_hash_integers(directory_hash, record->name_hash, record->type);
    index->entries[index->entry_count++] =
        (weft_journal_entry){*record, weft_hash_map_get(&index->latest_entries, key)};
    return weft_hash_map_set(&index->latest_entries, key, index->entry_count, error);
}

weft_status weft_journal_index_load(weft_journal_index *index, const char *path,
                                    weft_error *error) {
    uint64_t directory_hash = hash_directory(path);
    if (weft_hash_map_get(&index->loaded_directories, directory_hash))
        return WEFT_OK;
    WEFT_TRY(weft_hash_map_set(&index->loaded_directories, directory_hash, 1, error));
    int fd = open_journal(path, O_RDONLY);
    if (fd < 0)
        return errno == ENOENT ? WEFT_OK : weft_fail_file(error, "read the journal beside", path);
    FILE *journal = fdopen(fd, "rb");
    if (!journal) {
        close(fd);
        return weft_fail_memory(error);
    }
    weft_status status = WEFT_OK;
    for (weft_journal_record record;
         status == WEFT_OK && fread(&record, sizeof record, 1, journal);)
        status = add_entry(index, directory_hash, &record, error);
    if (status == WEFT_OK && ferror(journal))
        status = weft_fail_file(error, "read the journal beside", path);
    fclose(journal);
    return status;
}

const weft_journal_entry *weft_journal_index_find(const weft_journal_index *index, const char *path,
                                                  weft_record_type type) {
    uint64_t name_hash = weft_hash_string(0, weft_path_get_basename(path));
    uint64_t number = weft_hash_map_get(&index->latest_entries,
                                        weft_hash_integers(hash_directory(path), name_hash, type));
    return number ? &index->entries[number - 1] : nullptr;
}

void weft_journal_index_free(weft_journal_index *index) {
    free(index->entries);
    weft_hash_map_free(&index->loaded_directories);
    weft_hash_map_free(&index->latest_entries);
    *index = (weft_journal_index){};
}
