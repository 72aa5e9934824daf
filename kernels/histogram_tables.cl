// Computes filters' lookup tables from histograms (kernels/reduce.cl). Sums are integers, so that
// the result is independent of the device and of the band count.

INLINE bool is_first_work_item(histogram h) {
    return h.begin == 0;
}

// The level of the sample at index `rank` in sorted order, if there is one. `preceding_count` is
// the number of samples below level `h.begin`.
INLINE int find_level_at_rank(histogram h, uint preceding_count, uint rank) {
    int level = h.begin;
    while (level < h.end && (preceding_count += h.counts[level]) <= rank)
        level++;
    return group_reduce_sum(h, level - h.begin);
}

// Stores the black point and the gain, as floats. `darkest` and `brightest` are the fractions to
// clip, in millionths.
INLINE void find_range(histogram h, float darkest, float brightest) {
    uint local_count = sum_assigned_counts(h),
         preceding_count = group_exclusive_scan(h, local_count);
    ulong total = group_reduce_sum(h, local_count);
    int low = find_level_at_rank(h, preceding_count, total * (uint)darkest / 1000000);
    int high =
        find_level_at_rank(h, preceding_count, total - 1 - total * (uint)brightest / 1000000);
    if (is_first_work_item(h)) {
        float black = histogram_level_to_value(low, LEVEL_COUNT),
              white = histogram_level_to_value(high, LEVEL_COUNT);
        ((global float *)h.table)[0] = low < high ? black : 0;
        ((global float *)h.table)[1] = low < high ? 1 / (white - black) : 1;
    }
}

INLINE void store_curve_entry(histogram h, int level, float v) {
    ((global ushort *)h.table)[level] = (v < 0 ? 0 : v > 1 ? 1 : v) * 65535 + 0.5f;
    if (level == LEVEL_COUNT - 1) // load_curve_entries reads one more
        ((global ushort *)h.table)[LEVEL_COUNT] = 0;
}

// Stores the cumulative distribution function, excluding the samples of the darkest occupied level.
INLINE void find_ranks(histogram h) {
    uint local_count = sum_assigned_counts(h), sum = group_exclusive_scan(h, local_count),
         total = group_reduce_sum(h, local_count);
    int first = find_level_at_rank(h, sum, 0);
    uint darkest = total ? h.counts[first] : 0;
    float scale = 1.0f / (total - darkest);
    FOR_EACH_LEVEL (level, h) {
        sum += h.counts[level];
        store_curve_entry(h, level,
                          total == darkest ? histogram_level_to_value(level, LEVEL_COUNT)
                                           : (sum ? sum - darkest : 0) * scale);
    }
}

// Clipping works on 256 ranges of levels, so that a limit means the same at every depth. A
// work-item's levels are whole ranges.
#define RANGE_SIZE (LEVEL_COUNT / 256)

INLINE ulong count_range(histogram h, int first_level) {
    ulong count = 0;
    for (int level = first_level; level < first_level + RANGE_SIZE; level++)
        count += h.counts[level];
    return count << 16;
}

// A cumulative curve, after counts above `clip` times the mean are spread over all levels. Counts
// have 16 fractional bits.
INLINE void find_limited_ranks(histogram h, float clip) {
    ulong total = group_reduce_sum(h, sum_assigned_counts(h)) << 16;
    ulong limit = total * (clip / 256), local_count = 0;
    for (int first = h.begin; first < h.end; first += RANGE_SIZE)
        local_count += min(count_range(h, first), limit);
    ulong sum = group_exclusive_scan(h, local_count),
          excess = total - group_reduce_sum(h, local_count);
    for (int first = h.begin; first < h.end; first += RANGE_SIZE) {
        ulong count = count_range(h, first), clipped = min(count, limit);
        float weight = count ? 65536 * ((float)clipped / count) : 0;
        uint partial_count = 0;
        for (int level = first; level < first + RANGE_SIZE; level++) {
            partial_count += h.counts[level];
            float rank = sum + partial_count * weight + excess * ((level + 1.0f) / LEVEL_COUNT);
            store_curve_entry(h, level,
                              total ? rank / total : histogram_level_to_value(level, LEVEL_COUNT));
        }
        sum += clipped;
    }
}

// In proportion to the variance between two classes, given their sizes and their sums of levels.
// Near its peak it changes by too little for a float, so this works in 64-bit fixed point.
INLINE ulong compute_class_variance(ulong dark, ulong dark_sum, ulong light, ulong light_sum,
                                    int unused_bits) {
    int shift = unused_bits - 16;
    ulong mean_difference = ((light_sum << shift) / light - (dark_sum << shift) / dark)
                            << (48 - shift);
    return mul_hi(mul_hi(mean_difference, mean_difference), dark * light << (2 * unused_bits - 62));
}

// Otsu's threshold, as a float: half a 16-bit step above the dark class's last level.
INLINE void find_otsu_level(histogram h) {
    ulong local_count = sum_assigned_counts(h), local_sum = 0;
    FOR_EACH_LEVEL (level, h)
        local_sum += (ulong)h.counts[level] * level;
    ulong dark = group_exclusive_scan(h, local_count), total = group_reduce_sum(h, local_count);
    ulong dark_sum = group_exclusive_scan(h, local_sum), sum = group_reduce_sum(h, local_sum);
    int unused_bits = clz(total | 1), best_level = 0;
    ulong best = 0;
    FOR_EACH_LEVEL (level, h) {
        dark += h.counts[level];
        dark_sum += (ulong)h.counts[level] * level;
        if (!h.counts[level] || dark == total)
            continue;
        ulong score =
            1 + compute_class_variance(dark, dark_sum, total - dark, sum - dark_sum, unused_bits);
        best_level = score > best ? level : best_level;
        best = score > best ? score : best;
    }
    ulong global_best = group_reduce_max(h, best);
    best_level =
        LEVEL_COUNT - group_reduce_max(h, best == global_best ? LEVEL_COUNT - best_level : 0);
    if (is_first_work_item(h))
        *(global float *)h.table =
            global_best ? histogram_level_to_value(best_level, LEVEL_COUNT) + 0.5f / 65535 : 0.5f;
}
