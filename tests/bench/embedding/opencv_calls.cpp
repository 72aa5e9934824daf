#include "opencv_calls.h"

#include <opencv2/imgproc.hpp>

void opencv_call(const weft_pixels *input, const weft_pixels *output, double sigma) {
    cv::Mat in(input->height, input->width, CV_8UC4, input->data);
    cv::Mat out(output->height, output->width, CV_8UC4, output->data);
    int kernel_size = 2 * cvCeil(3 * sigma) + 1;
    if (sigma > 0) {
        cv::GaussianBlur(in, out, {kernel_size, kernel_size}, sigma, sigma, cv::BORDER_REPLICATE);
        return;
    }
    // One gain for all four channels is OpenCV's fastest way, and leaves opaque pixels opaque.
    auto convert_band = [&](cv::Range rows) {
        in.rowRange(rows).convertTo(out.rowRange(rows), -1, 1.2);
    };
    cv::parallel_for_({0, in.rows}, convert_band, std::max(1.0, in.total() / 65536.0));
}
