// Entropy decoding on a CPU, for a chunk of the scan that is small enough to stay in the cache.
//
// Each symbol depends on the one before, which leaves most of a core idle. So a chunk is cut into
// subsequences, and a work-item advances four streams in turn. All but the first start from a
// guess. A Huffman code resynchronizes by itself, so a stream is soon correct, and the stream
// before it finds out where by running on until both are in the same state.

typedef struct scan_input {
    global const jpeg_frame *frame;
    global const jpeg_entropy_tables *tables;
    global const uchar *scan;
    uint mcu_size;     // in coefficients
    uint mcu_capacity; // a stream that has this many MCUs starts no other round
    uint end_position;
} scan_input;

// The streams run this part of a subsequence past the start of the next, to give it time to
// resynchronize.
enum { OVERLAP_DIVISOR = 32 };

// Decodes one step of any kind.
COLD void step_stream(const scan_input *input, global jpeg_stream *stream) {
    jpeg_cursor cursor = stream->cursor;
    uint flags = stream->mcu_flags[cursor.mcu];
    const uint slot_count = input->mcu_size / 64 * JPEG_BLOCK_SLOTS;
    uint coefficient;
    short value =
        decode_step(input->tables, input->scan, slot_count, &cursor, &flags, &coefficient);
    stream->mcu_flags[cursor.mcu] = flags;
    stream->coefficients[cursor.mcu * input->mcu_size + coefficient] = value;
    if (cursor.slot == slot_count)
        cursor = (jpeg_cursor){cursor.position, cursor.mcu + 1, 0};
    stream->cursor = cursor;
}

// Clears what the stream's last use left, which is everything if `is_new`.
INLINE void reset_stream(const scan_input *input, global jpeg_stream *stream, uint position,
                         bool is_new) {
    const uint mcu_count = is_new ? JPEG_STREAM_BLOCKS : stream->cursor.mcu + 1;
    const int block_count = input->mcu_size / 64;
    if (is_new) {
        clear_blocks(stream->coefficients, JPEG_STREAM_BLOCKS);
    } else {
        clear_blocks(stream->coefficients, stream->first_mcu * block_count);
        clear_blocks(stream->coefficients + stream->cleared_end * input->mcu_size,
                     (mcu_count - stream->cleared_end) * block_count);
    }
    for (uint i = 0; i < mcu_count; i++)
        stream->mcu_flags[i] = 0;
    stream->cursor = (jpeg_cursor){position, 0, 0};
    stream->checkpoint_count = stream->first_mcu = stream->end_mcu = stream->cleared_end = 0;
}

// Bits with a 1 after the last valid one, whose position counts the bits that have been consumed.
INLINE ulong load_counted_bits(global const uchar *scan, uint position) {
    return (peek_bits(scan, position) & -256L) | 128;
}

INLINE uint count_consumed_bits(ulong bits) {
    return count_trailing_zeros(bits) - 7;
}

#define FOR_EACH_STREAM(s)                                                                         \
    UNROLLED                                                                                       \
    for (int s = 0; s < JPEG_INTERLEAVED_STREAMS; s++)

// Advances each stream by JPEG_SYMBOLS_PER_ROUND symbols. It stops early at a marker or an invalid
// code, and then returns the index of that stream; otherwise -1.
static __attribute__((noinline)) int decode_round(global const jpeg_entropy_tables *restrict tables,
                                                  global const uchar *restrict scan, uint mcu_size,
                                                  global jpeg_stream *streams) {
    ulong bits[JPEG_INTERLEAVED_STREAMS];
    size_t transitions[JPEG_INTERLEAVED_STREAMS]; // the last of each stream
    global short *outputs[JPEG_INTERLEAVED_STREAMS];
    int stalled_stream = -1;
    FOR_EACH_STREAM(s) {
        transitions[s] = streams[s].cursor.slot;
        outputs[s] = streams[s].coefficients + streams[s].cursor.mcu * mcu_size;
        bits[s] = 128;
    }
    ROLLED
    for (int load = 0; load < JPEG_SYMBOLS_PER_ROUND / 4; load++) {
        FOR_EACH_STREAM(s) {
            streams[s].cursor.position += count_consumed_bits(bits[s]);
            bits[s] = load_counted_bits(scan, streams[s].cursor.position);
        }
        UNROLLED
        for (int step = 0; step < 4; step++) {
            FOR_EACH_STREAM(s) {
                global const jpeg_transition *last = &tables->transitions[transitions[s]];
                uint symbol = look_up_symbol(tables, last->table_offset, bits[s]);
                short value = get_symbol_value(symbol, bits[s]);
                if (UNLIKELY(!symbol)) {
                    uint position = streams[s].cursor.position + count_consumed_bits(bits[s]);
                    ulong reloaded = peek_bits(scan, position);
                    symbol = search_symbol(tables, last->table_offset, reloaded);
                    if (!symbol) {
                        stalled_stream = s;
                        goto stop;
                    }
                    value = get_symbol_value(symbol, reloaded);
                    streams[s].cursor.position = position + get_symbol_length(symbol);
                    bits[s] = load_counted_bits(scan, streams[s].cursor.position);
                } else {
                    bits[s] <<= get_symbol_length(symbol);
                }
                transitions[s] = get_symbol_transition(symbol, last->next_slot);
                outputs[s][tables->transitions[transitions[s]].coefficient] = value;
            }
        }
    }
stop:
    FOR_EACH_STREAM(s) {
        uint slot = tables->transitions[transitions[s]].next_slot;
        uint slot_count = mcu_size / 64 * JPEG_BLOCK_SLOTS;
        streams[s].cursor.position += count_consumed_bits(bits[s]);
        streams[s].cursor.mcu += slot / slot_count;
        streams[s].cursor.slot = slot % slot_count;
    }
    return stalled_stream;
}

