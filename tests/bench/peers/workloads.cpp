// The six whole pipelines, and the steps that they share with the single filters.
#include "jobs.hpp"

using vips::VImage;

void run_in_bands(const cv::Mat &in, cv::Mat &out,
                  const std::function<void(cv::Mat, cv::Mat)> &operation, int type) {
    out.create(in.size(), type < 0 ? in.type() : type);
    cv::parallel_for_(
        {0, in.rows},
        [&](const cv::Range &rows) { operation(in.rowRange(rows), out.rowRange(rows)); },
        cv::getNumThreads());
}

static cv::Mat create_lookup_table(int depth, const std::function<double(double)> &curve) {
    int top = depth == CV_8U ? 255 : 65535;
    cv::Mat1d values(1, top + 1);
    for (int i = 0; i <= top; i++)
        values(i) = curve((double)i / top);
    cv::Mat table;
    values.convertTo(table, depth, top);
    return table;
}

void opencv_curve(const cv::Mat &in, cv::Mat &out, Scratch &s,
                  const std::function<double(double)> &curve) {
    if (s.table.empty())
        s.table = create_lookup_table(in.depth(), curve);
    cv::LUT(in, s.table, out);
}

VImage vips_curve(const VImage &in, const std::function<double(double)> &curve) {
    cv::Mat table = create_lookup_table(get_max_value(in) == 255 ? CV_8U : CV_16U, curve);
    return in.maplut(VImage::new_from_memory_copy(table.data, table.total() * table.elemSize(),
                                                  table.cols, 1, 1, in.format()));
}

void opencv_blur(const cv::Mat &in, cv::Mat &out, double sigma) {
    int size = 2 * (int)std::ceil(3 * sigma) + 1;
    cv::GaussianBlur(in, out, {size, size}, sigma, sigma, cv::BORDER_REPLICATE);
}

VImage vips_blur(const VImage &in, double sigma) {
    return in.gaussblur(sigma, VImage::option()->set("min_ampl", 0.02));
}

void opencv_unsharp(const cv::Mat &in, cv::Mat &out, Scratch &s, double sigma, double amount,
                    double gain, double offset) {
    opencv_blur(in, s.a, sigma);
    run_in_bands(in, out, [&](cv::Mat source_band, cv::Mat output_band) {
        cv::addWeighted(source_band, gain * (1 + amount), get_matching_rows(s.a, output_band),
                        -gain * amount, offset, output_band);
    });
}

VImage vips_unsharp(const VImage &in, double sigma, double amount) {
    return (in - vips_blur(in, sigma)) * amount + in;
}

cv::Matx33d saturation_matrix(double amount) {
    return cv::Matx33d::eye() * amount +
           cv::Matx31d::ones() * cv::Matx13d(0.2126, 0.7152, 0.0722) * (1 - amount);
}

VImage vips_matrix(const cv::Mat &matrix, double scale) {
    VImage image =
        VImage::new_matrix(matrix.cols, matrix.rows, (double *)matrix.data, (int)matrix.total());
    image.set("scale", scale);
    return image;
}

VImage vips_convolve(const VImage &in, const cv::Mat &kernel, double divisor) {
    return in.conv(vips_matrix(kernel, divisor),
                   VImage::option()->set("precision", VIPS_PRECISION_INTEGER));
}

static double compute_fit_scale(int width, int height, int dimension) {
    return (double)dimension / std::max(width, height);
}

