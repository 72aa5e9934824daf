#include "batch/provenance.h"

#include "batch/file_hash.h"
#include "batch/legacy_provenance.h"
#include "metadata/exif.h"

#include <sys/xattr.h>

#define ATTRIBUTE WEFT_ATTRIBUTE_PREFIX "origin"

// At this size, ext4 stores the attribute in the inode instead of allocating a block.
typedef struct provenance_record {
    uint64_t settings_hash;
    weft_input_identity input;
    uint64_t output_status_hash, output_content_hash;
} provenance_record;
static_assert(sizeof(provenance_record) == WEFT_RECORD_PAYLOAD_SIZE);

uint64_t weft_hash_batch_settings(const weft_batch *batch) {
    uint64_t hash = weft_hash_integers(batch->graph->content_hash, batch->options.exact);
    for (int i = 0; i < batch->graph->output_count; i++)
        hash = weft_hash_output_settings(hash, batch->graph->outputs[i].from, &batch->encode[i]);
    return hash;
}

static uint64_t hash_input_status(const weft_job *job) {
    return weft_hash_integers(job->location_hash, job->size, job->mtime_ns);
}

static uint64_t hash_output_status(const struct stat *info) {
    return weft_hash_integers(0, info->st_size, weft_stat_get_mtime_ns(info));
}

// Two memory cards can have the same mount point and file names, but not the same capture dates.
static uint64_t hash_source(const weft_job *job, const weft_image_info *image) {
    if (!image || !image->metadata || !image->metadata->exif.size)
        return weft_hash_string(job->location_hash, "");
    weft_arena arena = {};
    weft_exif_block exif = weft_exif_block_parse(&arena, image->metadata->exif, nullptr);
    weft_date date = weft_exif_get_attribution(&exif).capture_date;
    uint64_t hash = weft_hash_string(job->location_hash, date.local_time);
    weft_arena_free(&arena);
    return hash;
}

bool weft_identify_input(const weft_job *job, weft_input input, const weft_image_info *image,
                         weft_input_identity *identity) {
    *identity = (weft_input_identity){.status_hash = hash_input_status(job),
                                      .mtime_ns = job->mtime_ns,
                                      .source_hash = hash_source(job, image)};
    return weft_hash_content(input, WEFT_HASH_SAMPLE, &identity->content_hash);
}

void weft_provenance_write(const weft_batch *batch, const weft_input_identity *input, int fd,
                           const char *path) {
    provenance_record record = {.settings_hash = batch->settings_hash, .input = *input};
    struct stat info;
    if (fstat(fd, &info) != 0 || !weft_hash_content((weft_input){.fd = fd, .size = info.st_size},
                                                    WEFT_HASH_ALL, &record.output_content_hash))
        return;
    record.output_status_hash = hash_output_status(&info);
    if (!weft_set_attribute(fd, ATTRIBUTE, &record, sizeof record))
        weft_journal_append(path, WEFT_RECORD_PROVENANCE, &record, sizeof record, false);
}

static bool read_input_identity(const weft_batch *batch, const weft_job *job,
                                weft_input_identity *identity) {
    weft_input input;
    if (weft_job_open_input(job, &input, nullptr) != WEFT_OK)
        return false;
    weft_decoder *decoder;
    bool has_header = weft_decoder_open(input, &batch->decode, &decoder, nullptr) == WEFT_OK;
    bool is_identified = weft_identify_input(
        job, input, has_header ? weft_decoder_get_info(decoder) : nullptr, identity);
    if (has_header)
        weft_decoder_close(decoder);
    weft_job_close_input(&input);
    return is_identified;
}

// A sampled hash needs the mtime as further evidence. A copy may have truncated it to seconds.
static bool has_same_content(const weft_job *job, const weft_input_identity *recorded,
                             const weft_input_identity *current) {
    return current->content_hash == recorded->content_hash &&
           (job->size <= WEFT_HASH_SAMPLE_SIZE || current->mtime_ns == recorded->mtime_ns ||
            current->mtime_ns == recorded->mtime_ns - recorded->mtime_ns % 1'000'000'000);
}

static weft_provenance compare_input(const weft_batch *batch, const weft_job *job,
                                     const provenance_record *record) {
    weft_input_identity current;
    if (job->piped || record->input.status_hash != hash_input_status(job)) {
        if (!read_input_identity(batch, job, &current))
            return WEFT_PROVENANCE_OTHER_INPUT;
        if (!has_same_content(job, &record->input, &current))
            return !job->piped && current.source_hash == record->input.source_hash
                       ? WEFT_PROVENANCE_STALE
                       : WEFT_PROVENANCE_OTHER_INPUT;
    }
    return record->settings_hash == batch->settings_hash ? WEFT_PROVENANCE_CURRENT
                                                         : WEFT_PROVENANCE_STALE;
}

typedef struct existing_output {
    const char *path;
    uint64_t status_hash, content_hash;
    bool has_content_hash;
} existing_output;

static bool describes_output(const provenance_record *record, existing_output *output) {
    if (record->output_status_hash == output->status_hash)
        return true;
    if (!output->has_content_hash)
        output->has_content_hash =
            weft_hash_file(output->path, WEFT_HASH_ALL, &output->content_hash);
    return output->has_content_hash && record->output_content_hash == output->content_hash;
}

// The latest record may be that of a file whose rename never happened, so older ones count too.
static weft_provenance search_journal(const weft_batch *batch, const weft_job *job,
                                      existing_output *output) {
    const weft_journal_entry *latest =
        weft_journal_index_find(&batch->journals, output->path, WEFT_RECORD_PROVENANCE);
    for (const weft_journal_entry *entry = latest; entry;
         entry = weft_journal_index_get_previous(&batch->journals, entry)) {
        provenance_record record;
        memcpy(&record, entry->record.payload, sizeof record);
        if (describes_output(&record, output))
            return compare_input(batch, job, &record);
    }
    return latest ? WEFT_PROVENANCE_MODIFIED : WEFT_PROVENANCE_UNKNOWN;
}

weft_status weft_provenance_check(weft_batch *batch, const weft_job *job, const char *path,
                                  const struct stat *info, weft_provenance *provenance,
                                  weft_error *error) {
    existing_output output = {.path = path, .status_hash = hash_output_status(info)};
    provenance_record record;
    ssize_t size = getxattr(path, ATTRIBUTE, &record, sizeof record);
    if (info->st_size == 0) // a power failure can leave a new file empty, and without its record
        *provenance = WEFT_PROVENANCE_STALE;
    else if (size == sizeof record.settings_hash)
        *provenance = weft_legacy_provenance_check(batch, job, record.settings_hash, info);
    else if (size == sizeof record)
        *provenance = describes_output(&record, &output) ? compare_input(batch, job, &record)
                                                         : WEFT_PROVENANCE_MODIFIED;
    else {
        WEFT_TRY(weft_journal_index_load(&batch->journals, path, error));
        *provenance = search_journal(batch, job, &output);
    }
    return WEFT_OK;
}
