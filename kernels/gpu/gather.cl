// The scalar counterparts of the gathers in cpu/gather.cl.

INLINE planes gather_table_entries(global const float *table, int index, int count) {
    planes p = {{0}};
    FOR_EACH_CHANNEL (i, count)
        p.at[i] = table[index + i];
    return p;
}

INLINE lane look_up_16_entries(global const float *table, int index) {
    return table[index & 15];
}

INLINE bool is_true_in_all_lanes(int mask) {
    return mask;
}
