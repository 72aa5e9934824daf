#include "jpeg/scan_decoder.h"

#include "base/error.h"

#include <sys/param.h>

enum {
    CPU_WINDOW_SIZE = 1 << 20,
    GPU_WINDOW_SIZE = 8 << 20,
    MAX_GPU_BLOCKS = 1 << 19, // in one launch: 64 MiB of coefficients
    MAX_CORES = 16,           // beyond this, the serial join dominates
    // A subsequence on a GPU should be long enough to resynchronize in most cases.
    MIN_SUBSEQUENCE_LENGTH = 1024,
    MCUS_PER_SUBSEQUENCE = 3,
};

typedef struct scan_header {
    jpeg_entropy_tables tables;
    jpeg_scan_state state;
} scan_header;

static scan_header *get_header(const weft_scan_decoder *decoder) {
    return (scan_header *)decoder->header_staging.data;
}

static weft_status fail_irregular(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_IMAGE, "the JPEG scan is not well-formed");
}

// Markers make a scan longer than it is in the file, so a short one may still need two windows.
static size_t get_window_capacity(const weft_device *device, uint64_t scan_size) {
    return MIN(scan_size + scan_size / 16 + 2 * JPEG_SCAN_PADDING,
               device->gpu_schedule ? GPU_WINDOW_SIZE : CPU_WINDOW_SIZE);
}

static int get_max_launch_mcus(const jpeg_mcu_layout *layout) {
    return MAX_GPU_BLOCKS / layout->mcu_block_count;
}

static size_t get_coefficient_size(const jpeg_mcu_layout *layout, int mcu_count) {
    return sizeof(short[64]) * layout->mcu_block_count * mcu_count;
}

static int get_stream_count(int core_count) {
    return JPEG_INTERLEAVED_STREAMS * weft_clamp(core_count, 1, MAX_CORES);
}

size_t weft_scan_decoder_estimate_memory(const weft_device *device, const weft_jpeg_coding *coding,
                                         uint64_t file_size, int core_count) {
    const jpeg_mcu_layout layout = weft_jpeg_make_mcu_layout(coding);
    size_t window_size = get_window_capacity(device, file_size);
    size_t size = 2 * (sizeof(scan_header) + window_size + JPEG_SCAN_PADDING);
    if (!device->gpu_schedule)
        return size + get_stream_count(core_count) * sizeof(jpeg_stream);
    return size + window_size / 4 +
           get_coefficient_size(&layout, MIN(layout.mcu_count, get_max_launch_mcus(&layout)));
}

static weft_status write_buffer(weft_scan_decoder *decoder, weft_device_buffer *buffer,
                                const void *data, size_t size, weft_error *error) {
    WEFT_TRY(weft_device_buffer_reserve(decoder->programs->device, buffer, size, error));
    return weft_queue_write(decoder->programs->queue, buffer->memory, 0, data, size, error);
}

// Most files of a directory have the same tables.
static weft_status upload_tables(weft_scan_decoder *decoder, const weft_jpeg_coding *coding,
                                 weft_error *error) {
    weft_jpeg_coding *current = &decoder->table_coding;
    if (current->component_count != coding->component_count ||
        memcmp(current->luma_sampling, coding->luma_sampling, sizeof current->luma_sampling) != 0)
        decoder->initialized_stream_count = 0;
    else if (memcmp(current->huffman_tables, coding->huffman_tables,
                    sizeof current->huffman_tables) == 0)
        return WEFT_OK;
    current->component_count = 0;
    jpeg_entropy_tables *tables = &get_header(decoder)->tables;
    if (!weft_jpeg_build_entropy_tables(coding, tables))
        return fail_irregular(error);
    WEFT_TRY(write_buffer(decoder, &decoder->tables, tables, sizeof *tables, error));
    *current = *coding;
    return WEFT_OK;
}

static weft_status start_image(weft_scan_decoder *decoder, const weft_jpeg_coding *coding,
                               weft_error *error) {
    WEFT_TRY(weft_staging_reserve(decoder->programs->device, decoder->programs->queue,
                                  &decoder->header_staging, sizeof(scan_header), error));
    decoder->layout = weft_jpeg_make_mcu_layout(coding);
    decoder->next_mcu = 0;
    get_header(decoder)->state = (jpeg_scan_state){};
    return WEFT_OK;
}

