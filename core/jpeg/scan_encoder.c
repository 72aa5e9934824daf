#include "jpeg/scan_encoder.h"

#include "base/error.h"

#include <sys/param.h>

// The blocks of one launch, whose result must have room for the longest possible codes.
enum { MAX_BLOCKS_PER_CORE = 1 << 13, MAX_GPU_BLOCKS = 1 << 19, MAX_CORES = 16 };
enum { MIN_BLOCKS_PER_CORE = 1024 };

static int get_max_launch_mcus(const weft_device *device, const jpeg_mcu_layout *layout,
                               int core_count) {
    int block_count = device->gpu_schedule
                          ? MAX_GPU_BLOCKS
                          : MAX_BLOCKS_PER_CORE * weft_clamp(core_count, 1, MAX_CORES);
    return MIN(block_count / layout->mcu_block_count, layout->mcu_count);
}

static size_t get_header_size(int segment_count) {
    return sizeof(jpeg_encode_result) + segment_count * sizeof(jpeg_segment);
}

static size_t get_max_result_size(int block_count, int segment_count) {
    return get_header_size(segment_count) + (size_t)block_count * JPEG_MAX_BLOCK_BYTES +
           (size_t)segment_count * JPEG_SEGMENT_PADDING;
}

size_t weft_encode_workspace_estimate_memory(const weft_device *device,
                                             const weft_jpeg_coding *coding, int core_count) {
    const jpeg_mcu_layout layout = weft_jpeg_make_mcu_layout(coding);
    int block_count = get_max_launch_mcus(device, &layout, core_count) * layout.mcu_block_count;
    // Each of the host's two copies holds actual codes, which for noise take half as much.
    return 2 * get_max_result_size(block_count, block_count / JPEG_ENCODE_GROUP_SIZE + MAX_CORES);
}

void weft_scan_encoder_start(weft_scan_encoder *encoder, const weft_jpeg_coding *coding) {
    *encoder = (weft_scan_encoder){};
    weft_jpeg_build_encode_frame(coding, &encoder->frame);
    encoder->bytes_per_mcu = (size_t)16 * encoder->frame.layout.mcu_block_count;
}

static weft_status upload_frame(weft_encode_workspace *workspace, const jpeg_encode_frame *frame,
                                weft_error *error) {
    // NOLINTNEXTLINE(*-memory-comparison): unequal padding or zeros only cause an upload
    if (workspace->frame.memory && memcmp(&workspace->uploaded_frame, frame, sizeof *frame) == 0)
        return WEFT_OK;
    WEFT_TRY(weft_device_buffer_reserve(workspace->programs->device, &workspace->frame,
                                        sizeof *frame, error));
    memcpy(&workspace->uploaded_frame, frame, sizeof *frame);
    return weft_queue_write(workspace->programs->queue, workspace->frame.memory, 0,
                            &workspace->uploaded_frame, sizeof *frame, error);
}

static weft_status enqueue_encode(const weft_scan_encoder *encoder,
                                  weft_encode_workspace *workspace,
                                  const weft_jpeg_plane_binding *planes, weft_error *error) {
    const jpeg_encode_range *range = &encoder->range;
    const jpeg_mcu_layout *layout = &encoder->frame.layout;
    const int block_count = (range->end - range->begin) * layout->mcu_block_count;
    WEFT_TRY(upload_frame(workspace, &encoder->frame, error));
    WEFT_TRY(weft_device_buffer_reserve(workspace->programs->device, &workspace->result,
                                        get_max_result_size(block_count, range->segment_count),
                                        error));
    workspace->initial_result = (jpeg_encode_result){.size = get_header_size(range->segment_count)};
    WEFT_TRY(weft_queue_write(workspace->programs->queue, workspace->result.memory, 0,
                              &workspace->initial_result, sizeof workspace->initial_result, error));
    const int last = layout->component_count - 1;
    const weft_argument arguments[] = {
        WEFT_ARGUMENT(workspace->frame.memory), WEFT_ARGUMENT(planes[0].memory),
        WEFT_ARGUMENT(planes[last / 2].memory), WEFT_ARGUMENT(planes[last].memory),
        WEFT_ARGUMENT(encoder->range),          WEFT_ARGUMENT(workspace->result.memory)};
    return weft_jpeg_launch(workspace->programs, WEFT_JPEG_ENCODE, range->segment_count, arguments,
                            WEFT_ARRAY_LENGTH(arguments), error);
}

// Reads the bytes of the result from `begin` up to `end`, to the same offsets on the host.
static weft_status read_result_range(weft_encode_workspace *workspace, size_t begin, size_t end,
                                     weft_error *error) {
    return weft_queue_read(workspace->programs->queue, workspace->result.memory, begin,
                           workspace->result_staging.data + begin, end - begin, error);
}

// Pinned memory is slow to allocate, so it grows in large steps.
static weft_status reserve_staging(weft_encode_workspace *workspace, size_t size,
                                   weft_error *error) {
    size += WEFT_STUFFING_PADDING;
    return weft_staging_reserve(workspace->programs->device, workspace->programs->queue,
                                &workspace->result_staging,
                                size > workspace->result_staging.size ? 2 * size : size, error);
}

