// Checks every output path before any job runs. A path's key is a hash of its directory's inode and
// its last component, so that paths which symbolic links make equivalent have the same key.
#include "batch/file_hash.h"
#include "batch/provenance.h"
#include "transcode/file_access.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr size_t MAX_LISTED_COLLISIONS = 8;

// The values of each map but the last are 1 + a job's index.
typedef struct collision_checker {
    weft_batch *batch;
    weft_hash_map inputs;           // by inode, and by name, size and mtime
    weft_hash_map outputs;          // by key
    weft_hash_map existing_outputs; // by inode, and by case-folded name, size and mtime
    weft_hash_map new_directories;  // by key
    weft_hash_map directory_keys;   // a directory's path -> its key
    weft_string_buffer messages;
    size_t collision_count;
    bool has_existing_outputs;
} collision_checker;

static WEFT_PRINTF(2) void report_collision(collision_checker *self, const char *format, ...) {
    if (self->collision_count++ >= MAX_LISTED_COLLISIONS)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    weft_string_buffer_printf(&self->messages, "\n%s", line);
}

static weft_job *find_job(const collision_checker *self, const weft_hash_map *map, uint64_t key) {
    uint64_t number = weft_hash_map_get(map, key);
    return number ? &self->batch->jobs[number - 1] : nullptr;
}

static weft_status insert_job(const collision_checker *self, weft_hash_map *map, uint64_t key,
                              const weft_job *job, weft_error *error) {
    assert(self->batch->jobs);
    return weft_hash_map_set(map, key, job - self->batch->jobs + 1, error);
}

static void report_directory_collision(collision_checker *self, const char *path,
                                       const weft_job *file_job, const weft_job *directory_job) {
    report_collision(self, "%s would be a file for %s and a directory for %s", path, file_job->path,
                     directory_job->path);
}

static weft_status get_entry_key(collision_checker *self, const weft_job *job, const char *path,
                                 uint64_t *key, weft_error *error);

static weft_status check_directory(collision_checker *self, const weft_job *job, const char *path,
                                   uint64_t *key, weft_error *error) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode)) {
        *key = weft_hash_inode(&info);
        weft_string_buffer_append(&self->batch->output_directories, path, strlen(path) + 1);
        return WEFT_OK;
    }
    if (exists || lstat(path, &info) == 0)
        report_collision(self, "%s is not a directory, but the output of %s goes inside it", path,
                         job->path);
    else if (strcmp(path, ".") == 0)
        return weft_fail_file(error, "read", "the working directory");
    WEFT_TRY(get_entry_key(self, job, path, key, error));
    const weft_job *file_job = find_job(self, &self->outputs, *key);
    if (file_job)
        report_directory_collision(self, path, file_job, job);
    return insert_job(self, &self->new_directories, *key, job, error);
}

static weft_status get_parent_key(collision_checker *self, const weft_job *job, const char *path,
                                  uint64_t *key, weft_error *error) {
    size_t length = weft_path_get_basename(path) - path;
    while (length > 1 && path[length - 1] == '/')
        length--;
    uint64_t path_hash = weft_hash_bytes(0, path, length);
    *key = weft_hash_map_get(&self->directory_keys, path_hash);
    if (*key)
        return WEFT_OK;
    char *directory = length ? strndup(path, length) : strdup(".");
    weft_status status =
        directory ? check_directory(self, job, directory, key, error) : weft_fail_memory(error);
    free(directory);
    WEFT_TRY(status);
    return weft_hash_map_set(&self->directory_keys, path_hash, *key, error);
}

static weft_status get_entry_key(collision_checker *self, const weft_job *job, const char *path,
                                 uint64_t *key, weft_error *error) {
    const char *name = weft_path_get_basename(path);
    // Only a missing directory gets here. Once created, it would lead to an unchecked location.
    if (strcmp(name, "..") == 0)
        report_collision(self, "%s leads through a directory that does not exist", path);
    WEFT_TRY(get_parent_key(self, job, path, key, error));
    if (strcmp(name, ".") != 0)
        *key = weft_hash_string(*key, name);
    return WEFT_OK;
}

static weft_status register_output(collision_checker *self, weft_job *job, const char *path,
                                   weft_error *error) {
    uint64_t key;
    WEFT_TRY(get_entry_key(self, job, path, &key, error));
    const weft_job *other = find_job(self, &self->outputs, key);
    const weft_job *directory_job = find_job(self, &self->new_directories, key);
    if (directory_job)
        report_directory_collision(self, path, job, directory_job);
    if (!other)
        return insert_job(self, &self->outputs, key, job, error);
    if (other == job)
        report_collision(self, "two outputs of %s would both be written to %s", job->path, path);
    else if (job->inode_hash && other->inode_hash == job->inode_hash)
        weft_job_set_result(job, WEFT_BATCH_SKIPPED, "the same file as another input");
    else
        report_collision(self, "%s and %s would both be written to %s", other->path, job->path,
                         path);
    return WEFT_OK;
}

