#include "base/error.h"
#include "base/options.h"
#include "cache/verdict_cache.h"

#include <stdio.h>
#include <weft/cache.h>

static weft_status locate_cache(const weft_context_options *options, weft_program_cache *cache,
                                weft_error *error) {
    weft_context_options settings;
    weft_options_read(&settings, sizeof settings, options);
    return weft_program_cache_init(cache, settings.cache_dir, settings.cache_max_size, error);
}

weft_status weft_cache_describe(const weft_context_options *options, weft_cache_info *info,
                                weft_error *error) {
    weft_program_cache cache;
    weft_program_cache_usage usage;
    WEFT_TRY(locate_cache(options, &cache, error));
    WEFT_TRY(weft_program_cache_trim(&cache, UINT64_MAX, &usage, error));
    *info = (weft_cache_info){"", usage.entries, usage.size, cache.max_size};
    snprintf(info->folder, sizeof info->folder, "%s", cache.directory);
    return WEFT_OK;
}

weft_status weft_cache_clear(const weft_context_options *options, weft_error *error) {
    weft_program_cache cache;
    WEFT_TRY(locate_cache(options, &cache, error));
    WEFT_TRY(weft_program_cache_trim(&cache, 0, &(weft_program_cache_usage){}, error));
    return weft_verdict_cache_clear(&cache, error);
}
