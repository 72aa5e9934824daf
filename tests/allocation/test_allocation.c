// Fails each allocation of a job, one per run. The job must report lack of memory or give the right
// result, and work when it is tried again. LeakSanitizer finds what it leaves behind.
#include "base/error.h"
#include "fault_injection.h"
#include "runtime/context.h"
#include "support/file_fixtures.h"
#include "support/frames.h"
#include "support/solid_image.h"

#include <weft/opencl.h>

typedef weft_status job(weft_error *error);

static weft_bytes input;
static weft_file_format output_format;

static void fail_each_allocation(job *run) {
    weft_error error;
    assert_ok(run(&error), error); // so that programs are in the cache
    int count = 0;
    for (bool failed = true; failed; count++) {
        error = (weft_error){0};
        start_allocation_failure(count);
        weft_status status = run(&error);
        failed = stop_allocation_failure();
        if (status != WEFT_OK && !(failed && status == WEFT_ERROR_MEMORY && error.status == status))
            fail_msg("allocation %d gave status %d: %s", count, status, error.message);
    }
    assert_true(count > 1);
    print_message("%d allocations\n", count - 1);
}

static weft_status check_result(bool is_correct, weft_error *error) {
    return is_correct ? WEFT_OK : weft_fail(error, WEFT_ERROR_IMAGE, "the result is wrong");
}

static weft_status load_and_shape(weft_error *error) {
    weft_pipeline *pipeline;
    weft_pipeline_options options = {.overrides = &(const char *){"size=120"}, .override_count = 1};
    WEFT_TRY(weft_pipeline_from_shipped("web", &options, &pipeline, error));
    weft_pixels shape = {nullptr, 0, 600, 400, {WEFT_ORDER_RGBA, WEFT_UNORM8, false}};
    weft_status status = weft_output_shape(pipeline, &shape, &shape, error);
    weft_pipeline_destroy(pipeline);
    return status ? status : check_result(shape.width == 120 && shape.height == 80, error);
}

static weft_status build_in_code(weft_error *error) {
    weft_filter_options definition = {
        0, "mine", "", .params = (weft_param[]){{"k", .fallback = "1"}, {0}}, .radius = 1};
    weft_filter *filter;
    WEFT_TRY(weft_filter_create(&definition, &filter, error));
    weft_recipe *recipe = weft_recipe_create();
    weft_recipe_add_node(recipe, "mine");
    weft_recipe_add_node(recipe, "linear");
    weft_recipe_numbers(recipe, "gain", (double[]){1, 2, 3}, 3);
    weft_pipeline_options options = {.filters = &filter, .filter_count = 1};
    weft_pipeline *built = nullptr, *typed = nullptr;
    weft_status status = weft_pipeline_from_recipe(recipe, &options, &built, error);
    if (status == WEFT_OK)
        status = weft_pipeline_from_chain("mine k=2 | crop margin=3", &options, &typed, error);
    weft_pixels shape = {nullptr, 0, 60, 40, {WEFT_ORDER_RGB, WEFT_UNORM8, false}};
    if (status == WEFT_OK)
        status = weft_output_shape(typed, &shape, &shape, error);
    if (status == WEFT_OK)
        status = check_result(weft_pipeline_node_count(built) == 2 && shape.width == 54, error);
    weft_pipeline_destroy(typed);
    weft_pipeline_destroy(built);
    weft_recipe_destroy(recipe);
    weft_filter_destroy(filter);
    return status;
}

static weft_status start_and_run(weft_error *error) {
    weft_context *context;
    WEFT_TRY(weft_context_create(nullptr, &context, error));
    weft_status status = frame_run_step(context, 7, error);
    weft_context_destroy(context);
    return status;
}

static weft_status run_in_background(weft_error *error) {
    test_frame fixture;
    frame_init(&fixture, 1);
    weft_frame_queue *queue;
    WEFT_TRY(weft_frame_queue_create(frames_context, nullptr, &queue, error));
    weft_status status = weft_frame_queue_submit(queue, frames_pipeline, &fixture.frame, nullptr,
                                                 nullptr, nullptr, error);
    if (status == WEFT_OK)
        status = weft_frame_queue_finish(queue, error);
    weft_frame_queue_destroy(queue);
    return status ? status : check_result(frame_has_step(&fixture, FRAME_STEP), error);
}

