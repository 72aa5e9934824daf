// The GPU schedule on a device with small work-groups and little local memory gives the same pixels
// as the CPU schedule, which the reference tests check and which depends on neither limit.
#include "runtime/context.h"
#include "support/planar_image.h"

#include <stdlib.h>

static void assert_schedules_agree(weft_context *gpu_context, const char *chain,
                                   weft_image_layout output_layout) {
    void *cpu_context;
    assert_int_equal(open_cpu_schedule_context(&cpu_context), 0);
    planar_image input =
        create_planar_image(301, 37, weft_make_interleaved_layout(parse_pixel_format("rgb8")));
    uint64_t seed = 1;
    for (size_t i = 0; i < weft_pixels_get_extent(input.planes); i++)
        ((uint8_t *)input.planes[0].data)[i] = (uint8_t)((next_random(&seed) >> 8) % 200);
    planar_run run = {chain, .output_layout = output_layout};
    planar_image expected = run_planar_pipeline(cpu_context, &input, &run);
    planar_image actual = run_planar_pipeline(gpu_context, &input, &run);
    assert_planar_images_close(&actual, &expected, 1, chain);
    free_planar_image(&input);
    free_planar_image(&expected);
    free_planar_image(&actual);
    close_schedule_context(&cpu_context);
}

static void test_each_type_of_kernel_fits_the_limits(void **state) {
    static const char *const chains[] = {"equalize", "unsharp sigma=1", "resize scale=0.6",
                                         "median radius=5"};
    weft_context *context = *state;
    context->devices[0]->local_memory = 16 * 1024;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++)
        assert_schedules_agree(context, chains[i],
                               weft_make_interleaved_layout(parse_pixel_format("rgb8")));
}

static void test_work_groups_of_one_exchange_chroma(void **state) {
    weft_context *context = *state;
    context->devices[0]->max_group_size = 1;
    assert_schedules_agree(context, "resize scale=0.6", weft_make_jfif_layout(2, 2));
}

int main() {
    setenv("POCL_MAX_WORK_GROUP_SIZE", "64", false);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_type_of_kernel_fits_the_limits),
        cmocka_unit_test(test_work_groups_of_one_exchange_chroma),
    };
    return cmocka_run_group_tests(tests, open_gpu_schedule_context, close_schedule_context);
}
