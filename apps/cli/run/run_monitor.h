// The thread that receives signals and draws the progress bar during weft run.
#pragma once

#include "../output.h"

#include <pthread.h>
#include <signal.h>

// Reports the results of a batch that has been abandoned, before the process exits.
typedef void run_abandon_callback(void *user, const weft_batch *batch);

// Times are in seconds.
typedef struct run_monitor {
    pthread_t thread;
    pthread_mutex_t lock; // guards the fields below, and the terminal
    sigset_t signals;
    bool shows_bar, is_bar_visible, is_stopping;
    bool has_batch_started; // so a signal must allow time for cleaning up
    weft_batch *batch;
    run_abandon_callback *on_abandon;
    void *user;
    int signal; // that cancelled the batch, or 0
    double start_time, batch_start_time, signal_time;
} run_monitor;

// Call it before any other thread starts, as they inherit its signal mask. Returns an exit status.
int run_monitor_start(run_monitor *monitor, bool shows_bar);

// If a signal cancelled the batch, terminates the process by that signal, so that a shell loop
// stops.
void run_monitor_stop(run_monitor *monitor);

// Sets the batch to show and to cancel, or nullptr once it has ended. If the batch does not end
// soon after a signal, the monitor abandons it, calls `on_abandon` and terminates the process.
void run_monitor_set_batch(run_monitor *monitor, weft_batch *batch,
                           run_abandon_callback *on_abandon, void *user);

// The clock of weft_trace_span.
int64_t run_clock_get_ns(void);

// Since run_monitor_start.
double run_monitor_get_elapsed_seconds(const run_monitor *monitor);

// A weft_log_callback for `monitor`, which prints warnings.
void run_monitor_log(void *user, weft_log_level level, const char *message);
