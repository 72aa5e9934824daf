// Entropy decoding on a GPU, where each work-item takes the MCUs that start in one subsequence.
//
// A work-item first guesses that an MCU starts where its subsequence does. A Huffman code
// resynchronizes by itself, so the position where it ends is usually correct even so. Whoever
// started elsewhere than its predecessor ended decodes again, until nothing changes. Prefix sums
// then give each work-item its first MCU and its DC predictions, and it writes the coefficients.

typedef struct scan_input {
    global const jpeg_frame *frame;
    global const jpeg_entropy_tables *tables;
    global const uchar *scan;
    uint start_position, end_position, subsequence_length;
} scan_input;

// Decodes the MCUs that start between `run->end` and `end_position`, and adds them to `run`. With
// `coefficients`, it writes those of the MCUs from `begin` up to `end` and checks their flags.
// Returns false if the flags are wrong.
INLINE bool decode_mcus(const scan_input *input, uint end_position, jpeg_mcu_run *run,
                        global short *coefficients, int begin, int end) {
    global const jpeg_frame *frame = input->frame;
    const uint block_count = frame->layout.mcu_block_count,
               luma_count = frame->layout.luma_block_count;
    const uint slot_count = JPEG_BLOCK_SLOTS * block_count;
    jpeg_cursor cursor = {run->end, 0, 0};
    uint flags = 0;
    bool is_valid = true;
    while (cursor.position < end_position || cursor.slot > 0 || flags) {
        const uint slot = cursor.slot, block = slot / JPEG_BLOCK_SLOTS;
        uint coefficient;
        short value =
            decode_step(input->tables, input->scan, slot_count, &cursor, &flags, &coefficient);
        if (UNLIKELY(cursor.slot == 0)) {
            run->has_marker = true;
            run->dc_sums[0] = run->dc_sums[1] = run->dc_sums[2] = 0;
            continue;
        }
        if (slot % JPEG_BLOCK_SLOTS == 0)
            value = block < luma_count    ? (run->dc_sums[0] += value)
                    : block == luma_count ? (run->dc_sums[1] += value)
                                          : (run->dc_sums[2] += value);
        const int mcu = run->mcu_count;
        if (coefficients && value && mcu >= begin && mcu < end)
            coefficients[64 * block_count * (mcu - begin) + coefficient] = value;
        if (cursor.slot == slot_count) {
            if (coefficients)
                is_valid &= has_expected_flags(frame, mcu, flags);
            run->mcu_count++;
            cursor.slot = flags = 0;
        }
    }
    run->end = cursor.position;
    return is_valid;
}

// `first`, followed by `second`.
INLINE jpeg_mcu_run concatenate_runs(jpeg_mcu_run first, jpeg_mcu_run second) {
    UNROLLED
    for (int c = 0; c < JPEG_MAX_COMPONENTS; c++)
        first.dc_sums[c] = (short)(second.dc_sums[c] + (second.has_marker ? 0 : first.dc_sums[c]));
    first.end = second.end;
    first.mcu_count += second.mcu_count;
    first.has_marker |= second.has_marker;
    return first;
}

// Where a subsequence starts, and the one before it ends.
INLINE uint get_subsequence_start(const scan_input *input, int subsequence) {
    ulong start = input->start_position + (ulong)MAX(subsequence, 0) * input->subsequence_length;
    return MIN(start, input->end_position);
}

typedef struct group_memory {
    jpeg_mcu_run runs[JPEG_GROUP_SIZE];
    int has_changed;
} group_memory;