static bool is_ascii_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

// Identifies a file without its inode number, which FAT and some network file systems reassign.
static uint64_t hash_name_and_status(uint64_t seed, const char *path, int64_t size,
                                     int64_t mtime_ns) {
    char folded[NAME_MAX + 1];
    size_t length = 0;
    for (const char *next = weft_path_get_basename(path); *next && length < sizeof folded; next++)
        folded[length++] = (char)(is_ascii_letter(*next) ? *next | 0x20 : *next);
    return weft_hash_integers(weft_hash_bytes(seed, folded, length), size, mtime_ns);
}

// Whether the existing `path` also exists with the case of its last letter inverted.
static bool is_case_insensitive(const char *path) {
    char variant[PATH_MAX];
    size_t index = strlen(path);
    if (index >= sizeof variant)
        return false;
    memcpy(variant, path, index + 1);
    while (index > 0 && !is_ascii_letter(variant[index]))
        index--;
    variant[index] ^= 0x20;
    return lstat(variant, &(struct stat){}) == 0;
}

// Reports outputs with different names that are one existing file, as on a case-insensitive file
// system. If the file does not exist yet, the second commit fails instead of replacing the first.
static weft_status check_aliases(collision_checker *self, const weft_job *job, const char *path,
                                 weft_error *error) {
    struct stat info;
    uint64_t directory_key;
    if (lstat(path, &info) != 0 || info.st_nlink > 1)
        return WEFT_OK;
    WEFT_TRY(get_parent_key(self, job, path, &directory_key, error));
    int64_t mtime_ns = weft_stat_get_mtime_ns(&info);
    uint64_t inode_key = weft_hash_integers(weft_hash_inode(&info), info.st_size, mtime_ns);
    uint64_t name_key = hash_name_and_status(directory_key, path, info.st_size, mtime_ns);
    const weft_job *other = find_job(self, &self->existing_outputs, name_key);
    if (!other || !is_case_insensitive(path))
        other = find_job(self, &self->existing_outputs, inode_key);
    if (other)
        report_collision(self,
                         "%s and %s would both be written to %s, since its file system does not "
                         "distinguish their names",
                         other->path, job->path, path);
    WEFT_TRY(insert_job(self, &self->existing_outputs, name_key, job, error));
    return insert_job(self, &self->existing_outputs, inode_key, job, error);
}

// Compares fresh inode numbers, since those from the listing may be out of date.
static bool is_input_of(const weft_job *job, const char *path, const struct stat *info) {
    struct stat input_info;
    return job && job->inode_hash &&
           (strcmp(job->path, path) == 0 ||
            (stat(job->path, &input_info) == 0 && weft_is_same_file(&input_info, info)));
}

static const weft_job *find_input(const collision_checker *self, const char *path,
                                  const struct stat *info) {
    const weft_job *job = find_job(self, &self->inputs, weft_hash_inode(info));
    if (is_input_of(job, path, info))
        return job;
    job = find_job(self, &self->inputs,
                   hash_name_and_status(0, path, info->st_size, weft_stat_get_mtime_ns(info)));
    return is_input_of(job, path, info) ? job : nullptr;
}

// Decides whether this shard may replace or keep the existing output at `path`.
static weft_status check_replacement(collision_checker *self, weft_job *job, const char *path,
                                     const struct stat *info, bool *is_current, weft_error *error) {
    static const char *const descriptions[] = {
        [WEFT_PROVENANCE_UNKNOWN] = "weft has no record of writing it",
        [WEFT_PROVENANCE_OTHER_INPUT] = "its provenance record does not match that input",
        [WEFT_PROVENANCE_MODIFIED] = "it has changed since weft wrote it"};
    const weft_batch_options *options = &self->batch->options;
    weft_provenance provenance = WEFT_PROVENANCE_UNKNOWN;
    if (options->resume && S_ISREG(info->st_mode))
        WEFT_TRY(weft_provenance_check(self->batch, job, path, info, &provenance, error));
    *is_current = provenance == WEFT_PROVENANCE_CURRENT;
    if (options->overwrite || provenance >= WEFT_PROVENANCE_STALE)
        return WEFT_OK;
    self->has_existing_outputs = true;
    if (options->resume)
        report_collision(self, "%s, the output of %s, already exists, and %s", path, job->path,
                         descriptions[provenance]);
    else
        report_collision(self, "%s already exists", path);
    return WEFT_OK;
}

