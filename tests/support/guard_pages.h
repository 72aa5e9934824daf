// Replaces clCreateBuffer in the one test file that includes this, so that a kernel on a CPU
// crashes if it leaves its buffer.
#pragma once

#include "support/device.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct guarded_mapping {
    void *address;
    size_t size;
} guarded_mapping;

static void unmap_buffer(cl_mem, void *argument) {
    guarded_mapping *mapping = argument;
    munmap(mapping->address, mapping->size);
    free(mapping);
}

static bool uses_guard_pages;

// Each buffer lies between inaccessible pages. Every third touches those before it, and the others,
// within their alignment, those after.
// NOLINTNEXTLINE(misc-definitions-in-headers)
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    static int buffer_count;
    typeof(&clCreateBuffer) create_buffer = dlsym(RTLD_NEXT, "clCreateBuffer");
    if (!uses_guard_pages || flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
        return create_buffer(context, flags, size, host_ptr, errcode_ret);
    const size_t guard_size = 1 << 20, accessible_size = weft_round_up((int)size, getpagesize());
    guarded_mapping *mapping = malloc(sizeof *mapping);
    assert_non_null(mapping);
    mapping->size = accessible_size + 2 * guard_size;
    mapping->address = mmap(nullptr, mapping->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *data = (char *)mapping->address + guard_size;
    assert_int_equal(mprotect(data, accessible_size, PROT_READ | PROT_WRITE), 0);
    data += buffer_count++ % 3 ? accessible_size - weft_round_up((int)size, 128) : 0;
    if (host_ptr)
        memcpy(data, host_ptr, size);
    cl_mem memory = create_buffer(context, CL_MEM_USE_HOST_PTR, size, data, errcode_ret);
    assert_int_equal(clSetMemObjectDestructorCallback(memory, unmap_buffer, mapping), CL_SUCCESS);
    return memory;
}
