#include "batch/completion_marker.h"

#include "batch/file_hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ATTRIBUTE WEFT_ATTRIBUTE_PREFIX "done"
#define LEGACY_DIRECTORY WEFT_RESERVED_PREFIX "done"

typedef struct marker {
    weft_completion completion;
    uint64_t content_hash;
    int64_t size, mtime_ns; // an unchanged mtime avoids reading the file
} marker;

typedef struct journal_marker {
    marker result;
    uint64_t original_hash; // sampled; it still matches if the run ended before the rename
    uint64_t has_attribute;
} journal_marker;
static_assert(sizeof(journal_marker) <= WEFT_RECORD_PAYLOAD_SIZE);

weft_status weft_completion_marker_write(int fd, const char *path, const weft_input *original,
                                         weft_error *error) {
    struct stat info;
    journal_marker record = {.result.completion =
                                 original ? WEFT_COMPLETION_REPLACED : WEFT_COMPLETION_CREATED};
    if (fstat(fd, &info) == 0 &&
        weft_hash_content((weft_input){.fd = fd, .size = info.st_size}, WEFT_HASH_ALL,
                          &record.result.content_hash) &&
        (!original || weft_hash_content(*original, WEFT_HASH_SAMPLE, &record.original_hash))) {
        record.result.size = info.st_size;
        record.result.mtime_ns = weft_stat_get_mtime_ns(&info);
        record.has_attribute =
            weft_set_attribute(fd, ATTRIBUTE, &record.result, sizeof record.result);
        if (weft_journal_append(path, WEFT_RECORD_COMPLETION, &record, sizeof record,
                                !record.has_attribute) ||
            record.has_attribute)
            return WEFT_OK;
    }
    return weft_fail_file(error, "record the replacement of", path);
}

// Without extended attributes, version 0.1 created an empty file, named by a hash of the marked
// file's name and content. Writes its path to `marker_path`.
static weft_completion find_legacy_marker(const char *path, char marker_path[PATH_MAX]) {
    uint64_t hash;
    if (!weft_path_make_sibling(marker_path, path, LEGACY_DIRECTORY) ||
        access(marker_path, F_OK) != 0 || !weft_hash_file(path, WEFT_HASH_ALL, &hash))
        return WEFT_COMPLETION_PENDING;
    for (weft_completion completion = WEFT_COMPLETION_REPLACED;
         completion <= WEFT_COMPLETION_CREATED; completion++) {
        char name[64];
        snprintf(name, sizeof name, LEGACY_DIRECTORY "/%016" PRIx64 "-%d",
                 weft_hash_string(hash, weft_path_get_basename(path)), (int)completion);
        if (weft_path_make_sibling(marker_path, path, name) && access(marker_path, F_OK) == 0)
            return completion;
    }
    return WEFT_COMPLETION_PENDING;
}

void weft_completion_marker_reset(const char *path, bool has_journals) {
    char marker_path[PATH_MAX];
    removexattr(path, ATTRIBUTE);
    if (find_legacy_marker(path, marker_path))
        unlink(marker_path);
    if (has_journals)
        weft_journal_append(path, WEFT_RECORD_COMPLETION, &(journal_marker){},
                            sizeof(journal_marker), false);
}

static journal_marker get_marker(const weft_journal_entry *entry) {
    journal_marker record;
    memcpy(&record, entry->record.payload, sizeof record);
    return record;
}

weft_status weft_index_completed_files(const weft_journal_index *journals, weft_hash_map *results,
                                       weft_error *error) {
    for (size_t i = 0; i < journals->entry_count; i++) {
        journal_marker record = get_marker(&journals->entries[i]);
        marker result = record.result;
        if (journals->entries[i].record.type != WEFT_RECORD_COMPLETION || !result.completion ||
            result.content_hash == record.original_hash)
            continue;
        WEFT_TRY(weft_hash_map_set(results, weft_hash_integers(0, result.size), 1, error));
        WEFT_TRY(weft_hash_map_set(results, result.content_hash, result.completion, error));
    }
    return WEFT_OK;
}

static bool matches_marker(const char *path, const struct stat *info, const marker *result) {
    uint64_t hash;
    return info->st_size == result->size &&
           (weft_stat_get_mtime_ns(info) == result->mtime_ns ||
            (weft_hash_file(path, WEFT_HASH_ALL, &hash) && hash == result->content_hash));
}

static weft_completion find_by_content(const char *path, const struct stat *info,
                                       const weft_hash_map *results) {
    uint64_t hash;
    if (!weft_hash_map_get(results, weft_hash_integers(0, info->st_size)) ||
        !weft_hash_file(path, WEFT_HASH_ALL, &hash))
        return WEFT_COMPLETION_PENDING;
    weft_completion completion = weft_hash_map_get(results, hash);
    return completion == WEFT_COMPLETION_REPLACED ? WEFT_COMPLETION_COPIED : completion;
}

// Classifies a file that has a journal record but no attribute.
static weft_completion compare_with_journal(const char *path, const struct stat *info,
                                            const journal_marker *record,
                                            const weft_hash_map *results) {
    weft_completion completion = record->result.completion;
    if (completion == WEFT_COMPLETION_PENDING)
        return completion;
    if (completion == WEFT_COMPLETION_CREATED)
        return find_by_content(path, info, results) == completion ? completion
                                                                  : WEFT_COMPLETION_MODIFIED;
    if (matches_marker(path, info, &record->result))
        return record->has_attribute ? WEFT_COMPLETION_COPIED : WEFT_COMPLETION_REPLACED;
    uint64_t hash;
    return weft_hash_file(path, WEFT_HASH_SAMPLE, &hash) && hash == record->original_hash
               ? WEFT_COMPLETION_PENDING
               : WEFT_COMPLETION_MODIFIED;
}

weft_completion weft_completion_marker_read(const char *path, const weft_journal_index *journals,
                                            const weft_hash_map *results) {
    struct stat info;
    marker attribute;
    if (stat(path, &info) != 0)
        return WEFT_COMPLETION_PENDING;
    if (getxattr(path, ATTRIBUTE, &attribute, sizeof attribute) == sizeof attribute)
        return matches_marker(path, &info, &attribute) ? attribute.completion
                                                       : WEFT_COMPLETION_MODIFIED;
    const weft_journal_entry *entry =
        weft_journal_index_find(journals, path, WEFT_RECORD_COMPLETION);
    if (entry) {
        journal_marker record = get_marker(entry);
        return compare_with_journal(path, &info, &record, results);
    }
    char marker_path[PATH_MAX];
    weft_completion completion = find_legacy_marker(path, marker_path);
    return completion ? completion : find_by_content(path, &info, results);
}
