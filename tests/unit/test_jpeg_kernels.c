// The JPEG kernels of both schedules against libjpeg, bit for bit. An argument is another
// seed; with "small", the images suit a simulator.
#include "base/samples.h"
#include "jpeg/reduction.h"
#include "support/file_fixtures.h"
#include "support/guard_pages.h"
#include "support/jpeg_oracle.h"

#include <math.h>
#include <stdlib.h>

typedef struct kernel_fixture {
    weft_context *context;
    weft_jpeg_programs programs;
    weft_scan_decoder decoder;
    weft_encode_workspace workspace;
} kernel_fixture;

static uint64_t first_seed;
static int case_count = 60, max_dimension = 400;

static int open_fixture(void **state, bool is_gpu_schedule) {
    kernel_fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->context = create_test_context(nullptr);
    weft_device *device = fixture->programs.device = fixture->context->devices[0];
    uses_guard_pages = device->info->type == WEFT_DEVICE_CPU && max_dimension >= 100;
    // The CPU schedule is not meant for a GPU.
    device->gpu_schedule = is_gpu_schedule || device->info->type == WEFT_DEVICE_GPU;
    fixture->decoder.programs = fixture->workspace.programs = &fixture->programs;
    return weft_queue_create(device, false, &fixture->programs.queue, nullptr);
}

static int set_up_cpu_schedule(void **state) {
    return open_fixture(state, false);
}

static int set_up_gpu_schedule(void **state) {
    return open_fixture(state, true);
}

static int tear_down_fixture(void **state) {
    kernel_fixture *fixture = *state;
    weft_scan_decoder_trim(&fixture->decoder);
    weft_encode_workspace_trim(&fixture->workspace);
    weft_jpeg_programs_free(&fixture->programs);
    weft_queue_destroy(fixture->programs.queue);
    weft_context_destroy(fixture->context);
    free(fixture);
    return 0;
}

typedef enum image_kind { FLAT, PERIODIC, TEXTURED, NOISE, FLAT_THEN_NOISE, KIND_COUNT } image_kind;

static int compute_sample(image_kind kind, int x, int y, int channel, int height, uint64_t *seed) {
    switch (kind) {
    case FLAT:
        return 90 + 50 * channel;
    case PERIODIC: // every MCU has the same codes
        return (x * 37 + y * 101 + channel * 59) % 16 * 17;
    case TEXTURED:
        return (int)(120 + 90 * sin(x * (0.05 + 0.02 * channel)) * cos(y * 0.07)) +
               (int)(next_random(seed) % 24);
    default:
        return kind == NOISE || 3 * y / height == 1 ? (int)(next_random(seed) % 256) : 255;
    }
}

static weft_pixels create_image(image_kind kind, int width, int height, int channel_count,
                                uint64_t *seed) {
    weft_pixels image = create_blank_image(width, height, channel_count, WEFT_UNORM8);
    for (int y = 0; y < height; y++)
        for (int i = 0; i < width * channel_count; i++)
            weft_pixels_get_row(&image, y)[i] =
                compute_sample(kind, i / channel_count, y, i % channel_count, height, seed);
    return image;
}

static int pick_integer(uint64_t *seed, int min, int max) {
    return min + (int)(next_random(seed) % (max - min + 1));
}

static weft_bytes create_random_jpeg(uint64_t *seed, image_kind kind, int max_size) {
    static const int restart_intervals[] = {0, 0, 0, 1, 2, 7, 50};
    max_size = pick_integer(seed, 0, 3) ? max_size : 20;
    int width = pick_integer(seed, 1, max_size), height = pick_integer(seed, 1, max_size);
    weft_pixels image = create_image(kind, width, height, pick_integer(seed, 0, 4) ? 3 : 1, seed);
    jpeg_settings settings = {.quality =
                                  pick_integer(seed, 0, 3) ? pick_integer(seed, 1, 99) : 100};
    settings.luma_sampling[0] = pick_integer(seed, 1, 2);
    settings.luma_sampling[1] = pick_integer(seed, 1, 2);
    settings.restart_interval = restart_intervals[pick_integer(seed, 0, 6)];
    settings.has_optimized_tables = pick_integer(seed, 0, 1);
    return compress_with_libjpeg(image, settings);
}