// Runs four streams, of which the first has the index `first`, until each has passed the start of
// the next or one of them can go no further.
INLINE void decode_streams(const scan_input *input, global const jpeg_scan_state *state,
                           global jpeg_stream *streams, int first, int stream_count, bool is_new) {
    const uint remaining = input->end_position - state->position;
    const uint length = MIN(state->subsequence_length, remaining / stream_count);
    const uint start = state->position + first * length;
    ROLLED
    for (int s = 0; s < JPEG_INTERLEAVED_STREAMS; s++)
        reset_stream(input, &streams[s], start + s * length, is_new);
    for (int round = 0; round < JPEG_STREAM_CHECKPOINTS; round++) {
        bool is_finished = true, is_blocked = false;
        FOR_EACH_STREAM(s) {
            jpeg_cursor cursor = streams[s].checkpoints[round] = streams[s].cursor;
            streams[s].checkpoint_count = round + 1;
            is_finished &= cursor.position >= start + (s + 1) * length + length / OVERLAP_DIVISOR ||
                           first + s == stream_count - 1;
            is_blocked |=
                cursor.position >= input->end_position || cursor.mcu >= input->mcu_capacity;
        }
        if (is_finished || is_blocked || round == JPEG_STREAM_CHECKPOINTS - 1)
            break;
        int stalled_stream = decode_round(input->tables, input->scan, input->mcu_size, streams);
        if (stalled_stream >= 0)
            step_stream(input, &streams[stalled_stream]);
    }
}

// Advances a correct stream until it meets a checkpoint of the next. Returns that checkpoint's
// index, or -1 if the two do not meet.
INLINE int find_meeting_point(const scan_input *input, global jpeg_stream *stream,
                              global const jpeg_stream *next) {
    for (int i = 0; i < next->checkpoint_count; i++) {
        const jpeg_cursor checkpoint = next->checkpoints[i];
        while (stream->cursor.position < checkpoint.position) {
            if (stream->cursor.mcu >= input->mcu_capacity ||
                stream->cursor.position >= input->end_position)
                return -1;
            step_stream(input, stream);
        }
        // The states must also agree on whether a marker has been passed.
        if (stream->cursor.position == checkpoint.position &&
            stream->cursor.slot == checkpoint.slot && checkpoint.slot > 0)
            return i;
    }
    return -1;
}

// Checks the flags of the stream's valid MCUs, and undoes DC prediction in them.
INLINE void resolve_mcus(const scan_input *input, global jpeg_stream *stream,
                         jpeg_scan_state *state) {
    global const jpeg_frame *frame = input->frame;
    const int luma_count = frame->layout.luma_block_count, interval = frame->restart_interval;
    int luma = state->dc_predictions[0], cb = state->dc_predictions[1],
        cr = state->dc_predictions[2];
    int next_marker = MIN((state->decoded_mcu_count + interval - 1) / interval * interval,
                          frame->layout.mcu_count);
    stream->mcu_offset = state->decoded_mcu_count - stream->first_mcu;
    for (int mcu = stream->first_mcu; mcu < stream->end_mcu; mcu++) {
        const int index = stream->mcu_offset + mcu;
        if (UNLIKELY(stream->mcu_flags[mcu] || index == next_marker)) {
            state->is_irregular |= !has_expected_flags(frame, index, stream->mcu_flags[mcu]);
            next_marker = MIN(index + interval, frame->layout.mcu_count);
            luma = cb = cr = 0;
        }
        global short *block = stream->coefficients + mcu * input->mcu_size;
        ROLLED
        for (int i = 0; i < luma_count; i++, block += 64)
            luma = *block += luma;
        if (frame->layout.component_count > 1) {
            cb = block[0] += cb;
            cr = block[64] += cr;
        }
    }
    state->dc_predictions[0] = luma;
    state->dc_predictions[1] = cb;
    state->dc_predictions[2] = cr;
    state->decoded_mcu_count = stream->mcu_offset + stream->end_mcu;
}

