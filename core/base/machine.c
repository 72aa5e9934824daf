#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The number at `position` on the file's first line. 0 if there is none, as for "max" or "-1".
static uint64_t read_limit(const char *directory, const char *name, int position) {
    char path[PATH_MAX], line[64];
    if (snprintf(path, sizeof path, "%s/%s", directory, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; next && i <= position; i++)
        number = strtoll(next, &next, 10);
    return number > 0 ? (uint64_t)number : 0;
}

static void limit_memory(weft_machine *machine, uint64_t bytes) {
    if (bytes && bytes < machine->memory)
        machine->memory = bytes;
}

static void limit_cores(weft_machine *machine, uint64_t quota, uint64_t period) {
    if (quota && period && quota / period < (uint64_t)machine->cores)
        machine->cores = (int)((quota + period - 1) / period);
}

static void apply_cgroup(weft_machine *machine, const char *directory) {
    limit_memory(machine, read_limit(directory, "memory.max", 0));
    limit_memory(machine, read_limit(directory, "memory.high", 0));
    limit_memory(machine, read_limit(directory, "memory.limit_in_bytes", 0));
    limit_cores(machine, read_limit(directory, "cpu.max", 0), read_limit(directory, "cpu.max", 1));
    limit_cores(machine, read_limit(directory, "cpu.cfs_quota_us", 0),
                read_limit(directory, "cpu.cfs_period_us", 0));
}

// A cgroup is also limited by its ancestors, and a container may see only the root.
static void apply_cgroup_and_ancestors(weft_machine *machine, const char *mount,
                                       const char *controllers, const char *group) {
    char directory[PATH_MAX];
    if (snprintf(directory, sizeof directory, "%s/%s%s/", mount, controllers, group) >= PATH_MAX)
        return;
    for (char *slash; (slash = strrchr(directory + strlen(mount), '/'));) {
        *slash = '\0';
        apply_cgroup(machine, directory);
    }
}

void weft_machine_apply_cgroup_limits(weft_machine *machine, const char *membership,
                                      const char *mount) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, "cpu") || strstr(controllers, "memory")))
            apply_cgroup_and_ancestors(machine, mount, controllers, group);
    }
    fclose(file);
}

weft_machine weft_machine_get_limits(void) {
    weft_machine machine = {
        .cores = (int)sysconf(_SC_NPROCESSORS_ONLN),
        .memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
    };
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        machine.cores = CPU_COUNT(&allowed);
    weft_machine_apply_cgroup_limits(&machine, "/proc/self/cgroup", "/sys/fs/cgroup");
    return machine;
}

// The other half is for the driver, its compiler and the file cache. In a small container, that
// would be less than a compiler takes.
size_t weft_get_default_memory_limit(size_t memory) {
    const size_t driver_size = (size_t)256 << 20;
    if (memory >= 2 * driver_size)
        return memory / 2;
    return memory > driver_size + memory / 8 ? memory - driver_size : memory / 8;
}
