#include "cache/verdict_cache.h"

#include "cache/private_directory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr uint64_t MAX_CACHE_SIZE = 1 << 20;
static constexpr int MAX_PASSED_KEY_COUNT = 16;

static pthread_mutex_t passed_keys_mutex = PTHREAD_MUTEX_INITIALIZER;
static weft_cache_key passed_keys[MAX_PASSED_KEY_COUNT]; // a ring
static int next_passed_index;

static bool has_passed_in_process(weft_cache_key key) {
    bool passed = false;
    pthread_mutex_lock(&passed_keys_mutex);
    for (int i = 0; i < MAX_PASSED_KEY_COUNT && !passed; i++)
        passed = memcmp(&passed_keys[i], &key, sizeof key) == 0;
    pthread_mutex_unlock(&passed_keys_mutex);
    return passed;
}

static void remember_verdict(weft_cache_key key, const weft_verdict *verdict) {
    if (verdict->failure[0] || has_passed_in_process(key))
        return;
    pthread_mutex_lock(&passed_keys_mutex);
    passed_keys[next_passed_index] = key;
    next_passed_index = (next_passed_index + 1) % MAX_PASSED_KEY_COUNT;
    pthread_mutex_unlock(&passed_keys_mutex);
}

static weft_program_cache get_subdirectory_cache(const weft_program_cache *programs) {
    weft_program_cache cache = {.max_size = MAX_CACHE_SIZE};
    if (programs->directory[0] &&
        snprintf(cache.directory, PATH_MAX, "%s/devices", programs->directory) >= PATH_MAX)
        cache.directory[0] = '\0';
    return cache;
}

static bool select_writable_directory(weft_program_cache *cache) {
    return (cache->directory[0] && weft_program_cache_ensure_writable(cache, nullptr) == WEFT_OK) ||
           weft_private_directory_create("weft-devices", cache->directory);
}

static bool read_verdict(const weft_program_cache *cache, weft_cache_key key,
                         weft_verdict *verdict) {
    unsigned char *bytes = nullptr;
    size_t size = 0;
    if (weft_program_cache_load(cache, key, &bytes, &size) != WEFT_LOOKUP_HIT)
        return false;
    snprintf(verdict->failure, sizeof verdict->failure, "%.*s", (int)size, (const char *)bytes);
    free(bytes);
    remember_verdict(key, verdict);
    return true;
}

bool weft_verdict_cache_load(const weft_program_cache *programs, weft_cache_key key,
                             weft_verdict *verdict) {
    weft_program_cache cache = get_subdirectory_cache(programs);
    if (read_verdict(&cache, key, verdict))
        return true;
    if (select_writable_directory(&cache) && read_verdict(&cache, key, verdict))
        return true;
    if (!has_passed_in_process(key))
        return false;
    *verdict = (weft_verdict){};
    weft_verdict_cache_save(programs, key, verdict); // for the next process
    return true;
}

void weft_verdict_cache_save(const weft_program_cache *programs, weft_cache_key key,
                             const weft_verdict *verdict) {
    remember_verdict(key, verdict);
    weft_program_cache cache = get_subdirectory_cache(programs);
    if (select_writable_directory(&cache))
        (void)weft_program_cache_save(&cache, key, verdict->failure, strlen(verdict->failure) + 1,
                                      nullptr);
}

weft_status weft_verdict_cache_clear(const weft_program_cache *programs, weft_error *error) {
    weft_program_cache cache = get_subdirectory_cache(programs);
    return weft_program_cache_trim(&cache, 0, &(weft_program_cache_usage){}, error);
}
