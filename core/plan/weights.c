#include "plan/weights.h"

#include <limits.h>
#include <math.h>

static double get_center(const weft_sampling *sampling, int i) {
    return sampling->first + weft_min(i, sampling->size - 1) * sampling->step;
}

static double get_weight(const weft_sampling *sampling, int i, int j) {
    const double distance = j - get_center(sampling, i);
    if (sampling->spread == 0)
        return sampling->shape(distance / sampling->scale);
    double weight = 0;
    for (int side = -1; side <= 1; side += 2) {
        double half_distance = distance + side * sampling->spread;
        if (fabs(half_distance) <= sampling->support_radius)
            weight += sampling->shape(half_distance / sampling->scale) / 2;
    }
    return weight;
}

// The input positions within the support of position `i`. An end at the very edge of the support is
// left out if it has no weight, which saves a tap at integer scales.
static weft_span get_support(const weft_sampling *sampling, int i) {
    const double epsilon = 1e-9;
    double low = get_center(sampling, i) - sampling->support_radius - sampling->spread;
    double high = get_center(sampling, i) + sampling->support_radius + sampling->spread;
    weft_span span = {(int)ceil(low - epsilon), (int)floor(high + epsilon) + 1};
    if (span.begin < low + epsilon && fabs(get_weight(sampling, i, span.begin)) < epsilon)
        span.begin++;
    if (span.end - 1 > high - epsilon && fabs(get_weight(sampling, i, span.end - 1)) < epsilon)
        span.end--;
    return span;
}

// The input that the `count` positions from `first` on read between them.
static weft_span get_shared_support(const weft_sampling *sampling, int first, int count, int size) {
    int from = get_support(sampling, first).begin;
    int last = get_support(sampling, first + count - 1).end - 1;
    return (weft_span){weft_clamp(from, 0, size - 1), weft_clamp(last, 0, size - 1) + 1};
}

// Adds up position i's weights in `sums`, which begins at input position `start`.
static double accumulate_weights(const weft_sampling *sampling, int i, int size, int start,
                                 double *sums) {
    weft_span span = get_support(sampling, i);
    double total = 0;
    for (int j = span.begin; j < span.end; j++) {
        double value = get_weight(sampling, i, j);
        sums[weft_clamp(j, 0, size - 1) - start] += value;
        total += value;
    }
    return total;
}

weft_weights weft_compute_weights(weft_builder *builder, const weft_sampling *sampling,
                                  int input_size, weft_axis axis) {
    int rows = builder->on_gpu ? WEFT_GPU_ROW_BLOCK : WEFT_CPU_ROW_BLOCK;
    int group_size = axis == WEFT_Y ? rows : 1;
    int block_size = axis == WEFT_Y ? rows : WEFT_LANES;
    int count = weft_round_up(sampling->size, block_size);
    int tap_count = 1;
    for (int i = 0; i < count; i += group_size)
        tap_count =
            weft_max(tap_count,
                     weft_span_get_length(get_shared_support(sampling, i, group_size, input_size)));
    if (tap_count > INT_MAX / 8 / count) {
        weft_builder_reject(builder, "%d weights for each of %d pixels are too many", tap_count,
                            count);
        return (weft_weights){0};
    }

    int *starts = weft_builder_alloc(builder, count, sizeof(int));
    float *values = weft_builder_alloc(builder, (size_t)count * tap_count, sizeof(float));
    double *sums = weft_builder_alloc(builder, tap_count, sizeof(double));
    for (int i = 0; starts && values && sums && i < count; i++) {
        int from = get_shared_support(sampling, i - i % group_size, group_size, input_size).begin;
        starts[i] = weft_min(from, input_size - tap_count);
        double total = accumulate_weights(sampling, i, input_size, starts[i], sums);
        for (int k = 0; k < tap_count; k++) {
            values[(i / block_size * tap_count + k) * block_size + i % block_size] =
                (float)(sums[k] / total);
            sums[k] = 0;
        }
    }
    return (weft_weights){
        tap_count, block_size, {starts, count}, {values, count * tap_count}, sampling->enlarges};
}
