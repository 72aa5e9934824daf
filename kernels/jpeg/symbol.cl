// Decodes one Huffman symbol of a scan without stuffing. `bits` holds the next bits of the scan,
// the first in the most significant position.

// At least 33 valid bits from `position` on, and 57 with native vectors.
INLINE ulong peek_bits(global const uchar *scan, uint position) {
#ifdef NATIVE_VECTORS
    return swap_bytes(UNALIGNED(ulong, scan + position / 8)) << position % 8;
#else
    global const uchar4 *words = (global const uchar4 *)scan + position / 32;
    return upsample(as_uint(words[0].s3210), as_uint(words[1].s3210)) << position % 32;
#endif
}

// The symbol if the lookup table at `table_offset` has it, else 0.
INLINE uint look_up_symbol(global const jpeg_entropy_tables *tables, size_t table_offset,
                           ulong bits) {
    return tables->symbols[table_offset + (bits >> (64 - JPEG_LOOKUP_BITS))];
}

// Any symbol, or 0 if `bits` starts with no code.
INLINE uint search_symbol(global const jpeg_entropy_tables *tables, uint table_offset, ulong bits) {
    const uint table_index = table_offset >> JPEG_LOOKUP_BITS; // odd for an AC table
    global const jpeg_canonical_table *table = &tables->canonical[table_index];
    uint prefix = bits >> 47, length = 1; // 16 bits of code, and one of the value
    // A short code is here only if its value is long.
    if ((int)(prefix >> 8) >= table->code_ends[9])
        length = 10;
    ROLLED
    for (; length <= 16; length++) {
        int code = prefix >> (17 - length);
        if (code < table->code_ends[length])
            return jpeg_make_symbol(code, length,
                                    table->values[code + table->value_offsets[length]],
                                    table_index % 2, prefix >> (16 - length) & 1);
    }
    return 0;
}

INLINE uint get_symbol_length(uint symbol) {
    return symbol % 64;
}

INLINE short get_symbol_value(uint symbol, ulong bits) {
    return (short)((bits >> -symbol % 64) + (symbol >> 16));
}

// The entry in `transitions` for the slot that the symbol sets.
INLINE size_t get_symbol_transition(uint symbol, size_t slot) {
    return slot + (uchar)(symbol >> 8);
}

// The position after the marker that follows `position` and its padding bits, or 0 if none does.
INLINE uint skip_marker(global const uchar *scan, uint position) {
    uint aligned = (position + 7) & -8;
    bool is_marker = peek_bits(scan, aligned) >> 32 == UINT_MAX && scan[aligned / 8 + 4] == 0;
    return is_marker ? aligned + 8 * JPEG_MARKER_SIZE : 0;
}

// Advances the cursor by a symbol of any length, a marker or an invalid code, within an MCU of
// `slot_count` slots, and adds to `*flags`. Returns the value for `*coefficient`, which is 0 unless
// there was a symbol. A marker ends an incomplete MCU, so that a wrong start recovers there.
INLINE short decode_step(global const jpeg_entropy_tables *tables, global const uchar *scan,
                         uint slot_count, jpeg_cursor *cursor, uint *flags, uint *coefficient) {
    const ulong bits = peek_bits(scan, cursor->position);
    const uint table_offset = tables->transitions[cursor->slot].table_offset;
    uint symbol = look_up_symbol(tables, table_offset, bits);
    if (UNLIKELY(!symbol))
        symbol = search_symbol(tables, table_offset, bits);
    if (UNLIKELY(!symbol)) {
        uint after_marker = skip_marker(scan, cursor->position);
        if (after_marker && cursor->slot == 0 && !*flags) {
            cursor->position = after_marker;
            *flags = JPEG_MCU_FOLLOWS_MARKER;
        } else {
            cursor->position += after_marker ? 0 : 1;
            cursor->slot = slot_count;
            *flags |= JPEG_MCU_IS_INVALID;
        }
        *coefficient = 0;
        return 0;
    }
    const jpeg_transition transition =
        tables->transitions[get_symbol_transition(symbol, cursor->slot)];
    cursor->position += get_symbol_length(symbol);
    cursor->slot = transition.next_slot;
    *coefficient = transition.coefficient;
    return get_symbol_value(symbol, bits);
}

// Whether the MCU of this index in the image has the flags that it must have. The end of the scan
// is a marker before one more MCU, whose padding is no valid code.
INLINE bool has_expected_flags(global const jpeg_frame *frame, int mcu, uint flags) {
    if (mcu >= frame->layout.mcu_count)
        return mcu > frame->layout.mcu_count || flags & JPEG_MCU_FOLLOWS_MARKER;
    return flags == (mcu > 0 && mcu % frame->restart_interval == 0 ? JPEG_MCU_FOLLOWS_MARKER : 0);
}
