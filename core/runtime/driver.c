#include "runtime/driver.h"

#include "runtime/signal_handlers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

// This state is global because it mirrors the driver's, which no context owns.
static pthread_mutex_t startup_mutex = PTHREAD_MUTEX_INITIALIZER;
static weft_signal_handlers host_handlers; // guarded by startup_mutex
static pthread_once_t fork_handler_registered = PTHREAD_ONCE_INIT;
static _Atomic pid_t startup_pid;
static atomic_bool may_be_forked; // while false, no check needs to call getpid

bool weft_driver_is_pocl(cl_platform_id platform) {
    char name[64] = "";
    return clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr) ==
               CL_SUCCESS &&
           strcmp(name, "Portable Computing Language") == 0;
}

static void record_fork(void) {
    atomic_store(&may_be_forked, true);
}

static void register_fork_handler(void) {
    atomic_store(&startup_pid, getpid());
    if (pthread_atfork(nullptr, nullptr, record_fork) != 0)
        record_fork();
}

bool weft_driver_is_forked(void) {
    return atomic_load(&may_be_forked) && atomic_load(&startup_pid) != getpid();
}

weft_status weft_driver_check_process(weft_error *error) {
    if (weft_driver_is_forked())
        return weft_fail(
            error, WEFT_ERROR_USAGE,
            "OpenCL cannot be used after fork: this process's parent had already "
            "started it. Fork before the first context is created, or exec after fork");
    return WEFT_OK;
}

weft_status weft_driver_begin_startup(weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    pthread_once(&fork_handler_registered, register_fork_handler);
    pthread_mutex_lock(&startup_mutex);
    weft_signal_handlers_save(&host_handlers);
    return WEFT_OK;
}

void weft_driver_end_startup(void) {
    weft_signal_handlers_restore(&host_handlers);
    pthread_mutex_unlock(&startup_mutex);
}
