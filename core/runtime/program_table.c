#include "runtime/program_table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_IDLE_PROGRAM_COUNT = 128 };

struct weft_program_table {
    pthread_mutex_t lock; // never held during a build
    weft_program *head;   // the most recently acquired
};

weft_program_table *weft_program_table_create(void) {
    weft_program_table *programs = malloc(sizeof *programs);
    if (programs)
        *programs = (weft_program_table){.lock = PTHREAD_MUTEX_INITIALIZER};
    return programs;
}

static void evict_idle_programs(weft_program_table *programs, int keep_count) {
    for (weft_program **link = &programs->head; *link;) {
        weft_program *program = *link;
        if (program->reference_count > 0 || keep_count-- > 0) {
            link = &program->next;
        } else {
            *link = program->next;
            weft_program_destroy(program);
        }
    }
}

void weft_program_table_destroy(weft_program_table *programs) {
    if (!programs)
        return;
    evict_idle_programs(programs, 0);
    pthread_mutex_destroy(&programs->lock);
    free(programs);
}

static weft_program *unlink_program(weft_program_table *programs, weft_cache_key key) {
    for (weft_program **link = &programs->head; *link; link = &(*link)->next) {
        weft_program *program = *link;
        if (memcmp(&program->key, &key, sizeof key) == 0) {
            *link = program->next;
            return program;
        }
    }
    return nullptr;
}

weft_program *weft_program_acquire(weft_device *device, const char *source) {
    weft_program_table *programs = device->programs;
    weft_cache_key key = weft_program_compute_key(device, source);
    pthread_mutex_lock(&programs->lock);
    weft_program *program = unlink_program(programs, key);
    if (!program) {
        evict_idle_programs(programs, MAX_IDLE_PROGRAM_COUNT);
        program = weft_program_create(device, key, source);
    }
    if (program) {
        program->reference_count++;
        program->next = programs->head;
        programs->head = program;
    }
    pthread_mutex_unlock(&programs->lock);
    return program;
}

void weft_program_release(weft_program *program) {
    weft_program_table *programs = program->device->programs;
    pthread_mutex_lock(&programs->lock);
    program->reference_count--;
    pthread_mutex_unlock(&programs->lock);
}
