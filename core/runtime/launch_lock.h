// Keeps PoCL before 7.0 from aborting when launches of one kernel overlap.
//
// PoCL has a process-wide table of loaded kernels, in most-recently-used order. A launch takes a
// reference to the first entry whose grid is wide enough and whose offset is zero or non-zero like
// its own, and adds an entry if there is none. But when it ends, it releases the first entry with
// its hash and work-group size, and asserts that the count of that one is positive.
//
// So launches may overlap only if they take the same entry. A launch shares the lock if an earlier,
// completed launch has left an entry that covers it. Any other launch is exclusive: it runs alone.
#pragma once

#include "base/common.h"

#include <CL/cl.h>

typedef struct weft_launch_signature {
    // Of the kernel's name. It selects the lock, because sources that differ can have one hash in
    // PoCL, which hashes them after preprocessing.
    uint64_t name_hash;
    uint64_t variant_hash; // of the name, the program's build and the work-group size
    size_t grid_width;     // the larger dimension, in work-items
    bool has_offset;
} weft_launch_signature;

typedef struct weft_launch_lock {
    weft_launch_signature signature;
    bool exclusive;
} weft_launch_lock;

// A queue whose commands never depend on the application, so that waiting for them cannot deadlock.
typedef struct weft_queue_registration {
    cl_command_queue handle;
    struct weft_queue_registration *next;
} weft_queue_registration;

void weft_launch_lock_register_queue(weft_queue_registration *registration);
// Does nothing if `registration` is not registered.
void weft_launch_lock_unregister_queue(weft_queue_registration *registration);

// A launch on a registered queue holds the lock while it is enqueued, and a launch on any other
// queue holds it until it has ended.
weft_launch_lock weft_launch_lock_acquire(weft_launch_signature signature);
// `launch` is the launch's event, or nullptr if it was not enqueued. An exclusive lock waits for
// it.
void weft_launch_lock_release(const weft_launch_lock *lock, cl_event launch);

// Excludes every launch, as needed while exporting a binary, which adds entries too.
void weft_launch_lock_acquire_all(void);
void weft_launch_lock_release_all(void);
