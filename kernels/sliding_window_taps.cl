// A sliding window that is short enough to reduce tap by tap.
#include "sliding_window.cl"

INLINE lane reduce_window_taps(window w, int is_vertical, int radius, int op) {
    lane before = tap(w, 0, 0), after = before;
    UNROLLED
    for (int k = 1; k <= radius; k++) {
        before = apply_reduce_op(before, tap(w, -k * !is_vertical, -k * is_vertical), op);
        after = apply_reduce_op(after, tap(w, k * !is_vertical, k * is_vertical), op);
    }
    return apply_reduce_op(before, after, op);
}