static weft_status adopt_and_run(weft_error *error) {
    const weft_device *device = frames_context->devices[0];
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, 0, nullptr);
    unsigned char pixel[] = {1, 2, 3};
    weft_cl_pixels both = {.width = 1, .height = 1, .format = {WEFT_ORDER_RGB, WEFT_UNORM8, false}};
    both.memory = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, 3, pixel, nullptr);
    weft_cl_frame frame = {sizeof frame, &both, 1, &both, .output_count = 1};
    weft_context *context;
    weft_status status = weft_context_adopt(queue, nullptr, &context, error);
    if (status == WEFT_OK)
        status = weft_cl_enqueue(context, frames_pipeline, &frame, nullptr, error);
    clEnqueueReadBuffer(queue, both.memory, CL_TRUE, 0, 3, pixel, 0, nullptr, nullptr);
    weft_context_destroy(context);
    clReleaseMemObject(both.memory);
    clReleaseCommandQueue(queue);
    return status ? status : check_result(pixel[2] == 3 + FRAME_STEP, error);
}

// Frees `data`. Running out of memory must not pass as an image without metadata.
static weft_status expect_copyright(void *data, size_t size, weft_error *error) {
    bool has_copyright = contains_text(((weft_bytes){data, size}), EXIF_COPYRIGHT);
    weft_free(data);
    return check_result(has_copyright, error);
}

static weft_status decode_run_encode(weft_error *error) {
    weft_image *image, *result;
    WEFT_TRY(weft_image_decode(frames_context, input.data, input.size, nullptr, &image, error));
    weft_status status = weft_image_run(frames_context, frames_pipeline, image, &result, 1, error);
    weft_image_destroy(image);
    WEFT_TRY(status);
    void *data;
    size_t size;
    weft_encode_options options = {.format = output_format};
    status = weft_image_encode(frames_context, result, &options, &data, &size, error);
    weft_image_destroy(result);
    return status ? status : expect_copyright(data, size, error);
}

static weft_status transcode_bytes(weft_error *error) {
    weft_encoded result;
    weft_transcode_options options = {.encode =
                                          &(weft_encode_options){.metadata = WEFT_METADATA_ALL}};
    WEFT_TRY(weft_transcode(frames_context, frames_pipeline, input.data, input.size, &options,
                            &result, 1, error));
    return expect_copyright(result.data, result.size, error);
}

static weft_status transcode_file(weft_error *error) {
    return weft_transcode_file(frames_context, frames_pipeline, "in.png", "out.png", nullptr,
                               error);
}

static void pipelines_survive_allocation_failures(void **) {
    fail_each_allocation(load_and_shape);
    fail_each_allocation(build_in_code);
}

static void runs_survive_allocation_failures(void **) {
    fail_each_allocation(start_and_run);
    fail_each_allocation(run_in_background);
    fail_each_allocation(adopt_and_run);
}

static void codecs_survive_allocation_failures(void **) {
    weft_bytes photo = insert_jpeg_exif(
        create_fixture_jpeg(create_gradient_image(24, 16, 3), (jpeg_fixture_options){0}),
        create_fixture_exif(true, 1));
    for_each_format (format) {
        input = reencode_image(photo, (weft_encode_options){.format = format});
        output_format = format % WEFT_FILE_TIFF + 1;
        fail_each_allocation(decode_run_encode);
        fail_each_allocation(transcode_bytes);
    }
    create_solid_image("in.png", 5);
    fail_each_allocation(transcode_file);
    assert_int_equal(read_solid_level("out.png"), 5 + FRAME_STEP);
    assert_int_equal(count_files("."), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipelines_survive_allocation_failures),
        cmocka_unit_test(runs_survive_allocation_failures),
        temporary_directory_test(codecs_survive_allocation_failures),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}
