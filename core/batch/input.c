#include "batch/input.h"

#include "batch/file_hash.h"
#include "codecs/decoder.h"
#include "codecs/file_type.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// The shard follows from the name alone, so it is the same wherever the directory is mounted and
// whatever files come or go between attempts.
static bool is_in_shard(const weft_batch *batch, const char *name) {
    return (int)(weft_hash_string(0, name) % (uint64_t)batch->options.shard_count) ==
           batch->options.shard;
}

// nullptr if memory ran out.
static weft_job *add_job(weft_batch *batch, const char *path, int relative_offset) {
    if (batch->job_count == batch->job_capacity) {
        size_t capacity = 2 * batch->job_capacity + 16;
        weft_job *jobs = realloc(batch->jobs, capacity * sizeof *jobs);
        if (!jobs)
            return nullptr;
        batch->jobs = jobs;
        batch->job_capacity = capacity;
    }
    path = weft_arena_copy(&batch->arena, path, strlen(path) + 1, 1);
    if (!path)
        return nullptr;
    weft_job *job = &batch->jobs[batch->job_count++];
    *job = (weft_job){.path = path,
                      .relative_offset = relative_offset,
                      .replacing_output = -1,
                      .is_in_shard = is_in_shard(batch, path + relative_offset)};
    return job;
}

static weft_status set_result_copy(weft_batch *batch, weft_job *job, weft_batch_outcome outcome,
                                   const char *reason, weft_error *error) {
    weft_job_set_result(job, outcome, weft_arena_printf(&batch->arena, "%s", reason));
    return job->reason ? WEFT_OK : weft_fail_memory(error);
}

weft_status weft_job_set_failure(weft_batch *batch, weft_job *job, const char *reason,
                                 weft_error *error) {
    return set_result_copy(batch, job, WEFT_BATCH_FAILED, reason, error);
}

weft_status weft_batch_add_result(weft_batch *batch, const char *path, int relative_offset,
                                  weft_batch_outcome outcome, const char *reason,
                                  weft_error *error) {
    weft_job *job = add_job(batch, path, relative_offset);
    return job ? set_result_copy(batch, job, outcome, reason, error) : weft_fail_memory(error);
}