// Synchronizes the subsequences of one group. The work-item `leader` starts at `leader_position`,
// and those before it are idle. Leaves in `prefixes` the run from the group's start to the end of
// each subsequence, and returns the number of iterations.
INLINE int synchronize_group(const scan_input *input, int group, int leader, uint leader_position,
                             global jpeg_mcu_run *prefixes, local group_memory *memory) {
    const int item = get_local_id(0);
    const int subsequence = group * JPEG_GROUP_SUBSEQUENCES + item - JPEG_GROUP_OVERLAP;
    uint begin = item == leader ? leader_position : get_subsequence_start(input, subsequence);
    bool is_stale = item >= leader;
    int iteration_count = 0;
    for (bool has_changed = true; has_changed; iteration_count++) {
        if (is_stale) {
            jpeg_mcu_run run = {begin, begin, 0, false, {0, 0, 0}};
            decode_mcus(input, get_subsequence_start(input, subsequence + 1), &run, 0, 0, 0);
            memory->runs[item] = run;
        }
        if (item == 0)
            memory->has_changed = false;
        barrier(CLK_LOCAL_MEM_FENCE);
        is_stale = item > leader && memory->runs[item - 1].end != begin;
        if (is_stale) {
            begin = memory->runs[item - 1].end;
            atomic_or(&memory->has_changed, true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        has_changed = memory->has_changed;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item >= JPEG_GROUP_OVERLAP) {
        jpeg_mcu_run prefix = memory->runs[JPEG_GROUP_OVERLAP];
        for (int i = JPEG_GROUP_OVERLAP + 1; i <= item; i++)
            prefix = concatenate_runs(prefix, memory->runs[i]);
        prefixes[subsequence] = prefix;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return iteration_count;
}

// A scan that does not resynchronize is decoded one subsequence at a time. Beyond this many
// iterations, which take about 50 ms, libjpeg is faster.
enum { MAX_REPAIR_ITERATIONS = 2048 };

// Repairs the groups that did not start where their predecessor ended. Leaves in `origins` the run
// from the start of the image to the start of each group, and advances `state` past the window.
INLINE void chain_groups(const scan_input *input, global jpeg_scan_state *state, int group_count,
                         global jpeg_mcu_run *prefixes, global jpeg_mcu_run *origins,
                         local group_memory *memory) {
    jpeg_mcu_run origin = {0, input->start_position, state->decoded_mcu_count, false, {0, 0, 0}};
    UNROLLED
    for (int c = 0; c < JPEG_MAX_COMPONENTS; c++)
        origin.dc_sums[c] = state->dc_predictions[c];
    int iteration_count = 0;
    for (int group = 0; group < group_count; group++) {
        global const jpeg_mcu_run *total = &prefixes[(group + 1) * JPEG_GROUP_SUBSEQUENCES - 1];
        if (total->begin != origin.end && iteration_count < MAX_REPAIR_ITERATIONS)
            iteration_count +=
                synchronize_group(input, group, JPEG_GROUP_OVERLAP, origin.end, prefixes, memory);
        if (get_local_id(0) == 0)
            origins[group] = origin;
        origin = concatenate_runs(origin, *total);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        state->position = origin.end;
        state->decoded_mcu_count = origin.mcu_count;
        state->is_irregular |= iteration_count >= MAX_REPAIR_ITERATIONS;
        UNROLLED
        for (int c = 0; c < JPEG_MAX_COMPONENTS; c++)
            state->dc_predictions[c] = origin.dc_sums[c];
    }
}

// The group clears its MCUs from `begin` up to `end`, and each work-item writes the values that
// are not zero. `prefixes` starts with the group's own.
INLINE void write_group(const scan_input *input, global jpeg_scan_state *state,
                        global const jpeg_mcu_run *prefixes, jpeg_mcu_run origin,
                        global short *coefficients, int begin, int end) {
    const int item = get_local_id(0), rows_per_mcu = 8 * input->frame->layout.mcu_block_count;
    const int group_end = origin.mcu_count + prefixes[JPEG_GROUP_SUBSEQUENCES - 1].mcu_count;
    const int first_row = (CLAMP(origin.mcu_count, begin, end) - begin) * rows_per_mcu;
    const int end_row = (CLAMP(group_end, begin, end) - begin) * rows_per_mcu;
    for (int row = first_row + item; row < end_row; row += JPEG_GROUP_SIZE)
        BLOCK_ROW(short, coefficients, row) = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (item >= JPEG_GROUP_SUBSEQUENCES)
        return;
    jpeg_mcu_run run = item ? concatenate_runs(origin, prefixes[item - 1]) : origin;
    // The MCU after the last one shows whether the scan ends there.
    if (origin.mcu_count + prefixes[item].mcu_count > begin && run.mcu_count <= end &&
        !decode_mcus(input, prefixes[item].end, &run, coefficients, begin, end))
        atomic_or(&state->is_irregular, true);
}

// The phases of a window, each a launch. `coefficients` starts with the MCU `begin`.
kernel __attribute__((reqd_work_group_size(JPEG_GROUP_SIZE, 1, 1))) void
jpeg_decode(global const jpeg_frame *frame, global const jpeg_entropy_tables *tables,
            global const uchar *scan, global jpeg_scan_state *state, uint start_position,
            global jpeg_mcu_run *prefixes, int group_count, int phase, global short *coefficients,
            int begin, int end) {
    local group_memory memory;
    const scan_input input = {
        frame, tables, scan, start_position, state->end_position, state->subsequence_length};
    global jpeg_mcu_run *origins = prefixes + group_count * JPEG_GROUP_SUBSEQUENCES;
    const int group = get_group_id(0), first = group * JPEG_GROUP_SUBSEQUENCES;
    if (phase == JPEG_PHASE_SYNCHRONIZE)
        synchronize_group(&input, group, 0,
                          get_subsequence_start(&input, first - JPEG_GROUP_OVERLAP), prefixes,
                          &memory);
    else if (phase == JPEG_PHASE_CHAIN)
        chain_groups(&input, state, group_count, prefixes, origins, &memory);
    else
        write_group(&input, state, prefixes + first, origins[group], coefficients, begin, end);
}
