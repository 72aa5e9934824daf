// A directory through one of the workloads in OpenCV or libvips, with one file on each core.
//
//     bench.directory_peer opencv|libvips WORKLOAD JPEG_REDUCTION QUALITY CORES OUT FILE...
#include "jobs.hpp"

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <opencv2/imgcodecs.hpp>

using std::filesystem::path;
using vips::VImage;

struct Settings {
    Job job;
    int scale_denominator, quality;
};

// Keeps every buffer from one file to the next.
struct OpenCvWorker {
    std::vector<uchar> bytes;
    cv::Mat in, out;
    Scratch scratch;

    void convert(const Settings &settings, const path &input_path, const path &output_path) {
        bytes.resize(file_size(input_path));
        std::ifstream(input_path, std::ios::binary).read((char *)bytes.data(), (long)bytes.size());
        // IMREAD_REDUCED_COLOR_4 and similar flags are IMREAD_COLOR with 8 times the factor added.
        int flags = cv::IMREAD_COLOR +
                    (settings.scale_denominator > 1 ? 8 * settings.scale_denominator : 0);
        cv::imdecode(bytes, flags, &in);
        scratch.is_bgr = true;
        settings.job.opencv(in, out, scratch);
        std::vector<int> options; // PNG's defaults are tuned for speed, and JPEG's are 4:2:0
        if (output_path.extension() == ".jpg")
            options = {cv::IMWRITE_JPEG_QUALITY, settings.quality};
        cv::imencode(output_path.extension(), out, bytes, options);
        std::ofstream(output_path, std::ios::binary)
            .write((char *)bytes.data(), (long)bytes.size());
    }
};

struct VipsWorker {
    static void convert(const Settings &settings, const path &input_path, const path &output_path) {
        bool jpeg = input_path.extension() == ".jpg";
        vips::VOption *load = VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL);
        VImage in = VImage::new_from_file(
            input_path.c_str(), jpeg ? load->set("shrink", settings.scale_denominator) : load);
        vips::VOption *save = VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE);
        if (jpeg)
            save->set("Q", settings.quality)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_ON);
        else
            save->set("compression", 1)->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB);
        settings.job.vips(in).cast(in.format()).write_to_file(output_path.c_str(), save);
    }
};

template <typename Worker>
static void convert_all(const Settings &settings, int cores, const path &output_directory,
                        const std::vector<path> &files) {
    std::atomic<size_t> next = 0;
    auto operation = [&] {
        Worker worker;
        for (size_t i; (i = next++) < files.size();)
            worker.convert(settings, files[i], output_directory / files[i].filename());
    };
    std::vector<std::future<void>> threads(cores);
    for (auto &thread : threads)
        thread = std::async(std::launch::async, operation);
    for (auto &thread : threads)
        thread.get();
}

static Job find_workload(const std::string &name) {
    for (const Job &job : create_workload_jobs())
        if (job.name == name)
            return job;
    throw std::invalid_argument("there is no workload " + name);
}

int main(int argc, char **argv) try {
    if (argc < 8)
        throw std::invalid_argument("too few arguments; compare.py runs this program");
    Settings settings{find_workload(argv[2]), std::stoi(argv[3]), std::stoi(argv[4])};
    bool opencv = argv[1] == std::string("opencv");
    if (opencv) {
        cv::setNumThreads(0);
    } else {
        if (VIPS_INIT(argv[0]))
            throw vips::VError();
        vips_concurrency_set(1);
        vips_cache_set_max(0);
    }
    auto convert = opencv ? convert_all<OpenCvWorker> : convert_all<VipsWorker>;
    convert(settings, std::stoi(argv[5]), argv[6], {argv + 7, argv + argc});
    return 0;
} catch (const std::exception &failure) {
    fprintf(stderr, "%s\n", failure.what());
    return 1;
}
