// 3x3 matrices.
#pragma once

typedef struct weft_matrix {
    double elements[3][3]; // row, column
} weft_matrix;

weft_matrix weft_matrix_multiply(const weft_matrix *left, const weft_matrix *right);

// Its entries are not finite if there is no inverse.
weft_matrix weft_matrix_invert(const weft_matrix *matrix);

// Row `row` times (x, y, 1).
static inline double weft_matrix_apply(const weft_matrix *matrix, int row, double x, double y) {
    return matrix->elements[row][0] * x + matrix->elements[row][1] * y + matrix->elements[row][2];
}