static weft_status check_existing_output(collision_checker *self, weft_job *job, const char *path,
                                         const struct stat *info, bool *is_current,
                                         weft_error *error) {
    const weft_job *input = find_input(self, path, info);
    if (input)
        report_collision(self, "%s, the output of %s, is the input %s", path, job->path,
                         input->path);
    else if (!S_ISREG(info->st_mode) && !S_ISLNK(info->st_mode))
        report_collision(self, "%s, the output of %s, is %s", path, job->path,
                         S_ISDIR(info->st_mode) ? "a directory" : "not a regular file");
    else if (job->is_in_shard)
        WEFT_TRY(check_replacement(self, job, path, info, is_current, error));
    return check_aliases(self, job, path, error);
}

static weft_status check_output(collision_checker *self, weft_job *job, int index, const char *path,
                                weft_error *error) {
    bool in_place = self->batch->options.in_place;
    struct stat info;
    char target[PATH_MAX];
    // In place, other shards may replace their files concurrently.
    bool exists =
        (job->is_in_shard || !in_place) && (stat(path, &info) == 0 || lstat(path, &info) == 0);
    bool is_own_input = exists && is_input_of(job, path, &info);
    bool follows_links = in_place && (is_own_input || !job->is_in_shard) && realpath(path, target);
    size_t earlier_collision_count = self->collision_count;
    WEFT_TRY(register_output(self, job, follows_links ? target : path, error));
    bool is_current = false;
    weft_error failure;
    if (!exists || job->reason || self->collision_count > earlier_collision_count) {
        job->is_up_to_date = false;
        return WEFT_OK;
    }
    if (is_own_input && !in_place)
        report_collision(self, "%s is its own input; only 'in_place' may replace it", path);
    else if (is_own_input) {
        job->replacing_output = (int16_t)index;
        if (weft_check_replaceable(path, &info, &failure) != WEFT_OK)
            WEFT_TRY(weft_job_set_failure(self->batch, job, failure.message, error));
    } else {
        job->existing_outputs |= (uint64_t)1 << index;
        WEFT_TRY(check_existing_output(self, job, path, &info, &is_current, error));
    }
    job->is_up_to_date &= is_current;
    return WEFT_OK;
}

static weft_status check_job(collision_checker *self, weft_job *job, weft_error *error) {
    weft_arena arena = {};
    const char *paths[WEFT_MAX_OUTPUTS];
    weft_error failure;
    weft_status status = WEFT_OK;
    if (weft_job_get_output_paths(self->batch, job, &arena, paths, &failure) != WEFT_OK)
        status = weft_job_set_failure(self->batch, job, failure.message, error);
    job->is_up_to_date = !job->reason;
    for (int i = 0; status == WEFT_OK && !job->reason && i < self->batch->graph->output_count; i++)
        status = check_output(self, job, i, paths[i], error);
    if (job->is_up_to_date)
        weft_job_set_result(job, WEFT_BATCH_SKIPPED, "up to date");
    weft_arena_free(&arena);
    return status;
}

static weft_status register_input(collision_checker *self, const weft_job *job, weft_error *error) {
    WEFT_TRY(insert_job(self, &self->inputs, job->inode_hash, job, error));
    return insert_job(self, &self->inputs,
                      hash_name_and_status(0, job->path, job->size, job->mtime_ns), job, error);
}

static weft_status check_all_jobs(collision_checker *self, weft_error *error) {
    weft_job *jobs = self->batch->jobs;
    for (size_t i = 0; i < self->batch->job_count; i++)
        if (jobs[i].inode_hash)
            WEFT_TRY(register_input(self, &jobs[i], error));
    for (size_t i = 0; i < self->batch->job_count; i++)
        if (!jobs[i].reason)
            WEFT_TRY(check_job(self, &jobs[i], error));

    if (self->collision_count > MAX_LISTED_COLLISIONS)
        weft_string_buffer_printf(&self->messages, "\nand %zu more",
                                  self->collision_count - MAX_LISTED_COLLISIONS);
    if (self->has_existing_outputs)
        weft_string_buffer_append_string(
            &self->messages,
            self->batch->options.resume
                ? "\nMove those files, or add 'overwrite' to replace them."
                : "\nAdd 'resume' to keep the outputs that are up to date, or 'overwrite' to "
                  "replace them all.");
    if (self->messages.failed || self->batch->output_directories.failed)
        return weft_fail_memory(error);
    if (self->collision_count)
        return weft_fail(error, WEFT_ERROR_USAGE, "nothing was written, because:%s",
                         self->messages.data);
    return WEFT_OK;
}

weft_status weft_batch_check_outputs(weft_batch *batch, weft_error *error) {
    if (batch->destination == WEFT_TO_STDOUT)
        return WEFT_OK;
    collision_checker self = {.batch = batch};
    weft_status status = check_all_jobs(&self, error);
    weft_hash_map_free(&self.inputs);
    weft_hash_map_free(&self.outputs);
    weft_hash_map_free(&self.existing_outputs);
    weft_hash_map_free(&self.new_directories);
    weft_hash_map_free(&self.directory_keys);
    weft_string_buffer_free(&self.messages);
    return status;
}
