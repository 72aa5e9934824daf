#include "run_monitor.h"

#include "run_progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static constexpr int WAKE_SIGNAL = SIGURG; // harmless if another process sends it

// After a signal, the batch has this long to end. It cannot during a kernel or a compilation.
static constexpr double CANCEL_TIMEOUT_SECONDS = 0.75;
static constexpr long CLEANUP_TIMEOUT_NS = 900'000'000;

int64_t run_clock_get_ns(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static double get_seconds(void) {
    return (double)run_clock_get_ns() / 1e9;
}

double run_monitor_get_elapsed_seconds(const run_monitor *monitor) {
    return get_seconds() - monitor->start_time;
}

static void hide_bar(run_monitor *monitor) {
    if (monitor->is_bar_visible)
        fputs("\r\033[K", stderr);
    monitor->is_bar_visible = false;
}

static void draw_bar(run_monitor *monitor) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground >= 0 && foreground != getpgrp())
        return;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    cli_string line = run_format_progress_line(weft_batch_get_progress(monitor->batch),
                                               get_seconds() - monitor->batch_start_time,
                                               window.ws_col ? window.ws_col : 80);
    fprintf(stderr, "\r%s\033[K", monitor->signal ? "stopping" : line.text);
    monitor->is_bar_visible = true;
}

static void restore_default_action(int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

[[noreturn]] static void terminate_by_signal(int number) {
    restore_default_action(number);
    raise(number);
    _exit(128 + number); // a container's init process ignores its own signals
}

// The cleanup may itself block, on a full pipe or a stalled mount, so a timer repeats the signal.
[[noreturn]] static void abandon_batch(run_monitor *monitor) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = monitor->signal};
    restore_default_action(monitor->signal);
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = CLEANUP_TIMEOUT_NS},
                      nullptr);
    weft_batch_abandon(monitor->batch);
    hide_bar(monitor);
    monitor->on_abandon(monitor->user, monitor->batch);
    fflush(stdout);
    terminate_by_signal(monitor->signal);
}

static void enforce_cancel_timeout(run_monitor *monitor) {
    double elapsed = get_seconds() - monitor->signal_time;
    if (monitor->batch && elapsed > CANCEL_TIMEOUT_SECONDS)
        abandon_batch(monitor);
    // The batch has ended, but releasing the device can wait for the driver too.
    if (elapsed > 2 * CANCEL_TIMEOUT_SECONDS)
        terminate_by_signal(monitor->signal);
}

// Before the batch starts there is nothing to clean up, and a second Ctrl-C skips the cleanup.
static void handle_signal(run_monitor *monitor, int number) {
    // timeout(1) and terminals that close send their signal twice, in quick succession.
    if (!monitor->has_batch_started ||
        (monitor->signal && get_seconds() - monitor->signal_time > 0.25)) {
        hide_bar(monitor);
        terminate_by_signal(number);
    }
    if (!monitor->signal) {
        monitor->signal = number;
        monitor->signal_time = get_seconds();
    }
    if (monitor->batch)
        weft_batch_cancel(monitor->batch);
}

static void *run_monitor_thread(void *argument) {
    run_monitor *monitor = argument;
    const struct timespec tick = {.tv_nsec = 125000000};
    for (bool stopping = false; !stopping;) {
        bool needs_ticks = monitor->shows_bar || monitor->signal;
        int number = sigtimedwait(&monitor->signals, nullptr, needs_ticks ? &tick : nullptr);
        pthread_mutex_lock(&monitor->lock);
        if (number > 0 && number != WAKE_SIGNAL)
            handle_signal(monitor, number);
        if (monitor->shows_bar && monitor->batch)
            draw_bar(monitor);
        stopping = monitor->is_stopping;
        if (monitor->signal && !stopping)
            enforce_cancel_timeout(monitor);
        pthread_mutex_unlock(&monitor->lock);
    }
    return nullptr;
}

// Signals are blocked rather than handled, because the compiler inside an OpenCL driver installs
// handlers of its own. Blocked, SIGPIPE and SIGXFSZ become errors that a write returns.
int run_monitor_start(run_monitor *monitor, bool shows_bar) {
    const char *terminal = getenv("TERM");
    *monitor = (run_monitor){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .shows_bar = shows_bar && !(terminal && strcmp(terminal, "dumb") == 0),
                             .start_time = get_seconds()};
    sigemptyset(&monitor->signals);
    sigaddset(&monitor->signals, SIGINT);
    sigaddset(&monitor->signals, SIGTERM);
    sigaddset(&monitor->signals, WAKE_SIGNAL);
    sigset_t blocked = monitor->signals;
    sigaddset(&blocked, SIGHUP);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    struct sigaction hangup;
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // not under nohup
        sigaddset(&monitor->signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    return pthread_create(&monitor->thread, nullptr, run_monitor_thread, monitor) == 0
               ? CLI_EXIT_OK
               : cli_fail_memory();
}

void run_monitor_stop(run_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    monitor->is_stopping = true;
    pthread_kill(monitor->thread, WAKE_SIGNAL);
    pthread_mutex_unlock(&monitor->lock);
    pthread_join(monitor->thread, nullptr);
    if (monitor->signal) {
        fflush(stdout);
        terminate_by_signal(monitor->signal);
    }
}

void run_monitor_set_batch(run_monitor *monitor, weft_batch *batch,
                           run_abandon_callback *on_abandon, void *user) {
    pthread_mutex_lock(&monitor->lock);
    hide_bar(monitor);
    monitor->batch = batch;
    monitor->on_abandon = on_abandon;
    monitor->user = user;
    monitor->batch_start_time = get_seconds();
    monitor->has_batch_started = true;
    pthread_mutex_unlock(&monitor->lock);
}

void run_monitor_log(void *user, weft_log_level level, const char *message) {
    run_monitor *monitor = user;
    if (level != WEFT_LOG_WARNING)
        return;
    pthread_mutex_lock(&monitor->lock);
    hide_bar(monitor);
    cli_print_warning(message);
    pthread_mutex_unlock(&monitor->lock);
}
