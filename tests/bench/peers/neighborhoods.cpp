// Jobs for the filters over a square, for denoising and for edges, at small and large radii.
#include "jobs.hpp"

#include <opencv2/photo.hpp>

using cv::Mat;
using vips::VImage;

static const int repeat = cv::BORDER_REPLICATE;

static Job create_radius_job(const char *filter, int radius) {
    return {
        cv::format("%s %d", filter, radius), cv::format("%s radius=%d", filter, radius), {}, {}};
}

// For an OpenCV function that uses one core.
static auto parallelize(const std::function<void(Mat, Mat)> &operation) {
    return [=](const Mat &in, Mat &out, Scratch &) { run_in_bands(in, out, operation); };
}

static Job box_blur(int radius) {
    int dimension = 2 * radius + 1;
    Job job = create_radius_job("box_blur", radius);
    job.opencv = parallelize([=](Mat source_band, Mat output_band) {
        cv::blur(source_band, output_band, {dimension, dimension}, {-1, -1}, repeat);
    });
    job.vips = [=](const VImage &in) {
        return in.convsep(vips_matrix(Mat::ones(1, dimension, CV_64F), dimension),
                          VImage::option()->set("precision", radius > 5 ? VIPS_PRECISION_APPROXIMATE
                                                                        : VIPS_PRECISION_INTEGER));
    };
    return job;
}

// libvips' morphology is for black and white only, and its rank filter is far slower than these.
static Job morphology(const char *filter, int operation, int radius) {
    Mat square = Mat::ones(2 * radius + 1, 2 * radius + 1, CV_8U);
    Job job = create_radius_job(filter, radius);
    job.opencv = parallelize([=](Mat source_band, Mat output_band) {
        cv::morphologyEx(source_band, output_band, operation, square, {-1, -1}, 1, repeat);
    });
    return job;
}

// OpenCV takes 16 bits only up to radius 2, and beyond that does not read past a band's edge.
static Job median(int radius) {
    int dimension = 2 * radius + 1;
    Job job = create_radius_job("median", radius);
    job.opencv = parallelize([=](Mat source_band, Mat output_band) {
        cv::medianBlur(source_band, output_band, dimension);
    });
    if (radius <= 5)
        job.vips = [=](const VImage &in) { return in.median(dimension); };
    return job;
}

static Job laplacian() {
    return {"laplacian", "laplacian", parallelize([](Mat source_band, Mat output_band) {
                cv::Laplacian(source_band, output_band, -1, 1, 1, 0, repeat);
            }),
            [](const VImage &in) {
                return vips_convolve(in, Mat(cv::Matx33d(0, 1, 0, 1, -4, 1, 0, 1, 0)), 1);
            }};
}

static Job adaptive_threshold(int radius) {
    Job job = create_radius_job("adaptive_threshold", radius);
    job.opencv = parallelize([=](Mat source_band, Mat output_band) {
        cv::adaptiveThreshold(source_band, output_band, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                              cv::THRESH_BINARY, 2 * radius + 1, 0.04 * 255);
    });
    return job;
}

static Job bilateral(int radius) {
    Job job = create_radius_job("bilateral", radius);
    job.opencv = [=](const Mat &in, Mat &out, Scratch &) {
        cv::bilateralFilter(in, out, 2 * radius + 1, 25.5 * in.channels(), 2, repeat);
    };
    return job;
}

static Job nl_means(int patch, int search) {
    return {cv::format("nl_means %d %d", patch, search),
            cv::format("nl_means patch_radius=%d search_radius=%d", patch, search),
            [=](const Mat &in, Mat &out, Scratch &) {
                cv::fastNlMeansDenoising(in, out, 0.04F * 255, 2 * patch + 1, 2 * search + 1);
            },
            {}};
}

static void opencv_canny(const Mat &in, Mat &out, Scratch &s) {
    if (in.channels() > 1)
        cv::cvtColor(in, s.a, cv::COLOR_RGB2GRAY);
    opencv_blur(in.channels() > 1 ? s.a : in, s.b, 1.4);
    cv::Canny(s.b, out, 0.1 * 255, 0.2 * 255, 3, true);
}

std::vector<Job> create_neighborhood_jobs() {
    return {box_blur(1),
            box_blur(2),
            box_blur(5),
            box_blur(50),
            morphology("erode", cv::MORPH_ERODE, 1),
            morphology("erode", cv::MORPH_ERODE, 5),
            morphology("dilate", cv::MORPH_DILATE, 50),
            morphology("open", cv::MORPH_OPEN, 2),
            morphology("close", cv::MORPH_CLOSE, 10),
            median(1),
            median(2),
            median(5),
            median(50),
            laplacian(),
            adaptive_threshold(2),
            adaptive_threshold(25),
            bilateral(2),
            bilateral(6),
            nl_means(1, 3),
            nl_means(3, 10),
            {"canny", "canny", opencv_canny, {}}};
}
