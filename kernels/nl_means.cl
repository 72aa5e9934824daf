// Non-local means. For each search offset, the patch distances of a tile are a separable box filter
// of its squared differences, so the cost is linear in the patch radius.
#include "power.cl"
#include "scratch_layout.h"

#define TILE_WIDTH (LANES > 1 ? NL_MEANS_CPU_TILE_WIDTH : NL_MEANS_GPU_TILE_WIDTH)
#define TILE_HEIGHT NL_MEANS_TILE_HEIGHT
#define COLOR_CHANNELS (CHANNELS < 3 ? 1 : 3)
#define UNALIGNED_FLOATS(address) UNALIGNED(float, address)

// Planes in scratch. All have one pitch, and begin at their own halo.
typedef struct {
    int pitch, plane_pitch;
    global float *pixels; // premultiplied
    global float *squares, *columns;
    global float *sums; // of each color, and then of the weights
} patch_planes;

// `center_area` and `shifted_area` are the corners of the two areas that are compared.
INLINE void sum_differences(tile_task task, patch_planes scratch, global const float *center_area,
                            global const float *shifted_area, int patch_radius) {
    FOR_EACH_PIXEL (x, y, TILE_WIDTH + 2 * patch_radius, task.height + 2 * patch_radius) {
        const int offset = y * scratch.pitch + x;
        lane sum = 0;
        FOR_EACH_CHANNEL (c, COLOR_CHANNELS) {
            lane difference = UNALIGNED_FLOATS(center_area + c * scratch.plane_pitch + offset) -
                              UNALIGNED_FLOATS(shifted_area + c * scratch.plane_pitch + offset);
            sum += difference * difference;
        }
        UNALIGNED_FLOATS(scratch.squares + offset) = sum;
    }
    synchronize_work_group();
    FOR_EACH_PIXEL (x, y, TILE_WIDTH + 2 * patch_radius, task.height) {
        const int offset = y * scratch.pitch + x;
        lane sum = UNALIGNED_FLOATS(scratch.squares + offset);
        UNROLLED
        for (int k = 1; k <= 2 * patch_radius; k++)
            sum += UNALIGNED_FLOATS(scratch.squares + offset + k * scratch.pitch);
        UNALIGNED_FLOATS(scratch.columns + offset) = sum;
    }
    synchronize_work_group();
}

// `shifted_area` is the pixel that the tile's first is compared with.
INLINE void accumulate_neighbors(tile_task task, patch_planes scratch,
                                 global const float *shifted_area, int patch_radius,
                                 float falloff) {
    FOR_EACH_PIXEL (x, y, TILE_WIDTH, task.height) {
        const int offset = y * scratch.pitch + x;
        lane distance = UNALIGNED_FLOATS(scratch.columns + offset);
        UNROLLED
        for (int k = 1; k <= 2 * patch_radius; k++)
            distance += UNALIGNED_FLOATS(scratch.columns + offset + k);
        lane weight = lane_exp2(lane_max(distance * -falloff, -60));
        FOR_EACH_CHANNEL (c, COLOR_CHANNELS + 1) {
            lane v = c < CHANNELS
                         ? UNALIGNED_FLOATS(shifted_area + c * scratch.plane_pitch + offset)
                         : 1;
            UNALIGNED_FLOATS(scratch.sums + (c * TILE_HEIGHT + y) * TILE_WIDTH + x) += weight * v;
        }
    }
}

// A weight is 2 to the power of minus `falloff` times the patches' summed squared differences.
INLINE void nl_means(tile_task task, int patch_radius, float falloff) {
    const int search_radius = task.radius - patch_radius;
    patch_planes scratch = {get_nl_means_pitch(TILE_WIDTH, task.radius, LANES)};
    scratch.plane_pitch = scratch.pitch * (TILE_HEIGHT + 2 * task.radius);
    scratch.pixels = (global float *)(task.scratch + BOUNCE_SIZE);
    scratch.squares = scratch.pixels + CHANNELS * scratch.plane_pitch + LANES;
    scratch.columns = scratch.squares + scratch.pitch * (TILE_HEIGHT + 2 * patch_radius);
    scratch.sums = scratch.columns + scratch.pitch * TILE_HEIGHT;

    FOR_EACH_PIXEL (x, y, scratch.pitch, task.height + 2 * task.radius) {
        planes p = to_planes(
            premultiply_pixel_alpha(read_task_input(task, x - task.radius, y - task.radius)),
            CHANNELS);
        FOR_EACH_CHANNEL (c, CHANNELS)
            UNALIGNED_FLOATS(scratch.pixels + c * scratch.plane_pitch + y * scratch.pitch + x) =
                p.at[c];
    }
    FOR_EACH_PIXEL (x, y, TILE_WIDTH, (COLOR_CHANNELS + 1) * TILE_HEIGHT)
        UNALIGNED_FLOATS(scratch.sums + y * TILE_WIDTH + x) = 0;
    synchronize_work_group();
    ROLLED
    for (int dy = 0; dy <= 2 * search_radius; dy++)
        ROLLED
    for (int dx = 0; dx <= 2 * search_radius; dx++) {
        global const float *shifted_area = scratch.pixels + dy * scratch.pitch + dx;
        sum_differences(task, scratch, scratch.pixels + search_radius * (scratch.pitch + 1),
                        shifted_area, patch_radius);
        accumulate_neighbors(task, scratch, shifted_area + patch_radius * (scratch.pitch + 1),
                             patch_radius, falloff);
    }
    synchronize_work_group();
    FOR_EACH_PIXEL (x, y, task.width, task.height) {
        planes sums = {{0}};
        FOR_EACH_CHANNEL (c, COLOR_CHANNELS + 1)
            sums.at[c] = UNALIGNED_FLOATS(scratch.sums + (c * TILE_HEIGHT + y) * TILE_WIDTH + x);
        pixel mean = unpremultiply_pixel_alpha(from_planes(sums, COLOR_CHANNELS + 1));
        mean.a = read_task_input(task, x, y).a;
        write_task_output(task, x, y, mean);
    }
    synchronize_work_group();
}
