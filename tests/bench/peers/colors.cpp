// Jobs for the filters of tone, color, layers and geometry.
#include "jobs.hpp"

using cv::Mat;
using vips::VImage;

#define PIPELINE_DIRECTORY WEFT_SOURCE_DIR "/pipelines/"

static double srgb_to_linear(double v) {
    return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}

static double linear_to_srgb(double v) {
    return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
}

static void require_supported_format(bool is_supported) {
    if (!is_supported)
        throw std::runtime_error("not in this pixel format");
}

static Job create_lookup_table_job(const char *chain, const std::function<double(double)> &map) {
    std::string name(chain, strcspn(chain, " "));
    auto opencv = [=] OPENCV { opencv_curve(in, out, s, map); };
    auto vips = [=] VIPS { return vips_curve(in, map); };
    return {name, chain, opencv, vips};
}

static Job hue_rotate() {
    const Mat rows(cv::Matx33d(-0.574, 1.43, 0.144, 0.426, 0.43, 0.144, 0.426, 1.43, -0.856));
    auto opencv = [=] OPENCV {
        require_supported_format(in.channels() > 2);
        Mat all = Mat::eye(in.channels(), in.channels(), CV_32F);
        rows.convertTo(all(cv::Rect2i(0, 0, 3, 3)), CV_32F);
        run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
            cv::transform(source_band, output_band, all);
        });
    };
    auto vips = [=] VIPS { return in.recomb(vips_matrix(rows)); };
    return {"hue_rotate", "hue_rotate degrees=180", opencv, vips};
}

// OpenCV keeps its mask from one image to the next.
static Job vignette() {
    auto opencv = [=] OPENCV {
        if (s.a.empty()) {
            Mat mask(in.size(), CV_32F);
            mask.forEach<float>([&](float &factor, const int *at) {
                double d = std::hypot((at[1] + 0.5) / in.cols - 0.5, (at[0] + 0.5) / in.rows - 0.5);
                double t = std::max((d * M_SQRT2 - 0.4) / 0.6, 0.0);
                factor = 1 - 0.5 * t * t * (3 - 2 * t);
            });
            mask.convertTo(mask, in.depth(), get_max_value(in));
            cv::merge(std::vector<Mat>(in.channels(), mask), s.a);
        }
        run_in_bands(in, out, [&](Mat source_band, Mat output_band) {
            cv::multiply(source_band, get_matching_rows(s.a, output_band), output_band,
                         1 / get_max_value(in));
        });
    };
    return {"vignette", "vignette", opencv, {}};
}

static Job color_profile() {
    auto vips = [=] VIPS {
        require_supported_format(in.bands() > 2);
        bool is_16_bit = get_max_value(in) > 255;
        auto space = is_16_bit ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
        return in.copy(VImage::option()->set("interpretation", space))
            .icc_transform(
                PIPELINE_DIRECTORY "display-p3.icc",
                VImage::option()->set("input_profile", "srgb")->set("depth", 8 << is_16_bit));
    };
    return {
        "color_profile", "color_profile file=\"" PIPELINE_DIRECTORY "display-p3.icc\"", {}, vips};
}

static Job channels() {
    auto opencv = [=] OPENCV { cv::cvtColor(in, out, cv::COLOR_RGB2BGR); };
    auto vips = [=] VIPS { return VImage::bandjoin({in[2], in[1], in[0]}); };
    return {"channels", "channels pick=bgr", opencv, vips};
}

static Job merge() {
    auto opencv = [=] OPENCV {
        require_supported_format(in.channels() == 1);
        auto join = [](Mat source_band, Mat output_band) {
            cv::merge(std::vector<Mat>(3, source_band), output_band);
        };
        run_in_bands(in, out, join, CV_MAKETYPE(in.depth(), 3));
    };
    auto vips = [=] VIPS {
        require_supported_format(in.bands() == 1);
        return VImage::bandjoin({in, in, in});
    };
    return {"merge", "merge inputs=[\"source\",\"source\",\"source\"]", opencv, vips};
}

static Job flatten() {
    auto vips = [=] VIPS {
        require_supported_format(in.bands() == 4);
        return in.flatten(VImage::option()->set("max_alpha", get_max_value(in)));
    };
    return {"flatten", "flatten background=black", {}, vips};
}