// The first read guesses the size, so that one round trip to the device is usually enough.
static weft_status read_result(const weft_scan_encoder *encoder, weft_encode_workspace *workspace,
                               weft_error *error) {
    const jpeg_encode_range *range = &encoder->range;
    const bool is_contiguous =
        workspace->programs->device->gpu_schedule || range->segment_count == 1;
    const size_t header_size = get_header_size(range->segment_count);
    const size_t guess =
        MIN(header_size + is_contiguous * encoder->bytes_per_mcu * (range->end - range->begin),
            workspace->result.size);
    WEFT_TRY(reserve_staging(workspace, is_contiguous ? guess : workspace->result.size, error));
    WEFT_TRY(read_result_range(workspace, 0, guess, error));
    WEFT_TRY(weft_queue_finish(workspace->programs->queue, error));

    const jpeg_encode_result *result = (const jpeg_encode_result *)workspace->result_staging.data;
    const jpeg_segment *segments = (const jpeg_segment *)(result + 1);
    size_t size = 0;
    for (int i = 0; i < range->segment_count; i++) {
        size_t end = segments[i].offset + segments[i].bit_count / 8 + 1;
        size = MAX(size, end);
        if (!is_contiguous)
            WEFT_TRY(read_result_range(workspace, segments[i].offset, end, error));
    }
    if (size <= guess)
        return WEFT_OK;
    if (is_contiguous) {
        WEFT_TRY(reserve_staging(workspace, size, error));
        WEFT_TRY(read_result_range(workspace, 0, size, error));
    }
    return weft_queue_finish(workspace->programs->queue, error);
}

static weft_status join_segments(weft_scan_encoder *encoder, weft_encode_workspace *workspace,
                                 weft_bytes *bytes, weft_error *error) {
    jpeg_encode_range *range = &encoder->range;
    const uint8_t *data = workspace->result_staging.data;
    const jpeg_encode_result *result = (const jpeg_encode_result *)data;
    const jpeg_segment *segments = (const jpeg_segment *)(result + 1);
    size_t size = 0;
    for (int i = 0; i < range->segment_count; i++)
        size += segments[i].bit_count / 8 + 4; // a GPU's segments are whole words
    encoder->bytes_per_mcu = size * 3 / 2 / (range->end - range->begin) + 1;
    memcpy(range->dc_predictions, result->dc_predictions, sizeof range->dc_predictions);

    const size_t capacity = 2 * size + WEFT_STUFFING_PADDING;
    if (workspace->stuffed.size < capacity) {
        weft_staging_free(nullptr, &workspace->stuffed);
        WEFT_TRY(weft_staging_allocate(&workspace->stuffed, capacity, error));
    }
    uint8_t *end = workspace->stuffed.data;
    for (int i = 0; i < range->segment_count; i++)
        end = weft_stuffer_append(&encoder->stuffer, data + segments[i].offset,
                                  segments[i].bit_count, end);
    if (range->end == encoder->frame.layout.mcu_count)
        end = weft_stuffer_finish(&encoder->stuffer, end);
    *bytes = (weft_bytes){workspace->stuffed.data, end - workspace->stuffed.data};
    return WEFT_OK;
}

weft_status weft_scan_encoder_encode(weft_scan_encoder *encoder, weft_encode_workspace *workspace,
                                     const weft_jpeg_plane_binding *planes, int end,
                                     weft_bytes *bytes, weft_error *error) {
    const weft_device *device = workspace->programs->device;
    const jpeg_mcu_layout *layout = &encoder->frame.layout;
    jpeg_encode_range *range = &encoder->range;
    range->begin = range->end;
    range->end =
        MIN(end, range->begin + get_max_launch_mcus(device, layout, workspace->core_count));
    const int block_count = (range->end - range->begin) * layout->mcu_block_count;
    range->segment_count = device->gpu_schedule
                               ? weft_divide_up(block_count, JPEG_ENCODE_GROUP_SIZE)
                               : weft_clamp(block_count / MIN_BLOCKS_PER_CORE, 1,
                                            weft_clamp(workspace->core_count, 1, MAX_CORES));
    for (int c = 0; c < layout->component_count; c++) {
        range->origins[c] = planes[c].origin;
        range->strides[c] = planes[c].stride;
    }
    weft_status status = enqueue_encode(encoder, workspace, planes, error);
    if (status == WEFT_OK)
        status = read_result(encoder, workspace, error);
    if (status == WEFT_OK)
        return join_segments(encoder, workspace, bytes, error);
    (void)weft_queue_finish(workspace->programs->queue, nullptr);
    weft_encode_workspace_trim(workspace);
    return status;
}

void weft_encode_workspace_trim(weft_encode_workspace *workspace) {
    weft_device_buffer_free(&workspace->frame);
    weft_device_buffer_free(&workspace->result);
    weft_staging_free(workspace->programs->queue, &workspace->result_staging);
    weft_staging_free(nullptr, &workspace->stuffed);
}