// OpenCV's only shrinking that does not alias is a box average: less work than Lanczos.
static void opencv_shrink(const cv::Mat &in, cv::Mat &out, int dimension) {
    double scale = compute_fit_scale(in.cols, in.rows, dimension);
    cv::resize(in, out, {cvRound(in.cols * scale), cvRound(in.rows * scale)}, 0, 0,
               scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
}

static VImage vips_shrink(const VImage &in, int dimension) {
    return in.resize(compute_fit_scale(in.width(), in.height(), dimension));
}

static double gamma_1_1(double v) {
    return std::pow(v, 1 / 1.1);
}

static void opencv_edges(const cv::Mat &in, cv::Mat &out, Scratch &s) {
    cv::cvtColor(in, s.a, cv::COLOR_RGB2GRAY);
    opencv_blur(s.a, s.b, 1.4);
    s.c.create(in.size(), CV_16S);
    s.d.create(in.size(), CV_16S);
    run_in_bands(s.b, out, [&](cv::Mat source_band, cv::Mat output_band) {
        cv::Mat x = get_matching_rows(s.c, output_band), y = get_matching_rows(s.d, output_band);
        cv::Sobel(source_band, x, CV_16S, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Sobel(source_band, y, CV_16S, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::multiply(x, x, x);
        cv::multiply(y, y, y);
        cv::add(x, y, x);
        cv::compare(x, std::pow(0.15 * 255, 2), output_band, cv::CMP_GT);
    });
}

// Screen at half opacity is base + top * (1 - base) / 2.
static void opencv_glow(const cv::Mat &in, cv::Mat &out, Scratch &s) {
    opencv_blur(in, s.a, 8);
    run_in_bands(in, out, [&](cv::Mat source_band, cv::Mat output_band) {
        cv::bitwise_not(source_band, output_band);
        cv::multiply(output_band, get_matching_rows(s.a, output_band), output_band, 0.5 / 255);
        cv::add(source_band, output_band, output_band);
    });
}

std::vector<Job> create_workload_jobs() {
    const cv::Mat sharpen = (cv::Mat1d(3, 3) << -1, -1, -1, -1, 16, -1, -1, -1, -1);
    return {
        {"thumbnail", "", [=] OPENCV { opencv_shrink(in, out, 400); },
         [=] VIPS { return vips_shrink(in, 400); }},
        {"web", "",
         [=] OPENCV {
             opencv_shrink(in, s.b, 1600);
             opencv_unsharp(s.b, out, s, 1, 0.5);
         },
         [=] VIPS { return vips_unsharp(vips_shrink(in, 1600).copy_memory(), 1, 0.5); }},
        {"enhance", "",
         [=] OPENCV {
             opencv_unsharp(in, s.b, s, 2, 0.8, 1.1, -0.05 * 255);
             cv::Matx33f matrix = saturation_matrix(1.2);
             if (s.is_bgr)
                 std::reverse(std::begin(matrix.val), std::end(matrix.val));
             run_in_bands(s.b, s.c, [&](cv::Mat source_band, cv::Mat output_band) {
                 cv::transform(source_band, output_band, matrix);
             });
             opencv_curve(s.c, out, s, gamma_1_1);
         },
         [=] VIPS {
             VImage mixed = vips_unsharp(in, 2, 0.8)
                                .recomb(vips_matrix(cv::Mat(saturation_matrix(1.2) * 1.1)));
             return vips_curve(
                 mixed.linear(1, -0.05 * 255 + 0.5, VImage::option()->set("uchar", true)),
                 gamma_1_1);
         }},
        {"edges", "", opencv_edges,
         [=] VIPS {
             VImage blurred = vips_blur(
                 in.recomb(vips_matrix(cv::Mat(cv::Matx13d(0.2126, 0.7152, 0.0722)))), 1.4);
             cv::Mat kernel = (cv::Mat1d(3, 3) << -1, 0, 1, -2, 0, 2, -1, 0, 1);
             VImage x = vips_convolve(blurred, kernel, 1),
                    y = vips_convolve(blurred, kernel.t(), 1);
             return x * x + y * y > std::pow(0.15 * 255, 2);
         }},
        {"glow", "", opencv_glow,
         [=] VIPS { return vips_blur(in, 8) * in.invert() * (0.5 / 255) + in; }},
        {"shrink_sharpen", "",
         [=] OPENCV {
             cv::resize(in(cv::Rect2i(100, 100, in.cols - 200, in.rows - 200)), s.a, {}, 0.9, 0.9,
                        cv::INTER_LINEAR);
             run_in_bands(s.a, out, [&](cv::Mat source_band, cv::Mat output_band) {
                 cv::filter2D(source_band, output_band, -1, sharpen / 8, {-1, -1}, 0,
                              cv::BORDER_REPLICATE);
             });
         },
         [=] VIPS {
             VImage middle = in.crop(100, 100, in.width() - 200, in.height() - 200);
             return vips_convolve(
                 middle.resize(0.9, VImage::option()->set("kernel", VIPS_KERNEL_LINEAR)), sharpen,
                 8);
         }},
    };
}
