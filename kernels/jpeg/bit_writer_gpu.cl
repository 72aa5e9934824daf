// Writes bits into zeroed words that neighboring work-items share, or only counts them.

typedef struct bit_writer {
    global uint *words; // null to count
    uint position;      // of the next bit
    uint word;          // the bits so far of the word at that position, from the top
} bit_writer;

INLINE void flush_word(const bit_writer *writer) {
    if (writer->words && writer->word)
        atomic_or(writer->words + writer->position / 32, as_uint(as_uchar4(writer->word).s3210));
}

INLINE void write_bits(bit_writer *writer, uint bits, uint count) {
    uint filled = writer->position % 32 + count;
    ulong aligned = (ulong)bits << (64 - filled);
    writer->word |= aligned >> 32;
    if (filled >= 32) {
        flush_word(writer);
        writer->word = aligned;
    }
    writer->position += count;
}
