// The commit policy for every file that weft writes. A file is written under a temporary name in
// its destination directory and then renamed, so that after a crash or a power failure a replaced
// path holds either the old file or the complete new one. The writer holds a lock on the temporary
// file, which distinguishes it from one that a killed process left.
#pragma once

#include "base/paths.h"
#include "base/reader.h"

// What to do if the destination exists.
typedef enum weft_replace_mode : uint8_t {
    WEFT_REPLACE_NEVER,  // fail at commit
    WEFT_REPLACE_ENTRY,  // replace it; a symbolic link is itself replaced
    WEFT_REPLACE_TARGET, // replace it; a symbolic link is followed
} weft_replace_mode;

typedef struct weft_staging_options {
    weft_replace_mode replace_mode;
    // The open file that the output is derived from, or nullptr. A new output is readable by no one
    // who cannot read it.
    const weft_input *input;
    bool is_durable; // sync the file and its directory even if nothing is replaced
    int shard;       // part of the temporary name
} weft_staging_options;

// A zeroed value is closed.
typedef struct weft_staged_file {
    char *path;           // the destination; nullptr unless the file is open
    char *temporary_path; // nullptr once the file is renamed or unlinked
    int fd;
    bool may_replace, is_replacing, is_durable, is_flushed;
} weft_staged_file;

// Creates the temporary file and any missing parent directories. If it replaces a file, it gets
// that file's owner, mode, ACL and extended attributes. Fails if that file is write-protected.
weft_status weft_staged_file_open(weft_staged_file *file, const char *path,
                                  weft_staging_options options, weft_error *error);

// Reports deferred write errors, and syncs a file that is durable or replaces another. Call it on
// every file of a set before committing the first.
weft_status weft_staged_file_flush(weft_staged_file *file, weft_error *error);

// Flushes the file if necessary, and renames it. The caller must have closed its descriptors of the
// destination, because an SMB server can delete an open file and then fail the rename. For the same
// reason, a replacing rename that fails preserves the new file, and the error gives its path.
weft_status weft_staged_file_commit(weft_staged_file *file, weft_error *error);

// Removes the temporary file, if there is one, and leaves `fd` open.
void weft_staged_file_unlink(weft_staged_file *file);

// Closes the file, and removes it unless it was committed or preserved. Accepts a closed file.
void weft_staged_file_close(weft_staged_file *file);

// Commits the file if `status` is WEFT_OK, closes it, and returns the resulting status.
weft_status weft_staged_file_finish(weft_staged_file *file, weft_status status, weft_error *error);

// Removes the temporary files that killed processes left in `directory`. Unless `shard` is
// negative, removes only that shard's, since not every file system shares locks between machines.
void weft_remove_abandoned_files(const char *directory, int shard);
