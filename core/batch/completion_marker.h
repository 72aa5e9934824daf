// Records which files an in-place run wrote, so that resuming never filters a file twice.
//
// A marker holds a hash of the content, and is written before the file is renamed to its path. It
// is stored twice: in an extended attribute, which follows the file when it is moved, and in the
// directory's journal, which remains when another program rewrites or copies the file. Every
// `path` below has its symbolic links resolved.
#pragma once

#include "base/reader.h"
#include "batch/journal.h"

// The first three values are stored on disk.
typedef enum weft_completion : uint64_t {
    WEFT_COMPLETION_PENDING,  // not written by the current job
    WEFT_COMPLETION_REPLACED, // it replaced its input
    WEFT_COMPLETION_CREATED,  // an additional output, such as a thumbnail
    WEFT_COMPLETION_MODIFIED, // written by an earlier run, and changed since
    WEFT_COMPLETION_COPIED,   // a copy of a file that replaced its input
} weft_completion;

// Marks the complete file `fd`, which is about to be renamed to `path`. `original` is the input
// that it replaces, or nullptr for an additional output.
weft_status weft_completion_marker_write(int fd, const char *path, const weft_input *original,
                                         weft_error *error);

// Makes the file pending. `has_journals` says whether any journal of the batch has records.
void weft_completion_marker_reset(const char *path, bool has_journals);

// Maps the size and the content hash of every result in `journals` to its weft_completion.
weft_status weft_index_completed_files(const weft_journal_index *journals, weft_hash_map *results,
                                       weft_error *error);

// `journals` must have the directory of `path` loaded.
weft_completion weft_completion_marker_read(const char *path, const weft_journal_index *journals,
                                            const weft_hash_map *results);
