// Choosing devices by type, index, name or platform.
#include "base/error.h"
#include "base/string_buffer.h"
#include "runtime/device_list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A GPU with its own memory, then any GPU, then a CPU. Other kinds are often emulators.
static int get_type_rank(const weft_device_info *device) {
    if (device->type == WEFT_DEVICE_GPU)
        return device->shares_memory ? 2 : 3;
    return device->type == WEFT_DEVICE_CPU;
}

static bool is_better(const weft_device_info *a, const weft_device_info *b) {
    if (get_type_rank(a) != get_type_rank(b))
        return get_type_rank(a) > get_type_rank(b);
    return (int64_t)a->compute_units * a->clock_mhz > (int64_t)b->compute_units * b->clock_mhz;
}

static bool matches_selector(const weft_device_info *device, const char *selector) {
    if (strcasecmp(selector, "all") == 0)
        return true;
    for (weft_device_type type = WEFT_DEVICE_CPU; type <= WEFT_DEVICE_ACCELERATOR; type++)
        if (strcasecmp(selector, weft_device_type_name(type)) == 0)
            return device->type == type;
    if (selector[strspn(selector, "0123456789")] == '\0')
        return strtol(selector, nullptr, 10) == device->index;
    // A platform's short name, such as PoCL or CUDA, may appear only in its version.
    return strcasestr(device->name, selector) || strcasestr(device->platform, selector) ||
           strcasestr(device->platform_version, selector);
}

static weft_status fail_with_device_list(const weft_device_list *list, const char *selector,
                                         weft_error *error) {
    weft_string_buffer lines = {0};
    for (int i = 0; i < list->count; i++)
        weft_string_buffer_printf(&lines, "\n  %d  %s  %s (%s)", i,
                                  weft_device_type_name(list->infos[i].type), list->infos[i].name,
                                  list->infos[i].platform);
    weft_error_set(error, WEFT_ERROR_NO_DEVICE,
                   "no OpenCL device matches '%s'. Choose gpu, cpu, all, an index, or part of a "
                   "name:%s",
                   selector, lines.data ? lines.data : "");
    weft_string_buffer_free(&lines);
    return WEFT_ERROR_NO_DEVICE;
}

weft_status weft_device_list_select(const weft_device_list *list, const char *selector,
                                    int indices[WEFT_MAX_DEVICES], int *count, weft_error *error) {
    *count = 0;
    for (int i = 0; i < list->count; i++) {
        if (!matches_selector(&list->infos[i], selector))
            continue;
        int position = (*count)++;
        for (; position > 0 && is_better(&list->infos[i], &list->infos[indices[position - 1]]);
             position--)
            indices[position] = indices[position - 1];
        indices[position] = i;
    }
    return *count > 0 ? WEFT_OK : fail_with_device_list(list, selector, error);
}

const weft_device_info *weft_device_list_best(const weft_device_list *list) {
    const weft_device_info *best = &list->infos[0];
    for (int i = 1; i < list->count; i++)
        if (is_better(&list->infos[i], best))
            best = &list->infos[i];
    return best;
}
