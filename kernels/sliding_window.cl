// The mean, minimum or maximum of each window of `length` pixels, by the van Herk/Gil-Werman
// algorithm. All windows that begin in one block cross its end, so each combines a suffix scan of
// that block with a prefix scan of the next. Nothing is subtracted, so sums do not drift.

INLINE lane apply_reduce_op(lane a, lane b, int op) {
    return op == WEFT_REDUCE_MEAN ? a + b : op == WEFT_REDUCE_MIN ? lane_min(a, b) : lane_max(a, b);
}

// The identity element of `op`.
INLINE lane get_reduce_identity(int op) {
    return op == WEFT_REDUCE_MEAN ? 0 : op == WEFT_REDUCE_MIN ? INFINITY : -INFINITY;
}

// The result for the window that consists of `suffix` and `prefix`.
INLINE lane combine_window_scans(lane suffix, lane prefix, float inverse_length, int op) {
    return op == WEFT_REDUCE_MEAN ? (suffix + prefix) * inverse_length
                                  : apply_reduce_op(suffix, prefix, op);
}
