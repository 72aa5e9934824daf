// One job for each filter, and two where its cost depends on a parameter.
#include "jobs.hpp"

using cv::Mat;
using vips::VImage;

static Job linear(const char *name, const char *chain, double gain, double offset) {
    return {name, chain,
            [=] OPENCV {
                run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
                    source_band.convertTo(output_band, -1, gain, offset * get_max_value(in));
                });
            },
            [=] VIPS { return vips_curve(in, [=](double v) { return v * gain + offset; }); }};
}

static Job curve(const char *name, const char *chain, const std::function<double(double)> &map) {
    return {name, chain, [=] OPENCV { opencv_curve(in, out, s, map); },
            [=] VIPS { return vips_curve(in, map); }};
}

static Job matrix(const char *name, const char *chain, const cv::Matx33d &rows) {
    return {name, chain,
            [=] OPENCV {
                Mat all = Mat::eye(in.channels(), in.channels(), CV_32F);
                Mat(rows).convertTo(all(cv::Rect2i(0, 0, 3, 3)), CV_32F);
                run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
                    cv::transform(source_band, output_band, all);
                });
            },
            [=] VIPS { return in.recomb(vips_matrix(Mat(rows))); }};
}

static Job gaussian(double sigma) {
    return {cv::format("gaussian_blur %g", sigma), cv::format("gaussian_blur sigma=%g", sigma),
            [=] OPENCV { opencv_blur(in, out, sigma); }, [=] VIPS { return vips_blur(in, sigma); }};
}

static Job convolve(int size) {
    cv::Mat1d kernel(size, size);
    std::string rows;
    for (int i = 0; i < size * size; i++) {
        kernel(i) = 1 + i * i % 7;
        rows += cv::format("%s%g", i == 0 ? "[[" : i % size ? "," : "],[", kernel(i));
    }
    double sum = cv::sum(kernel)[0];
    return {cv::format("convolve %dx%d", size, size),
            cv::format("convolve kernel=%s]] divisor=%g", rows.c_str(), sum),
            [=] OPENCV {
                run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
                    cv::filter2D(source_band, output_band, -1, kernel / sum, {-1, -1}, 0,
                                 cv::BORDER_REPLICATE);
                });
            },
            [=] VIPS { return vips_convolve(in, kernel, sum); }};
}

static Job resize(double scale, const char *kernel, int interpolation, VipsKernel vips_kernel) {
    return {cv::format("resize %g %s", scale, kernel),
            cv::format("resize scale=%g kernel=%s", scale, kernel),
            [=] OPENCV { cv::resize(in, out, {}, scale, scale, interpolation); },
            [=] VIPS { return in.resize(scale, VImage::option()->set("kernel", vips_kernel)); }};
}

static void opencv_sobel(const Mat &in, Mat &out, Scratch &s) {
    s.a.create(in.size(), CV_32FC(in.channels()));
    s.b.create(in.size(), s.a.type());
    run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
        Mat x = get_matching_rows(s.a, output_band), y = get_matching_rows(s.b, output_band);
        cv::Sobel(source_band, x, CV_32F, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Sobel(source_band, y, CV_32F, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::magnitude(x, y, x);
        x.convertTo(output_band, output_band.type());
    });
}

std::vector<Job> create_filter_jobs() {
    return {
        {"invert", "invert",
         [=] OPENCV {
             run_in_bands(in, out, [](Mat source_band, Mat output_band) {
                 cv::bitwise_not(source_band, output_band);
             });
         },
         [=] VIPS { return in.invert(); }},
        linear("linear", "linear gain=1.2 offset=0.02", 1.2, 0.02),
        linear("contrast", "contrast amount=1.4", 1.4, -0.2),
        curve("gamma", "gamma gamma=2.2", [](double v) { return std::pow(v, 1 / 2.2); }),
        {"threshold", "threshold",
         [=] OPENCV {
             cv::threshold(in, out, get_max_value(in) / 2, get_max_value(in), cv::THRESH_BINARY);
         },
         [=] VIPS { return vips_curve(in, [](double v) { return v > 0.5; }); }},
        {"grayscale", "grayscale", [=] OPENCV { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); },
         [=] VIPS { return in.recomb(vips_matrix(Mat(cv::Matx13d(0.2126, 0.7152, 0.0722)))); }},
        matrix("saturation", "saturation amount=1.3", saturation_matrix(1.3)),
        matrix("color_matrix", "color_matrix matrix=[[0.4,0.7,0.2],[0.3,0.7,0.2],[0.3,0.5,0.1]]",
               {0.4, 0.7, 0.2, 0.3, 0.7, 0.2, 0.3, 0.5, 0.1}),
        {"blend", "blend inputs=[\"source\",\"source\"] mode=multiply",
         [=] OPENCV {
             run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
                 cv::multiply(source_band, source_band, output_band, 1 / get_max_value(in));
             });
         },
         [=] VIPS { return in * in / get_max_value(in); }},
        gaussian(1),
        gaussian(3),
        gaussian(16),
        {"unsharp", "unsharp", [=] OPENCV { opencv_unsharp(in, out, s, 1, 1); },
         [=] VIPS { return vips_unsharp(in, 1, 1); }},
        convolve(3),
        convolve(7),
        {"sobel", "sobel", opencv_sobel, {}},
        resize(0.3, "lanczos3", cv::INTER_AREA, VIPS_KERNEL_LANCZOS3),
        resize(1.5, "cubic", cv::INTER_CUBIC, VIPS_KERNEL_CUBIC),
        resize(0.6, "nearest", cv::INTER_NEAREST_EXACT, VIPS_KERNEL_NEAREST),
        {"crop", "crop margin=100",
         [=] OPENCV {
             run_in_bands(
                 in(cv::Rect2i(100, 100, in.cols - 200, in.rows - 200)), out,
                 [](Mat source_band, Mat output_band) { source_band.copyTo(output_band); });
         },
         [=] VIPS { return in.crop(100, 100, in.width() - 200, in.height() - 200); }},
        {"flip", "flip",
         [=] OPENCV {
             run_in_bands(in, out, [](Mat source_band, Mat output_band) {
                 cv::flip(source_band, output_band, 1);
             });
         },
         [=] VIPS { return in.fliphor(); }},
    };
}