static void assert_decodes_like_libjpeg(kernel_fixture *fixture, weft_bytes file, int band_height) {
    jpeg_planes expected;
    assert_true(read_planes_with_libjpeg(file, &expected));
    jpeg_planes actual = {.coding = expected.coding};
    weft_error error;
    assert_ok(read_planes_with_kernels(&fixture->decoder, file, band_height, &actual, &error),
              error);
    assert_true(are_planes_equal(&actual, &expected));
}

static void test_random_files_decode_exactly(void **state) {
    kernel_fixture *fixture = *state;
    uint64_t seed = first_seed + 1;
    for (int i = 0; i < case_count; i++) {
        fixture->decoder.core_count = pick_integer(&seed, 1, 3);
        weft_bytes file = create_random_jpeg(&seed, i % KIND_COUNT, max_dimension);
        assert_decodes_like_libjpeg(fixture, file, pick_integer(&seed, 1, 40));
    }
}

// The first exceeds a window of either schedule, and the others overflow the CPU's streams.
static void test_large_files_decode_exactly(void **state) {
    kernel_fixture *fixture = *state;
    if (max_dimension < 100)
        skip();
    uint64_t seed = first_seed + 2;
    const image_kind kinds[] = {NOISE, FLAT, FLAT_THEN_NOISE};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(kinds); i++) {
        bool is_long = kinds[i] == NOISE && fixture->programs.device->gpu_schedule;
        weft_pixels image = create_image(kinds[i], 2100, is_long ? 1100 : 600, 3, &seed);
        int sampling = kinds[i] == NOISE ? 1 : 2;
        jpeg_settings settings = {.quality = 100, .luma_sampling = {sampling, sampling}};
        fixture->decoder.core_count = 1 + i % 2;
        assert_decodes_like_libjpeg(fixture, compress_with_libjpeg(image, settings), 29);
    }
}

static weft_bytes damage_scan(weft_bytes file, size_t scan_offset, uint64_t *seed) {
    uint8_t *data = (uint8_t *)weft_bytes_copy(get_fixture_arena(), file).data;
    const size_t offset = scan_offset + next_random(seed) % (file.size - scan_offset);
    const size_t size = 1 + next_random(seed) % weft_min((int)(file.size - offset), 40);
    switch (next_random(seed) % 5) {
    case 0:
        data[offset] ^= 1 << next_random(seed) % 8;
        break;
    case 1:
        for (size_t i = offset; i < offset + size; i++)
            data[i] = next_random(seed) % 2 ? next_random(seed) : (i % 2 ? 0 : 0xFF);
        break;
    case 2: // bytes are missing
        memmove(data + offset, data + offset + size, file.size - offset - size);
        return (weft_bytes){data, file.size - size};
    case 3: // the scan ends early
        return (weft_bytes){data, offset};
    default:
        memset(data + offset, 0, size);
    }
    return (weft_bytes){data, file.size};
}

static void decode_reduced(kernel_fixture *fixture, weft_bytes file, const weft_jpeg_coding *coding,
                           uint64_t *seed) {
    jpeg_frame frame;
    weft_jpeg_build_frame(coding, &frame);
    weft_jpeg_reduction reduction;
    if (!weft_jpeg_propose_reduction(&frame.layout, pick_integer(seed, 18, 80) / 10.0, 0,
                                     &reduction))
        return;
    weft_jpeg_reduce_frame(&frame, &reduction);
    weft_jpeg_planes planes = {};
    long size = 0;
    for (int c = 0; c < coding->component_count; c++) {
        const int *counts = frame.layout.block_counts[c], *block_size = reduction.block_sizes[c];
        frame.components[c].stride = (counts[0] + 2) * block_size[0] * (int)sizeof(short);
        planes.offsets.origins[c] = size;
        size += frame.components[c].stride * (counts[1] + 2) * block_size[1];
    }
    weft_error error;
    weft_device_buffer samples = {}, device_frame = {};
    assert_ok(weft_device_buffer_reserve(fixture->programs.device, &samples, size, &error), error);
    assert_ok(weft_device_buffer_copy(fixture->programs.device, &device_frame, &frame, sizeof frame,
                                      &error),
              error);
    planes.memory = samples.memory;
    planes.frame = device_frame.memory;
    weft_reader reader = weft_reader_from_bytes(file);
    weft_status status = weft_scan_decoder_start(&fixture->decoder, coding, &reader, &error);
    if (status == WEFT_OK)
        status =
            weft_scan_decoder_decode(&fixture->decoder, frame.layout.mcu_count, &planes, &error);
    assert_true(status == WEFT_OK || status == WEFT_ERROR_IMAGE);
    weft_device_buffer_free(&samples);
    weft_device_buffer_free(&device_frame);
}

