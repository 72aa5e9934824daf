// The known-answer test; core/runtime/known_answer.c computes the expected result. It is a single
// kernel with one work-item a work-group, which is the quickest to compile.

// `image` has `height` rows of `vector_count` vectors. One work-item inverts all of them, as a
// worker of the CPU schedule may. Then each one warps a row of `warped_width` samples.
kernel void weft_known_answer(global const uchar16 *image, int vector_count, int height,
                              int warped_width, global uchar16 *result) {
    int row = get_global_id(0);
    for (int y = 0; row == 0 && y < height; y++)
        for (int x = 0; x < vector_count; x++)
            result[y * vector_count + x] = (uchar16)255 - image[y * vector_count + x];

    long stride = 16L * vector_count;
    global uchar *warped = (global uchar *)result + height * stride + row * warped_width;
    for (int column = 0; column < warped_width; column++) {
        // All values are multiples of 1/16, and so exact in a float.
        float x = 30.25f * column + 2.5f * row, y = 1.75f * column + 6.25f * row;
        float right = x - (int)x, below = y - (int)y;
        global const uchar *tap = (global const uchar *)image + (int)y * stride + (int)x;
        float top = tap[0] + right * (tap[1] - tap[0]);
        float bottom = tap[stride] + right * (tap[stride + 1] - tap[stride]);
        warped[column] = (int)(top + below * (bottom - top));
    }
}