// Each makes a new image, as weft does, and then draws on it.
static Job composite() {
    VImage mark = VImage::new_from_file(PIPELINE_DIRECTORY "sample-mark.png").copy_memory();
    Mat pixels(mark.height(), mark.width(), CV_8UC2, const_cast<void *>(mark.data()));
    auto opencv = [=] OPENCV {
        if (s.a.empty()) {
            cv::extractChannel(pixels, s.a, 0);
            cv::merge(std::vector<Mat>(in.channels(), s.a), s.a);
            s.a.convertTo(s.a, in.depth(), get_max_value(in) / 255);
            cv::extractChannel(pixels, s.b, 1);
            s.b.convertTo(s.b, CV_32F, 1 / 255.0);
            s.c = 1 - s.b;
        }
        run_in_bands(in, out,
                     [](Mat source_band, Mat output_band) { source_band.copyTo(output_band); });
        Mat background = out(cv::Rect2i({}, s.a.size()));
        cv::blendLinear(s.a, background, s.b, s.c, background);
    };
    auto vips = [=] VIPS {
        VImage alpha = mark[1] / 255;
        VImage background = in.crop(0, 0, mark.width(), mark.height());
        VImage composited = background + (mark[0] * (get_max_value(in) / 255) - background) * alpha;
        return in.insert(composited.cast(in.format()), 0, 0);
    };
    return {"composite",
            "load id=mark file=\"" PIPELINE_DIRECTORY "sample-mark.png\" | "
            "composite inputs=[\"source\",\"mark\"] gravity=northwest",
            opencv, vips};
}

static Job pad() {
    auto opencv = [=] OPENCV {
        cv::copyMakeBorder(in, out, 200, 200, 200, 200, cv::BORDER_CONSTANT);
    };
    auto vips = [=] VIPS { return in.embed(200, 200, in.width() + 400, in.height() + 400); };
    return {"pad", "pad margin=200", opencv, vips};
}

static Job rotate(double degrees, const char *kernel, int interpolation, const char *interpolator) {
    auto opencv = [=] OPENCV {
        cv::Size2f size = in.size();
        cv::Rect2f box = cv::RotatedRect({}, size, degrees).boundingRect2f();
        cv::Size canvas(std::ceil(box.width), std::ceil(box.height));
        cv::Matx23d rotation =
            cv::getRotationMatrix2D_({(size.width - 1) / 2, (size.height - 1) / 2}, -degrees, 1);
        rotation(0, 2) += (canvas.width - size.width) / 2;
        rotation(1, 2) += (canvas.height - size.height) / 2;
        cv::warpAffine(in, out, rotation, canvas, interpolation);
    };
    auto vips = [=] VIPS {
        auto method = vips::VInterpolate::new_from_name(interpolator);
        return in.rotate(degrees, VImage::option()->set("interpolate", method));
    };
    return {cv::format("rotate %g %s", degrees, kernel),
            cv::format("rotate degrees=%g kernel=%s", degrees, kernel), opencv, vips};
}

static Job rotate_90() {
    auto opencv = [=] OPENCV { cv::rotate(in, out, cv::ROTATE_90_CLOCKWISE); };
    auto vips = [=] VIPS { return in.rot90(); };
    return {"rotate 90", "rotate degrees=90", opencv, vips};
}

static Job perspective() {
    auto opencv = [=] OPENCV {
        cv::warpPerspective(in, out, cv::Matx33d(1.1, 0.1, -90, 0.02, 1.1, -50, 1e-5, 2e-5, 1),
                            in.size());
    };
    return {"warp", "warp matrix=[[1.1,0.1,-90],[0.02,1.1,-50],[1e-5,2e-5,1]]", opencv, {}};
}

// Neither peer has a 3D table. White balance is timed against one table for all channels.
std::vector<Job> create_color_jobs() {
    return {
        create_lookup_table_job("exposure stops=1",
                                [](double v) { return linear_to_srgb(2 * srgb_to_linear(v)); }),
        create_lookup_table_job("white_balance", [](double v) { return v; }),
        create_lookup_table_job(
            "levels black=0.1 gamma=1.2",
            [](double v) { return std::pow(std::max(v - 0.1, 0.0) / 0.9, 1 / 1.2); }),
        create_lookup_table_job("curves points=[[0,0.1],[0.5,0.5],[1,0.9]]",
                                [](double v) { return 0.1 + 0.8 * v; }),
        create_lookup_table_job("posterize levels=4",
                                [](double v) { return std::round(v * 3) / 3; }),
        create_lookup_table_job("clamp min=0.2", [](double v) { return std::max(v, 0.2); }),
        create_lookup_table_job("linearize", srgb_to_linear),
        create_lookup_table_job("delinearize", linear_to_srgb),
        hue_rotate(),
        vignette(),
        color_profile(),
        channels(),
        merge(),
        flatten(),
        composite(),
        pad(),
        rotate_90(),
        rotate(3, "linear", cv::INTER_LINEAR, "bilinear"),
        rotate(30, "linear", cv::INTER_LINEAR, "bilinear"),
        rotate(30, "cubic", cv::INTER_CUBIC, "bicubic"),
        rotate(30, "nearest", cv::INTER_NEAREST, "nearest"),
        perspective(),
    };
}
