// The discrete cosine transform of Loeffler, Ligtenberg and Moschytz, in 13-bit fixed point. The
// constants and the rounding are those of libjpeg's accurate integer method, so that the results
// are equal bit for bit.

enum { DCT_FRACTION_BITS = 13, DCT_PASS_BITS = 2 };

// The rotation of frequencies 2 and 6, which is its own transpose.
INLINE void rotate_even_part(int8 a, int8 b, int8 *first, int8 *second) {
    int8 common = (a + b) * 4433;
    *first = common + a * 6270;
    *second = common - b * 15137;
}

// The symmetric matrix between the odd frequencies 1, 3, 5 and 7 and the differences of mirrored
// samples. It serves both directions.
INLINE void rotate_odd_part(const int8 in[4], int8 out[4]) {
    int8 common = (in[0] + in[1] + in[2] + in[3]) * 9633;
    int8 outer = (in[0] + in[3]) * -7373, inner = (in[1] + in[2]) * -20995;
    int8 even = common - (in[0] + in[2]) * 3196, odd = common - (in[1] + in[3]) * 16069;
    out[0] = in[0] * 12299 + outer + even;
    out[1] = in[1] * 25172 + inner + odd;
    out[2] = in[2] * 16819 + inner + even;
    out[3] = in[3] * 2446 + outer + odd;
}

// Transforms each lane across the eight vectors, adds `bias` and drops `shift` bits.
INLINE void apply_inverse_pass(int8 v[8], int bias, int shift) {
    int8 first, second, odd[4];
    rotate_even_part(v[2], v[6], &first, &second);
    const int8 odd_frequencies[4] = {v[1], v[3], v[5], v[7]};
    rotate_odd_part(odd_frequencies, odd);
    int8 base = (v[0] << DCT_FRACTION_BITS) + bias, middle = v[4] << DCT_FRACTION_BITS;
    int8 sum = base + middle, difference = base - middle;
    int8 even[4] = {sum + first, difference + second, difference - second, sum - first};
    UNROLLED
    for (int i = 0; i < 4; i++) {
        v[i] = (even[i] + odd[i]) >> shift;
        v[7 - i] = (even[i] - odd[i]) >> shift;
    }
}

// From rows of dequantized coefficients to COLUMNS of samples, which are not yet clamped.
INLINE void apply_inverse_dct(int8 v[8]) {
    enum {
        FIRST = DCT_FRACTION_BITS - DCT_PASS_BITS,
        LAST = DCT_FRACTION_BITS + DCT_PASS_BITS + 3
    };
    apply_inverse_pass(v, 1 << (FIRST - 1), FIRST);
    transpose_block(v);
    apply_inverse_pass(v, (1 << (LAST - 1)) + (128 << LAST), LAST);
}

INLINE void apply_forward_pass(int8 v[8], int shift) {
    int8 sums[4], differences[4], odd[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        sums[i] = v[i] + v[7 - i];
        differences[i] = v[i] - v[7 - i];
    }
    int8 outer = sums[0] + sums[3], inner = sums[1] + sums[2], first, second;
    rotate_even_part(sums[0] - sums[3], sums[1] - sums[2], &first, &second);
    rotate_odd_part(differences, odd);
    int bias = 1 << (shift - 1), excess = shift - DCT_FRACTION_BITS;
    if (excess < 0) {
        v[0] = (outer + inner) << -excess;
        v[4] = (outer - inner) << -excess;
    } else {
        v[0] = (outer + inner + (1 << (excess - 1))) >> excess;
        v[4] = (outer - inner + (1 << (excess - 1))) >> excess;
    }
    v[2] = (first + bias) >> shift;
    v[6] = (second + bias) >> shift;
    UNROLLED
    for (int i = 0; i < 4; i++)
        v[2 * i + 1] = (odd[i] + bias) >> shift;
}

// From COLUMNS of samples to rows of coefficients, times 8. The DC value lacks the level shift.
INLINE void apply_forward_dct(int8 v[8]) {
    apply_forward_pass(v, DCT_FRACTION_BITS - DCT_PASS_BITS);
    transpose_block(v);
    apply_forward_pass(v, DCT_FRACTION_BITS + DCT_PASS_BITS);
}
