// Jobs for the filters that adapt to the histogram. Where weft counts all colors together, the
// peers get the image as one channel.
#include "jobs.hpp"

#include <mutex>

using cv::Mat;
using vips::VImage;

static Mat opencv_histogram(const Mat &in, Scratch &s) {
    int levels = (int)get_max_value(in) + 1;
    const float range[] = {0, (float)levels}, *ranges[] = {range};
    Mat total = Mat::zeros(levels, 1, CV_32F);
    std::mutex lock;
    run_in_bands(in, s.a, [&](Mat source_band, Mat) {
        Mat samples = source_band.reshape(1), counts;
        cv::calcHist(&samples, 1, nullptr, Mat(), counts, 1, &levels, ranges);
        std::lock_guard<std::mutex> guard(lock);
        total += counts;
    });
    return total;
}

static int percentile(const Mat &counts, double percent) {
    int level = 0;
    for (double remaining = cv::sum(counts)[0] * percent / 100;
         (remaining -= counts.at<float>(level)) >= 0;)
        level++;
    return level;
}

static void opencv_normalize(const Mat &in, Mat &out, Scratch &s) {
    Mat counts = opencv_histogram(in, s);
    double black = percentile(counts, 1),
           gain = get_max_value(in) / (percentile(counts, 99) - black);
    run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
        source_band.convertTo(output_band, -1, gain, -black * gain);
    });
}

static VImage vips_normalize(const VImage &in) {
    VImage cumulative = in.bandunfold().hist_find().hist_cum().hist_norm(), rows;
    auto level = [&](double fraction) {
        return (cumulative > fraction * cumulative.width()).profile(&rows), rows.avg();
    };
    double black = level(0.01) / get_max_value(in), range = level(0.99) / get_max_value(in) - black;
    return vips_curve(in, [=](double v) { return (v - black) / range; });
}

// Runs `operation` on gray as it is, and otherwise on the luminance.
static auto on_luminance(const std::function<void(const Mat &, Mat &)> &operation) {
    return [=](const Mat &in, Mat &out, Scratch &s) {
        if (in.channels() == 1)
            return operation(in, out);
        cv::cvtColor(in, s.a, cv::COLOR_RGB2YCrCb);
        run_in_bands(
            s.a, s.b,
            [](Mat source_band, Mat output_band) {
                cv::extractChannel(source_band, output_band, 0);
            },
            in.depth());
        operation(s.b, s.c);
        run_in_bands(
            s.c, out,
            [&](Mat source_band, Mat output_band) {
                Mat color = get_matching_rows(s.a, source_band);
                cv::insertChannel(source_band, color, 0);
                cv::cvtColor(color, output_band, cv::COLOR_YCrCb2RGB, in.channels());
            },
            in.type());
    };
}

static void opencv_otsu(const Mat &in, Mat &out, Scratch &) {
    out.create(in.size(), in.type());
    cv::threshold(in.reshape(1), out.reshape(1), 0, get_max_value(in), cv::THRESH_OTSU);
}

static void opencv_gray_otsu(const Mat &in, Mat &out, Scratch &s) {
    cv::cvtColor(in, s.a, cv::COLOR_RGB2GRAY);
    opencv_otsu(s.a, out, s);
}

// libvips' hist_local makes a histogram for every pixel, and is far slower.
static void opencv_clahe(const Mat &in, Mat &out) {
    static const auto clahe = cv::createCLAHE(2);
    clahe->apply(in, out);
}

std::vector<Job> create_histogram_jobs() {
    auto vips_equalize = [](const VImage &in) { return in.hist_equal(); };
    return {{"histogram: normalize", "normalize", opencv_normalize, vips_normalize},
            {"histogram: equalize", "equalize", on_luminance(cv::equalizeHist), {}},
            {"histogram: equalize each", "equalize per_channel=true", {}, vips_equalize},
            {"histogram: otsu", "threshold level=otsu", opencv_otsu, {}},
            {"histogram: gray otsu", "grayscale | threshold level=otsu", opencv_gray_otsu, {}},
            {"histogram: clahe", "clahe", on_luminance(opencv_clahe), {}}};
}
