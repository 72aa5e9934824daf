// Writes bits without a branch: each call stores eight bytes, and advances past the complete ones.

typedef struct bit_writer {
    global uchar *next;
    ulong bits;
    size_t count; // of the low `bits` that are not yet in a complete byte
} bit_writer;

INLINE void write_bits(bit_writer *writer, uint bits, uint count) {
    writer->bits = writer->bits << count | bits;
    writer->count += count;
    ulong aligned = writer->bits << -writer->count % 64;
#ifdef NATIVE_VECTORS
    UNALIGNED(ulong, writer->next) = swap_bytes(aligned);
#else
    vstore8(as_uchar8(aligned).s76543210, 0, writer->next);
#endif
    writer->next += writer->count / 8;
    writer->count %= 8;
}
