// Copies `count` vectors for each work-item. Benchmarks use its throughput as the baseline.
kernel void copy(global const uint4 *restrict source, global uint4 *restrict target, int count) {
    size_t first = get_global_id(0) * count;
    for (int i = 0; i < count; i++)
        target[first + i] = source[first + i];
}