weft_status weft_scan_decoder_start(weft_scan_decoder *decoder, const weft_jpeg_coding *coding,
                                    weft_reader *file, weft_error *error) {
    weft_device *device = decoder->programs->device;
    weft_queue *queue = decoder->programs->queue;
    WEFT_TRY(start_image(decoder, coding, error));
    const uint64_t scan_size = file->size - coding->scan_offset; // at most
    decoder->expected_restart_count =
        coding->restart_interval ? (decoder->layout.mcu_count - 1) / coding->restart_interval : 0;
    const size_t capacity = get_window_capacity(device, scan_size);
    // Pinned memory is slow to allocate, so it grows in large steps.
    size_t reserved_size = 64 << 10;
    while (reserved_size < capacity)
        reserved_size *= 2;
    reserved_size += JPEG_SCAN_PADDING;
    WEFT_TRY(weft_staging_reserve(device, queue, &decoder->scan_staging, reserved_size, error));
    WEFT_TRY(weft_device_buffer_reserve(device, &decoder->scan, reserved_size, error));
    decoder->window = (weft_scan_window){.file = file,
                                         .offset = coding->scan_offset,
                                         .data = decoder->scan_staging.data,
                                         .capacity = capacity};
    // The CPU kernel adapts the length to what it finds.
    uint64_t mcu_length = 8 * scan_size / decoder->layout.mcu_count;
    uint64_t length = device->gpu_schedule
                          ? MCUS_PER_SUBSEQUENCE * mcu_length
                          : mcu_length * JPEG_STREAM_BLOCKS / 16 / decoder->layout.mcu_block_count;
    get_header(decoder)->state.subsequence_length =
        MIN(MAX(length, MIN_SUBSEQUENCE_LENGTH), 64 * MIN_SUBSEQUENCE_LENGTH);
    return upload_tables(decoder, coding, error);
}

static weft_status advance_window(weft_scan_decoder *decoder, weft_error *error) {
    weft_scan_window *window = &decoder->window;
    jpeg_scan_state *state = &get_header(decoder)->state;
    if (window->is_at_end)
        return fail_irregular(error);
    weft_scan_window_refill(window, state->position / 8);
    if (window->is_irregular)
        return fail_irregular(error);
    decoder->is_window_new = true;
    decoder->window_start = state->position %= 8;
    state->end_position = weft_scan_window_get_end_position(window);
    WEFT_TRY(write_buffer(decoder, &decoder->scan, window->data, window->size + JPEG_SCAN_PADDING,
                          error));
    return write_buffer(decoder, &decoder->state, state, sizeof *state, error);
}

// A buffer that grows loses its contents, so the streams change only between chunks.
static weft_status reserve_streams(weft_scan_decoder *decoder, weft_error *error) {
    decoder->stream_count = get_stream_count(decoder->core_count);
    return weft_device_buffer_reserve(decoder->programs->device, &decoder->scratch,
                                      decoder->stream_count * sizeof(jpeg_stream), error);
}

static weft_status enqueue_cpu_decode(weft_scan_decoder *decoder, int end,
                                      const weft_jpeg_planes *planes, weft_error *error) {
    const bool has_pending_mcus = get_header(decoder)->state.decoded_mcu_count > decoder->next_mcu;
    if (!has_pending_mcus)
        WEFT_TRY(reserve_streams(decoder, error));
    const int item_count = decoder->stream_count / JPEG_INTERLEAVED_STREAMS;
    const int is_new = decoder->stream_count > decoder->initialized_stream_count;
    int steps = item_count == 1    ? JPEG_ALL_STEPS
                : has_pending_mcus ? JPEG_STEP_TRANSFORM
                                   : JPEG_STEP_DECODE;
    const weft_argument arguments[] = {WEFT_ARGUMENT(planes->frame),
                                       WEFT_ARGUMENT(decoder->tables.memory),
                                       WEFT_ARGUMENT(decoder->scan.memory),
                                       WEFT_ARGUMENT(decoder->state.memory),
                                       WEFT_ARGUMENT(decoder->scratch.memory),
                                       WEFT_ARGUMENT(decoder->stream_count),
                                       WEFT_ARGUMENT(steps),
                                       WEFT_ARGUMENT(is_new),
                                       WEFT_ARGUMENT(decoder->next_mcu),
                                       WEFT_ARGUMENT(end),
                                       WEFT_ARGUMENT(planes->memory),
                                       WEFT_ARGUMENT(planes->offsets)};
    for (; steps <= JPEG_ALL_STEPS; steps *= 2)
        WEFT_TRY(weft_jpeg_launch(decoder->programs, WEFT_JPEG_DECODE,
                                  steps == JPEG_STEP_JOIN ? 1 : item_count, arguments,
                                  WEFT_ARRAY_LENGTH(arguments), error));
    decoder->initialized_stream_count =
        MAX(decoder->initialized_stream_count, decoder->stream_count);
    return WEFT_OK;
}

