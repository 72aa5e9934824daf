#include "base/matrix.h"

weft_matrix weft_matrix_multiply(const weft_matrix *left, const weft_matrix *right) {
    weft_matrix product = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                product.elements[row][column] +=
                    left->elements[row][k] * right->elements[k][column];
    return product;
}

static double compute_cofactor(const weft_matrix *matrix, int row, int column) {
    const double *next = matrix->elements[(row + 1) % 3];
    const double *last = matrix->elements[(row + 2) % 3];
    return next[(column + 1) % 3] * last[(column + 2) % 3] -
           next[(column + 2) % 3] * last[(column + 1) % 3];
}

weft_matrix weft_matrix_invert(const weft_matrix *matrix) {
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += matrix->elements[0][column] * compute_cofactor(matrix, 0, column);
    weft_matrix inverse;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            inverse.elements[column][row] = compute_cofactor(matrix, row, column) / determinant;
    return inverse;
}
