// Takes the launch lock for launches on an application's queue.
//
// Such a launch may depend on an event that the application sets much later, even after further
// calls to weft, so neither its caller nor another launch may wait for it. It is enqueued behind a
// user event instead. A thread sets that event, under the lock, once all else that the launch
// depends on has ended.
#pragma once

#include "runtime/ndrange.h"

typedef struct weft_launch_dispatcher weft_launch_dispatcher;

// `queue` and its `context` must outlive the dispatcher.
weft_status weft_launch_dispatcher_create(cl_context context, cl_command_queue queue,
                                          weft_launch_dispatcher **dispatcher, weft_error *error);
// Waits for the launches so far. Accepts nullptr.
void weft_launch_dispatcher_destroy(weft_launch_dispatcher *dispatcher);

// Does not wait. The caller releases `*event`.
weft_status weft_launch_dispatcher_enqueue(weft_launch_dispatcher *dispatcher,
                                           const weft_ndrange *range, cl_event *event,
                                           weft_error *error);
