#include "base/machine.h"
#include "support/files.h"

#include <sched.h>

static weft_machine apply_cgroups(const char *membership) {
    weft_machine machine = {.cores = 16, .memory = 1000000};
    file_write_text("membership", membership);
    weft_machine_apply_cgroup_limits(&machine, "membership", "groups");
    return machine;
}

static void the_smallest_ancestor_limit_applies(void **) {
    file_write_text("groups/job/memory.max", "5000\n");
    file_write_text("groups/job/cpu.max", "max 100000\n");
    file_write_text("groups/job/step/memory.max", "max\n");
    file_write_text("groups/job/step/cpu.max", "250000 100000\n");
    weft_machine machine = apply_cgroups("0::/job/step\n");
    assert_int_equal(machine.memory, 5000);
    assert_int_equal(machine.cores, 3);
    assert_int_equal(apply_cgroups("0::/\n").cores, 16);
}

static void a_version_1_container_sees_its_group_at_the_top(void **) {
    file_write_text("groups/memory/memory.limit_in_bytes", "7000\n");
    file_write_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    file_write_text("groups/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    const char *membership = "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\nbroken\n";
    assert_int_equal(apply_cgroups(membership).memory, 7000);
    assert_int_equal(apply_cgroups(membership).cores, 16);
    file_write_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(apply_cgroups(membership).cores, 1);
}

static void affinity_limits_the_cores(void **) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(weft_machine_get_limits().cores, 1);
}

static void the_default_limit_reserves_memory_for_the_driver(void **) {
    static const size_t mebibytes[][2] = {{8192, 4096}, {512, 256}, {384, 128}, {256, 32}};
    for (int i = 0; i < 4; i++)
        assert_int_equal(weft_get_default_memory_limit(mebibytes[i][0] << 20),
                         mebibytes[i][1] << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_limit_reserves_memory_for_the_driver),
        temporary_directory_test(the_smallest_ancestor_limit_applies),
        temporary_directory_test(a_version_1_container_sees_its_group_at_the_top),
        cmocka_unit_test(affinity_limits_the_cores),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