static void test_damage_is_detected_wherever_libjpeg_reports_it(void **state) {
    kernel_fixture *fixture = *state;
    uint64_t seed = first_seed + 3;
    int rejected_count = 0;
    for (int i = 0; i < 3 * case_count; i++) {
        fixture->decoder.core_count = pick_integer(&seed, 1, 2);
        weft_bytes file = create_random_jpeg(&seed, i % KIND_COUNT, max_dimension / 3);
        jpeg_planes expected;
        assert_true(read_planes_with_libjpeg(file, &expected));
        file = damage_scan(
            file, i % 4 ? expected.coding.scan_offset : find_bytes(file, WEFT_LITERAL("\xFF\xC4")),
            &seed);
        const bool is_intact = read_planes_with_libjpeg(file, &expected);
        if (!expected.coding.has_single_scan) // the header is damaged
            continue;
        jpeg_planes actual = {.coding = expected.coding};
        if (i % 3 == 0) // whose writes must stay in bounds too
            decode_reduced(fixture, file, &expected.coding, &seed);
        weft_error error;
        weft_status status = read_planes_with_kernels(&fixture->decoder, file,
                                                      pick_integer(&seed, 1, 9), &actual, &error);
        if (status != WEFT_OK || !is_intact) {
            assert_int_equal(status, WEFT_ERROR_IMAGE);
            rejected_count++;
        }
    }
    assert_true(rejected_count > case_count);
}

static void test_random_planes_encode_exactly(void **state) {
    kernel_fixture *fixture = *state;
    uint64_t seed = first_seed + 4;
    for (int i = 0; i < case_count; i++) {
        fixture->workspace.core_count = pick_integer(&seed, 1, 3);
        jpeg_planes planes;
        assert_true(read_planes_with_libjpeg(
            create_random_jpeg(&seed, i % KIND_COUNT, max_dimension), &planes));
        // libjpeg needs the padding filled, while the kernels must ignore what it holds.
        weft_jpeg_coding coding;
        uint8_t *original =
            weft_arena_copy(get_fixture_arena(), planes.planes[0].data, planes.size, 1);
        weft_bytes expected =
            encode_scan_with_libjpeg(&planes, i % 4 ? pick_integer(&seed, 1, 99) : 100, &coding);
        memcpy(planes.planes[0].data, original, planes.size);
        weft_bytes actual = encode_scan_with_kernels(&fixture->workspace, &planes, &coding,
                                                     pick_integer(&seed, 1, 60));
        assert_int_equal(actual.size, expected.size);
        assert_memory_equal(actual.data, expected.data, expected.size);
    }
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "small") == 0) {
        case_count = KIND_COUNT;
        max_dimension = 60;
    } else if (argc > 1) {
        first_seed = strtoull(argv[1], nullptr, 10) << 8;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_files_decode_exactly),
        cmocka_unit_test(test_large_files_decode_exactly),
        cmocka_unit_test(test_damage_is_detected_wherever_libjpeg_reports_it),
        cmocka_unit_test(test_random_planes_encode_exactly),
    };
    return cmocka_run_group_tests_name("CPU schedule", tests, set_up_cpu_schedule,
                                       tear_down_fixture) +
           cmocka_run_group_tests_name("GPU schedule", tests, set_up_gpu_schedule,
                                       tear_down_fixture);
}