weft_status weft_job_open_input(const weft_job *job, weft_input *input, weft_error *error) {
    *input = (weft_input){.size = job->size, .fd = -1};
    if (job->piped) {
        input->data = job->piped->data;
        return WEFT_OK;
    }
    input->fd = open(job->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return input->fd < 0 ? weft_fail(error, WEFT_ERROR_IO, "%s", strerror(errno)) : WEFT_OK;
}

void weft_job_close_input(weft_input *input) {
    if (input->fd >= 0)
        close(input->fd);
    input->fd = -1;
}

// Sets the job's result unless the open file is an image that can be decoded.
static weft_status classify_content(weft_batch *batch, weft_job *job, int fd, bool is_named,
                                    weft_error *error) {
    char signature[WEFT_SIGNATURE_SIZE];
    ssize_t length = read(fd, signature, sizeof signature);
    if (length < 0)
        return weft_job_set_failure(batch, job, strerror(errno), error);
    weft_file_type type = weft_detect_file_type(signature, length);
    if (!type.name && !is_named) {
        weft_job_set_result(job, WEFT_BATCH_SKIPPED, "not an image");
        return WEFT_OK;
    }
    weft_decoder *decoder;
    weft_error failure;
    weft_input input = {.fd = fd, .size = job->size};
    if (weft_decoder_open(input, &batch->decode, &decoder, &failure) != WEFT_OK)
        return weft_job_set_failure(batch, job, failure.message, error);
    weft_decoder_close(decoder);
    return WEFT_OK;
}

// A file that cannot be decoded must not collide with an output, as a.xmp or a.heic would with
// a.jpg. Files with an image extension are assumed to be images, which avoids opening each twice.
static weft_status classify_file(weft_batch *batch, weft_job *job, bool is_named,
                                 weft_error *error) {
    bool apple_double = strncmp(weft_path_get_basename(job->path), "._", 2) == 0;
    if (weft_file_format_find(weft_path_get_extension(job->path)) && !apple_double)
        return WEFT_OK;
    int fd = open(job->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return weft_job_set_failure(batch, job, strerror(errno), error);
    weft_status status = classify_content(batch, job, fd, is_named, error);
    close(fd);
    return status;
}

// The creation time distinguishes directories that have had the same path, such as those of two
// memory cards.
static uint64_t hash_directory_location(const char *path) {
    char directory[PATH_MAX], resolved[PATH_MAX];
    struct statx info;
    if (!weft_path_make_sibling(directory, path, ".") || !realpath(directory, resolved))
        return weft_hash_string(0, path);
    uint64_t hash = weft_hash_string(0, resolved);
    if (statx(AT_FDCWD, resolved, 0, STATX_BTIME, &info) == 0 && (info.stx_mask & STATX_BTIME))
        hash = weft_hash_integers(hash, info.stx_btime.tv_sec, info.stx_btime.tv_nsec);
    return hash;
}

static weft_status set_location(weft_batch *batch, weft_job *job, weft_error *error) {
    const char *basename = weft_path_get_basename(job->path);
    uint64_t key = weft_hash_bytes(0, job->path, basename - job->path);
    uint64_t directory_hash = weft_hash_map_get(&batch->input_directories, key);
    if (!directory_hash) {
        directory_hash = hash_directory_location(job->path);
        WEFT_TRY(weft_hash_map_set(&batch->input_directories, key, directory_hash, error));
    }
    job->location_hash = weft_hash_string(directory_hash, basename);
    return WEFT_OK;
}

weft_status weft_batch_add_file(weft_batch *batch, const char *path, int relative_offset,
                                bool is_named, const struct stat *info, weft_error *error) {
    weft_job *job = add_job(batch, path, relative_offset);
    if (!job)
        return weft_fail_memory(error);
    job->inode_hash = weft_hash_inode(info);
    job->size = info->st_size;
    job->mtime_ns = weft_stat_get_mtime_ns(info);
    WEFT_TRY(set_location(batch, job, error));
    return classify_file(batch, job, is_named, error);
}

static weft_status read_to_end(int fd, size_t limit, weft_string_buffer *bytes, weft_error *error) {
    char block[1 << 16];
    for (ssize_t length; (length = read(fd, block, sizeof block)) != 0;) {
        if (length < 0 && errno != EINTR)
            return weft_fail(error, WEFT_ERROR_IO, "%s", strerror(errno));
        weft_string_buffer_append(bytes, block, length < 0 ? 0 : length);
        if (bytes->failed)
            return weft_fail_memory(error);
        if (bytes->length > limit)
            return weft_fail(error, WEFT_ERROR_LIMIT,
                             "a piped image is buffered in memory, and this one exceeds "
                             "'max_memory' (%zu bytes); raise the limit, or pass a file",
                             limit);
    }
    return bytes->length ? WEFT_OK : weft_fail(error, WEFT_ERROR_IMAGE, "the input is empty");
}

weft_status weft_batch_add_pipe(weft_batch *batch, const char *path, weft_error *error) {
    if (batch->destination == WEFT_BESIDE_INPUTS)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "%s is not a regular file, so 'in_place' cannot replace it", path);
    weft_piped_input *piped = WEFT_NEW(&batch->arena, weft_piped_input, 1);
    weft_job *job =
        piped ? add_job(batch, path, (int)(weft_path_get_basename(path) - path)) : nullptr;
    if (!job)
        return weft_fail_memory(error);
    piped->next = batch->piped_inputs;
    batch->piped_inputs = piped;
    weft_string_buffer *bytes = &piped->bytes;
    job->piped = bytes;

    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return weft_job_set_failure(batch, job, strerror(errno), error);
    weft_error failure;
    weft_status status = read_to_end(fd, batch->options.max_memory, bytes, &failure);
    if (!is_stdin)
        close(fd);
    job->size = (int64_t)bytes->length;
    if (status != WEFT_OK)
        return weft_job_set_failure(batch, job, failure.message, error);
    return WEFT_OK;
}