// Accepts the streams up to the first that its predecessor does not meet. The next chunk starts
// there, so a scan that never resynchronizes costs a fixed factor more than one that does.
INLINE void join_streams(const scan_input *input, global jpeg_scan_state *shared_state,
                         global jpeg_stream *streams, int stream_count, int target_block_count) {
    jpeg_scan_state state = *shared_state;
    const uint start = state.position;
    const int start_mcu = state.decoded_mcu_count;
    int first_mcu = 0; // of the next stream, or -1 if it is not accepted
    for (int s = 0; s < stream_count && first_mcu >= 0; s++) {
        global jpeg_stream *stream = &streams[s];
        int meeting = s + 1 < stream_count ? find_meeting_point(input, stream, stream + 1) : -1;
        // It ends at the end of an MCU, and the first stream has at least one.
        while (stream->cursor.slot > 0 || stream->mcu_flags[stream->cursor.mcu] ||
               stream->cursor.mcu == 0)
            step_stream(input, stream);
        stream->first_mcu = stream->cleared_end = first_mcu;
        stream->end_mcu = stream->cursor.mcu;
        first_mcu = meeting < 0 ? -1 : (int)stream[1].checkpoints[meeting].mcu + 1;
        state.position = stream->cursor.position;
        resolve_mcus(input, stream, &state);
    }
    ulong block_count = (ulong)(state.decoded_mcu_count - start_mcu) * input->mcu_size / 64;
    ulong length = (ulong)(state.position - start) * target_block_count / block_count;
    state.subsequence_length = MIN(length, 4UL * JPEG_SYMBOLS_PER_ROUND * JPEG_STREAM_CHECKPOINTS);
    *shared_state = state;
}

// Decodes and transforms MCUs from `begin` up to `end`, until the window ends. MCUs beyond `end`
// stay in the streams for the next launch. Each work-item has four streams.
kernel void jpeg_decode(global const jpeg_frame *frame, global const jpeg_entropy_tables *tables,
                        global const uchar *scan, global jpeg_scan_state *state,
                        global jpeg_stream *streams, int stream_count, int steps, int is_new,
                        int begin, int end, global uchar *samples, jpeg_plane_offsets offsets) {
    const uint mcu_size = 64 * frame->layout.mcu_block_count;
    const uint capacity = 64 * (JPEG_STREAM_BLOCKS - JPEG_ROUND_BLOCKS) / mcu_size - 2;
    const scan_input input = {frame, tables, scan, mcu_size, capacity, state->end_position};
    const plane_output output = {samples, offsets, state};
    const int first = JPEG_INTERLEAVED_STREAMS * get_global_id(0);
    // Alone, the streams fit the core's own cache. Otherwise longer ones save launches.
    const int target_block_count = JPEG_STREAM_BLOCKS / (steps == JPEG_ALL_STEPS ? 6 : 3);
    for (;;) {
        // The scan ends with a marker before one more MCU, which must be decoded to be checked.
        bool needs_chunk = state->decoded_mcu_count <= begin;
        if (state->is_irregular || (needs_chunk && state->position >= input.end_position))
            return;
        if (needs_chunk && steps & JPEG_STEP_DECODE) {
            decode_streams(&input, state, streams + first, first, stream_count, is_new);
            is_new = false;
        }
        if (needs_chunk && steps & JPEG_STEP_JOIN)
            join_streams(&input, state, streams, stream_count, target_block_count);
        ROLLED
        for (int s = 0; s < JPEG_INTERLEAVED_STREAMS && steps & JPEG_STEP_TRANSFORM; s++) {
            global jpeg_stream *stream = &streams[first + s];
            const int offset = stream->mcu_offset, stream_end = MIN(stream->end_mcu, end - offset);
            if (stream->end_mcu == 0 || stream->cleared_end >= stream_end)
                continue;
            transform_mcus(frame, stream->coefficients + stream->cleared_end * mcu_size,
                           offset + stream->cleared_end, offset + stream_end, true, &output);
            stream->cleared_end = stream_end;
        }
        if (steps != JPEG_ALL_STEPS)
            return;
        begin = MIN(state->decoded_mcu_count, end);
        if (state->decoded_mcu_count >= end + (end == frame->layout.mcu_count))
            return;
    }
}
