// 8-bit pixels. A GPU converts between floats and integers at an eighth of the rate at which it
// adds, so these put the byte in the low bits of 2^23 instead.

#define BYTES_BIAS 8388608.0f

// Each of these gives values that are BYTES_BIAS too large.
INLINE planes unpack_biased_bytes(uint word) {
    planes p;
#ifdef __NV_CL_C_VERSION // its compiler takes two or three instructions for this one
    FOR_EACH_CHANNEL (c, 4)
        asm("prmt.b32 %0, %1, 0x4b000000, %2;" : "=f"(p.at[c]) : "r"(word), "r"(0x7440 + c));
#else
    FOR_EACH_CHANNEL (c, 4)
        p.at[c] = as_float(word >> 8 * c & 255 | 0x4b000000);
#endif
    return p;
}

INLINE planes read_bytes(global const uchar *address, int count) {
    if (count == 4)
        return unpack_biased_bytes(*(global const uint *)address);
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, count)
        p.at[c] = as_float(address[c] | 0x4b000000);
    return p;
}

// The same as (v - BYTES_BIAS) * (1.0f / 255) to the bit, in one instruction.
INLINE float normalize_loaded_byte(float v) {
    return fma(v, 1.0f / 255, -BYTES_BIAS * (1.0f / 255));
}

INLINE void write_bytes(global uchar *address, int count, planes p) {
    uchar bytes[4];
    FOR_EACH_CHANNEL (c, count)
        bytes[c] = as_uint(clamp(p.at[c], 0.0f, 1.0f) * 255 + BYTES_BIAS);
    if (count == 4)
        *(global uchar4 *)address = (uchar4)(bytes[0], bytes[1], bytes[2], bytes[3]);
    else
        FOR_EACH_CHANNEL (c, count)
            address[c] = bytes[c];
}
