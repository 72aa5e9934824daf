// Times weft, OpenCV and libvips on the same pixels in memory, in interleaved runs, each on all
// cores.
#include "benchmark_target.h"
#include "jobs.hpp"

#include <chrono>
#include <cstdio>
#include <opencv2/core/utility.hpp>

using cv::Mat;
using vips::VImage;

static const char *const keys =
    "{@photo  |          | an RGB photo, scaled to the size}"
    "{workloads |        | a directory of NAME.json; without it, single filters}"
    "{size    | 4000x3000 | }"
    "{format  | rgb8     | gray, rgb or rgba, of 8 or 16 bits}"
    "{only    |          | jobs whose name contains this}"
    "{seconds | 0.3      | of timing for each job and library}";

struct Runner {
    std::function<void()> run;
    Mat output;
    std::vector<double> times; // in milliseconds; empty if it cannot do the job

    double median() {
        std::sort(times.begin(), times.end());
        return times.empty() ? INFINITY : times[times.size() / 2];
    }
};

static weft_pixels to_weft_pixels(const Mat &image) {
    weft_sample sample = image.depth() == CV_8U ? WEFT_UNORM8 : WEFT_UNORM16;
    return {image.data,
            image.step,
            image.cols,
            image.rows,
            {(weft_order)image.channels(), sample, false}};
}

static VImage to_vips_image(const Mat &image) {
    return VImage::new_from_memory(image.data, image.total() * image.elemSize(), image.cols,
                                   image.rows, image.channels(),
                                   image.depth() == CV_8U ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT);
}

static Mat create_input(const std::string &path, const std::string &size,
                        const std::string &format) {
    weft_pixels photo = target_decode_file(path.c_str());
    Mat image;
    cv::resize(Mat(photo.height, photo.width, CV_8UC3, photo.data), image,
               {std::stoi(size), std::stoi(size.substr(size.find('x') + 1))}, 0, 0, cv::INTER_AREA);
    free(photo.data);
    if (format.find("gray") == 0 || format.find("rgba") == 0)
        cv::cvtColor(image, image, format[0] == 'g' ? cv::COLOR_RGB2GRAY : cv::COLOR_RGB2RGBA);
    if (format.back() == '6')
        image.convertTo(image, CV_16U, 257);
    return image;
}

static void collect_timings(Runner &runner, double seconds) {
    using clock = std::chrono::steady_clock;
    for (double elapsed_ms = 0; elapsed_ms < seconds * 1000; elapsed_ms += runner.times.back()) {
        auto start = clock::now();
        runner.run();
        runner.times.push_back(
            std::chrono::duration<double, std::milli>(clock::now() - start).count());
    }
}

static void warm_up(Runner &runner) {
    try {
        runner.run();
    } catch (const std::exception &) {
        runner.run = nullptr;
    }
}

// The PSNR of a peer's color against weft's. Peers filter alpha as one more color.
static std::string format_psnr(const Runner &peer, const Mat &weft_output) {
    if (!peer.run || peer.output.size() != weft_output.size() ||
        peer.output.type() != weft_output.type())
        return "-";
    int color_channel_count = weft_output.channels() == 4 ? 3 : weft_output.channels();
    auto color = [&](const Mat &image) {
        return image.reshape(1, (int)image.total()).colRange(0, color_channel_count);
    };
    double psnr = cv::PSNR(color(peer.output), color(weft_output), get_max_value(weft_output));
    return psnr > 200 ? "exact" : cv::format("%.0f dB", psnr);
}

// Returns weft's speed as a multiple of the faster peer's, or infinity if neither can do the job.
static double compare(const Job &job, const std::string &pipeline, const Mat &input,
                      double seconds) {
    weft_pixels pixels = to_weft_pixels(input);
    weft_pixels shape = target_load_pipeline(pipeline.c_str(), &pixels);
    Scratch scratch;
    Runner weft{target_run,
                Mat(shape.height, shape.width, CV_MAKETYPE(input.depth(), shape.format.order)),
                {}};
    Runner opencv, libvips;
    opencv.run = [&] { job.opencv(input, opencv.output, scratch); };
    libvips.run = [&] {
        VImage source = to_vips_image(input);
        VImage result = job.vips(source).cast(source.format());
        libvips.output.create(result.height(), result.width(),
                              CV_MAKETYPE(input.depth(), result.bands()));
        result.write(to_vips_image(libvips.output));
    };
    const int rounds = 3;
    for (int round = 0; round <= rounds; round++)
        for (Runner *runner : {&weft, &opencv, &libvips})
            if (round == 0)
                warm_up(*runner);
            else if (runner->run)
                collect_timings(*runner, seconds / rounds);

    pixels = to_weft_pixels(weft.output);
    target_download(&pixels);
    double ratio = std::min(opencv.median(), libvips.median()) / weft.median();
    if (std::isfinite(ratio))
        printf("| %-24s | %8.2f | %8.2f | %8.2f | %6.2f | %-6s | %-6s |\n", job.name.c_str(),
               weft.median(), opencv.median(), libvips.median(), ratio,
               format_psnr(opencv, weft.output).c_str(), format_psnr(libvips, weft.output).c_str());
    fflush(stdout);
    return ratio;
}

static std::vector<Job> create_single_filter_jobs() {
    std::vector<Job> all;
    for (const auto &family : {create_filter_jobs(), create_color_jobs(),
                               create_neighborhood_jobs(), create_histogram_jobs()})
        all.insert(all.end(), family.begin(), family.end());
    return all;
}

static void compare_all(const cv::CommandLineParser &arguments) {
    auto text = [&](const char *key) {
        return arguments.has(key) ? arguments.get<std::string>(key) : "";
    };
    printf("%s %s on %s; OpenCV %s, libvips %s; median ms\n\n", text("size").c_str(),
           text("format").c_str(), target_initialize(), CV_VERSION, vips_version_string());
    printf("| Work | weft | OpenCV | libvips | Ratio | OpenCV agrees | libvips agrees "
           "|\n|---|--:|--:|--:|--:|---|---|\n");
    Mat input = create_input(text("@photo"), text("size"), text("format"));
    std::vector<double> ratios;
    for (const Job &job :
         text("workloads").empty() ? create_single_filter_jobs() : create_workload_jobs()) {
        if (job.name.find(text("only")) == std::string::npos)
            continue;
        std::string pipeline =
            job.chain.empty() ? text("workloads") + "/" + job.name + ".json" : job.chain;
        double ratio = compare(job, pipeline, input, arguments.get<double>("seconds"));
        if (std::isfinite(ratio))
            ratios.push_back(std::log(ratio));
    }
    if (!ratios.empty())
        printf("\nGeometric mean %.2f, lowest %.2f\n\n", std::exp(cv::mean(ratios)[0]),
               std::exp(*std::min_element(ratios.begin(), ratios.end())));
}

int main(int argc, char **argv) try {
    cv::CommandLineParser arguments(argc, argv, keys);
    if (!arguments.has("@photo") || VIPS_INIT(argv[0])) {
        arguments.printMessage();
        return 2;
    }
    setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors",
           0);             // the peers' ICD loader has another default
    vips_cache_set_max(0); // or it would return the previous run's cached result
    compare_all(arguments);
    return 0;
} catch (const std::exception &failure) {
    fprintf(stderr, "%s\n", failure.what());
    return 1;
}
