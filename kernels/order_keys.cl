// Unsigned keys with the same order as the samples. A float's key is its bits, with all of them
// inverted if it is negative, and otherwise only the sign bit.

INLINE uint load_key(global const uchar *pixel, int channel) {
    SAMPLE v = ((global const SAMPLE *)pixel)[channel];
    if (SAMPLE_SIZE < 4)
        return v;
    int bits = as_int((float)v);
    return bits ^ (bits >> 31 | 0x80000000);
}

INLINE void store_key(global uchar *pixel, int channel, uint key) {
    float number = as_float(key ^ (~as_int(key) >> 31 | 0x80000000));
    ((global SAMPLE *)pixel)[channel] = SAMPLE_SIZE < 4 ? (SAMPLE)key : (SAMPLE)number;
}