static weft_status enqueue_transform(weft_scan_decoder *decoder, int begin, int end,
                                     const weft_jpeg_planes *planes, weft_error *error) {
    const weft_device *device = decoder->programs->device;
    const int mcus_per_item =
        device->gpu_schedule ? 1 : weft_divide_up(end - begin, weft_max(decoder->core_count, 1));
    const weft_argument arguments[] = {WEFT_ARGUMENT(planes->frame),
                                       WEFT_ARGUMENT(decoder->state.memory),
                                       WEFT_ARGUMENT(decoder->coefficients.memory),
                                       WEFT_ARGUMENT(begin),
                                       WEFT_ARGUMENT(end),
                                       WEFT_ARGUMENT(mcus_per_item),
                                       WEFT_ARGUMENT(planes->memory),
                                       WEFT_ARGUMENT(planes->offsets)};
    const int group_mcus = mcus_per_item * weft_jpeg_get_group_size(device, WEFT_JPEG_TRANSFORM);
    return weft_jpeg_launch(decoder->programs, WEFT_JPEG_TRANSFORM,
                            weft_divide_up(end - begin, group_mcus), arguments,
                            WEFT_ARRAY_LENGTH(arguments), error);
}

static weft_status enqueue_gpu_decode(weft_scan_decoder *decoder, int end,
                                      const weft_jpeg_planes *planes, weft_error *error) {
    weft_device *device = decoder->programs->device;
    const jpeg_scan_state *state = &get_header(decoder)->state;
    const int begin = decoder->next_mcu;
    const int group_count =
        weft_divide_up((int)(state->end_position - decoder->window_start),
                       (int)state->subsequence_length * JPEG_GROUP_SUBSEQUENCES);
    WEFT_TRY(weft_device_buffer_reserve(device, &decoder->scratch,
                                        sizeof(jpeg_mcu_run[JPEG_GROUP_SUBSEQUENCES + 1]) *
                                            weft_round_up(group_count, 256),
                                        error));
    WEFT_TRY(weft_device_buffer_reserve(device, &decoder->coefficients,
                                        get_coefficient_size(&decoder->layout, MAX(end - begin, 1)),
                                        error));
    int phase = decoder->is_window_new ? JPEG_PHASE_SYNCHRONIZE : JPEG_PHASE_WRITE;
    const weft_argument arguments[] = {WEFT_ARGUMENT(planes->frame),
                                       WEFT_ARGUMENT(decoder->tables.memory),
                                       WEFT_ARGUMENT(decoder->scan.memory),
                                       WEFT_ARGUMENT(decoder->state.memory),
                                       WEFT_ARGUMENT(decoder->window_start),
                                       WEFT_ARGUMENT(decoder->scratch.memory),
                                       WEFT_ARGUMENT(group_count),
                                       WEFT_ARGUMENT(phase),
                                       WEFT_ARGUMENT(decoder->coefficients.memory),
                                       WEFT_ARGUMENT(begin),
                                       WEFT_ARGUMENT(end)};
    for (; phase <= JPEG_PHASE_WRITE; phase++)
        WEFT_TRY(weft_jpeg_launch(decoder->programs, WEFT_JPEG_DECODE,
                                  phase == JPEG_PHASE_CHAIN ? 1 : group_count, arguments,
                                  WEFT_ARRAY_LENGTH(arguments), error));
    return begin < end ? enqueue_transform(decoder, begin, end, planes, error) : WEFT_OK;
}

static weft_status read_state(weft_scan_decoder *decoder, weft_error *error) {
    WEFT_TRY(weft_queue_read(decoder->programs->queue, decoder->state.memory, 0,
                             &get_header(decoder)->state, sizeof(jpeg_scan_state), error));
    return weft_queue_finish(decoder->programs->queue, error);
}

