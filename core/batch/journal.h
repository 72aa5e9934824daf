// The file .weft-journal: an append-only log of fixed-size records about the files in one
// directory. It holds the state that must outlive a file's extended attributes, and all state on
// file systems that have none.
#pragma once

#include "batch/hash_map.h"

// The values are stored on disk.
typedef enum weft_record_type : uint64_t {
    WEFT_RECORD_PROVENANCE = 1,
    WEFT_RECORD_COMPLETION = 2,
} weft_record_type;

constexpr size_t WEFT_RECORD_PAYLOAD_SIZE = 56;

typedef struct weft_journal_record {
    weft_record_type type;
    uint64_t name_hash;
    uint8_t payload[WEFT_RECORD_PAYLOAD_SIZE];
} weft_journal_record;

// Appends a record about the file at `path` to its directory's journal. Sets errno on failure.
bool weft_journal_append(const char *path, weft_record_type type, const void *payload, size_t size,
                         bool is_durable);

typedef struct weft_journal_entry {
    weft_journal_record record;
    size_t previous; // 1 + the index of the preceding entry of the same file and type, or 0
} weft_journal_entry;

// The records of any number of journals, in memory. A zeroed index is empty.
typedef struct weft_journal_index {
    weft_journal_entry *entries;
    size_t entry_count, entry_capacity;
    weft_hash_map loaded_directories;
    weft_hash_map latest_entries; // directory, name and type -> 1 + index in `entries`
} weft_journal_index;

// Reads the journal in the directory of `path`, unless it is absent or already loaded.
weft_status weft_journal_index_load(weft_journal_index *index, const char *path, weft_error *error);

// The latest loaded entry of `type` about `path`, or nullptr.
const weft_journal_entry *weft_journal_index_find(const weft_journal_index *index, const char *path,
                                                  weft_record_type type);

static inline const weft_journal_entry *
weft_journal_index_get_previous(const weft_journal_index *index, const weft_journal_entry *entry) {
    return entry->previous ? &index->entries[entry->previous - 1] : nullptr;
}

void weft_journal_index_free(weft_journal_index *index);
