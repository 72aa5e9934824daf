#include "runtime/context.h"

#include "base/error.h"
#include "base/options.h"
#include "runtime/device_list.h"
#include "runtime/device_open.h"
#include "runtime/known_answer.h"
#include "runtime/runner_state.h"

#include <stdlib.h>
#include <strings.h>
#include <weft/opencl.h>

static weft_status resolve_schedule(weft_schedule requested, weft_schedule *schedule,
                                    weft_error *error) {
    const char *name = weft_getenv_nonempty("WEFT_SCHEDULE");
    if (requested != WEFT_SCHEDULE_AUTO || !name)
        *schedule = requested;
    else if (strcasecmp(name, "cpu") == 0)
        *schedule = WEFT_SCHEDULE_CPU;
    else if (strcasecmp(name, "gpu") == 0)
        *schedule = WEFT_SCHEDULE_GPU;
    else
        return weft_fail(error, WEFT_ERROR_USAGE, "WEFT_SCHEDULE must be cpu or gpu, not '%s'",
                         name);
    return WEFT_OK;
}

// Appends the device at `index` of the context's list, if it opens and passes the known-answer
// test.
static weft_status add_device(weft_context *context, int index, cl_context existing,
                              weft_error *error) {
    weft_device *device = nullptr;
    WEFT_TRY(weft_device_open(context, context->list->ids[index], &context->list->infos[index],
                              existing, &device, error));
    weft_status status = weft_device_verify(device, error);
    if (status == WEFT_OK)
        context->devices[context->device_count++] = device;
    else
        weft_device_close(device);
    return status;
}

// A device that cannot be used, such as a GPU that another process holds, is skipped.
static weft_status open_devices(weft_context *context, const char *selector, weft_error *error) {
    const weft_device_list *list = context->list;
    int indices[WEFT_MAX_DEVICES], count = 0;
    WEFT_TRY(weft_device_list_select(list, selector ? selector : "all", indices, &count, error));
    context->devices = calloc(count, sizeof(weft_device *));
    if (!context->devices)
        return weft_fail_memory(error);
    int max_count = selector && strcasecmp(selector, "all") == 0 ? count : 1;
    weft_error cause = {0};
    for (int i = 0; i < count && context->device_count < max_count; i++)
        if (add_device(context, indices[i], nullptr, &cause) != WEFT_OK && count > 1)
            weft_log(context, WEFT_LOG_WARNING, "%s", cause.message);
    if (context->device_count == 0)
        return weft_fail(error,
                         cause.status == WEFT_ERROR_MEMORY ? cause.status : WEFT_ERROR_NO_DEVICE,
                         "%s", cause.message);
    return WEFT_OK;
}

static weft_status adopt_queue(weft_context *context, cl_command_queue queue, weft_error *error) {
    cl_context queue_context = nullptr;
    cl_device_id id = nullptr;
    WEFT_TRY(weft_device_identify_queue(queue, &queue_context, &id, error));
    context->list = calloc(1, sizeof *context->list);
    context->devices = calloc(1, sizeof(weft_device *));
    if (!context->list || !context->devices)
        return weft_fail_memory(error);
    WEFT_TRY(weft_device_list_add(context->list, id, error));
    WEFT_TRY(add_device(context, 0, queue_context, error));
    WEFT_TRY(weft_runner_create(context->devices[0], &context->adopted, error));
    return weft_queue_adopt(context->adopted->workspace.queue, queue, error);
}

// `queue` is the application's, or nullptr.
static weft_status initialize_context(weft_context *context, const weft_context_options *options,
                                      cl_command_queue queue, weft_error *error) {
    pthread_mutex_init(&context->adopted_lock, nullptr);
    context->log = options->log;
    context->log_user = options->log_user;
    WEFT_TRY(resolve_schedule(options->schedule, &context->schedule, error));
    WEFT_TRY(weft_program_cache_init(&context->program_cache, options->cache_dir,
                                     options->cache_max_size, error));
    if (queue)
        return adopt_queue(context, queue, error);
    WEFT_TRY(weft_device_list_create(&context->list, error));
    bool has_selector = options->device && options->device[0];
    return open_devices(
        context, has_selector ? options->device : weft_getenv_nonempty("WEFT_DEVICE"), error);
}

static weft_status create_context(const weft_context_options *options, cl_command_queue queue,
                                  weft_context **context, weft_error *error) {
    WEFT_REQUIRE(context, error);
    weft_context_options settings;
    weft_options_read(&settings, sizeof settings, options);
    *context = calloc(1, sizeof **context);
    weft_status status =
        *context ? initialize_context(*context, &settings, queue, error) : weft_fail_memory(error);
    if (status != WEFT_OK) {
        weft_context_destroy(*context);
        *context = nullptr;
    }
    return status;
}

weft_status weft_context_create(const weft_context_options *options, weft_context **context,
                                weft_error *error) {
    return create_context(options, nullptr, context, error);
}

weft_status weft_context_adopt(cl_command_queue queue, const weft_context_options *options,
                               weft_context **context, weft_error *error) {
    WEFT_REQUIRE(queue, error);
    return create_context(options, queue, context, error);
}

void weft_context_destroy(weft_context *context) {
    if (!context)
        return;
    weft_runner_destroy(context->adopted);
    for (int i = 0; i < context->device_count; i++)
        weft_device_close(context->devices[i]);
    weft_device_list_destroy(context->list);
    free(context->devices);
    free(context);
}

int weft_context_device_count(const weft_context *context) {
    return context->device_count;
}

const weft_device_info *weft_context_device_info(const weft_context *context, int index) {
    return index >= 0 && index < context->device_count ? context->devices[index]->info : nullptr;
}

weft_program_counts weft_context_program_counts(const weft_context *context) {
    return (weft_program_counts){context->compiled, context->cached, context->rejected};
}