// After a failure, commands may still read the host's memory, or have left the streams
// half-written.
static weft_status abandon_image(weft_scan_decoder *decoder, weft_status status) {
    (void)weft_queue_finish(decoder->programs->queue, nullptr);
    decoder->table_coding.component_count = 0;
    return status;
}

// One round trip to the device, which decodes at least one MCU.
static weft_status decode_some_mcus(weft_scan_decoder *decoder, int end,
                                    const weft_jpeg_planes *planes, weft_error *error) {
    const bool is_gpu = decoder->programs->device->gpu_schedule;
    jpeg_scan_state *state = &get_header(decoder)->state;
    if (state->decoded_mcu_count <= decoder->next_mcu && state->position >= state->end_position)
        WEFT_TRY(advance_window(decoder, error));
    if (is_gpu)
        end = MIN(end, decoder->next_mcu + get_max_launch_mcus(&decoder->layout));
    WEFT_TRY((is_gpu ? enqueue_gpu_decode : enqueue_cpu_decode)(decoder, end, planes, error));
    decoder->is_window_new = false;
    WEFT_TRY(read_state(decoder, error));
    decoder->next_mcu = MIN(end, state->decoded_mcu_count);
    return state->is_irregular ? fail_irregular(error) : WEFT_OK;
}

weft_status weft_scan_decoder_decode(weft_scan_decoder *decoder, int end,
                                     const weft_jpeg_planes *planes, weft_error *error) {
    const jpeg_scan_state *state = &get_header(decoder)->state;
    const bool is_last = end == decoder->layout.mcu_count;
    weft_status status = WEFT_OK;
    while (status == WEFT_OK &&
           (decoder->next_mcu < end || (is_last && state->decoded_mcu_count <= end)))
        status = decode_some_mcus(decoder, end, planes, error);
    // The marker after the last MCU must be the end of the scan, and not a restart marker.
    if (status == WEFT_OK && is_last &&
        !(decoder->window.is_at_end &&
          decoder->window.restart_count == decoder->expected_restart_count))
        status = fail_irregular(error);
    return status == WEFT_OK ? WEFT_OK : abandon_image(decoder, status);
}

weft_status weft_scan_decoder_start_coefficients(weft_scan_decoder *decoder,
                                                 const weft_jpeg_coding *coding,
                                                 weft_error *error) {
    WEFT_TRY(start_image(decoder, coding, error));
    jpeg_scan_state *state = &get_header(decoder)->state;
    state->decoded_mcu_count = decoder->layout.mcu_count;
    return write_buffer(decoder, &decoder->state, state, sizeof *state, error);
}

weft_status weft_scan_decoder_transform(weft_scan_decoder *decoder, const short *coefficients,
                                        int end, const weft_jpeg_planes *planes,
                                        weft_error *error) {
    const int begin = decoder->next_mcu;
    decoder->next_mcu = end;
    weft_status status = write_buffer(decoder, &decoder->coefficients, coefficients,
                                      get_coefficient_size(&decoder->layout, end - begin), error);
    if (status == WEFT_OK)
        status = enqueue_transform(decoder, begin, end, planes, error);
    if (status == WEFT_OK)
        status = read_state(decoder, error);
    return status == WEFT_OK ? WEFT_OK : abandon_image(decoder, status);
}

double weft_scan_decoder_get_error(const weft_scan_decoder *decoder) {
    const jpeg_scan_state *state = &get_header(decoder)->state;
    uint64_t sum = 0;
    for (int i = 0; i < JPEG_ERROR_SUM_COUNT; i++)
        sum += (uint64_t)state->error_sums[i][1] << 32 | state->error_sums[i][0];
    return (double)sum / JPEG_ERROR_SCALE / decoder->layout.mcu_count;
}

void weft_scan_decoder_trim(weft_scan_decoder *decoder) {
    weft_staging_free(decoder->programs->queue, &decoder->header_staging);
    weft_staging_free(decoder->programs->queue, &decoder->scan_staging);
    weft_device_buffer *buffers[] = {&decoder->tables, &decoder->scan, &decoder->state,
                                     &decoder->scratch, &decoder->coefficients};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(buffers); i++)
        weft_device_buffer_free(buffers[i]);
    *decoder = (weft_scan_decoder){.programs = decoder->programs};
}
