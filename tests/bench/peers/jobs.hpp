// The same work for weft and for its peers, using each peer's fastest functions.
#pragma once

#include <functional>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>
#include <vips/vips8>

// Images that a job keeps from one run to the next, so that nothing is allocated while it is timed.
struct Scratch {
    cv::Mat a, b, c, d, table;
    bool is_bgr = false; // the input is BGR, as OpenCV's codecs have it
};

struct Job {
    std::string name;
    std::string chain; // empty for a workload, whose pipeline is NAME.json
    // Either may be empty. One that throws cannot do the work in this pixel format.
    std::function<void(const cv::Mat &in, cv::Mat &out, Scratch &s)> opencv;
    std::function<vips::VImage(const vips::VImage &in)> vips;
};

// The parameters of a Job's two lambdas.
#define OPENCV ([[maybe_unused]] const cv::Mat &in, cv::Mat &out, [[maybe_unused]] Scratch &s)
#define VIPS (const vips::VImage &in)

std::vector<Job> create_workload_jobs();
std::vector<Job> create_filter_jobs();
std::vector<Job> create_color_jobs();
std::vector<Job> create_neighborhood_jobs();
std::vector<Job> create_histogram_jobs();

inline double get_max_value(const cv::Mat &image) {
    return image.depth() == CV_8U ? 255 : 65535;
}

inline double get_max_value(const vips::VImage &image) {
    return image.format() == VIPS_FORMAT_UCHAR ? 255 : 65535;
}

// Gives each core a band of `in`'s rows, for single-threaded OpenCV functions. A filter reads past
// its band's edge, so the result is the same. `out` gets `in`'s size, and `type` if given.
void run_in_bands(const cv::Mat &in, cv::Mat &out,
                  const std::function<void(cv::Mat, cv::Mat)> &operation, int type = -1);

// The rows of `image` at the position that `band` has in its parent image.
inline cv::Mat get_matching_rows(const cv::Mat &image, const cv::Mat &band) {
    int top = (int)((band.data - band.datastart) / band.step);
    return image.rowRange(top, top + band.rows);
}

// Each maps color through `curve`, over 0..1, by a table. OpenCV's has only 8 bits.
void opencv_curve(const cv::Mat &in, cv::Mat &out, Scratch &s,
                  const std::function<double(double)> &curve);
vips::VImage vips_curve(const vips::VImage &in, const std::function<double(double)> &curve);

void opencv_blur(const cv::Mat &in, cv::Mat &out, double sigma);
vips::VImage vips_blur(const vips::VImage &in, double sigma);

// `in` + `amount` * (`in` - blurred), times `gain`, plus `offset`.
void opencv_unsharp(const cv::Mat &in, cv::Mat &out, Scratch &s, double sigma, double amount,
                    double gain = 1, double offset = 0);
vips::VImage vips_unsharp(const vips::VImage &in, double sigma, double amount);

cv::Matx33d saturation_matrix(double amount);
vips::VImage vips_matrix(const cv::Mat &matrix, double scale = 1);
vips::VImage vips_convolve(const vips::VImage &in, const cv::Mat &kernel, double divisor);
