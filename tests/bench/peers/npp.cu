// NPP's calls in sequence for each workload, with the images on the device. Prints "NAME MS": the
// median wall time from the first call to completion, as weft's run_ms is. Built by on_gpu.py.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <npp.h>
#include <vector>

static NppStreamContext context;
static const NppiPoint origin = {0, 0};
static const NppiBorderType border = NPP_BORDER_REPLICATE;

// Calls nppiNAME_Ctx.
#define NPP(name, ...) exit_on_error(nppi##name##_Ctx(__VA_ARGS__, context), #name)

static void exit_on_error(int status, const char *call) {
    if (status < 0) {
        fprintf(stderr, "%s failed with %d\n", call, status);
        exit(1);
    }
}

template <typename T> static T *upload(const std::vector<T> &values) {
    T *device;
    exit_on_error(-cudaMalloc(&device, values.size() * sizeof(T)), "cudaMalloc");
    cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

struct Image {
    NppiSize size;
    int step;
    Npp8u *data;

    Image(int width, int height, int pixel_size)
        : size{width, height}, step((width * pixel_size + 511) / 512 * 512) {
        std::vector<Npp8u> noise((size_t)step * height);
        std::generate(noise.begin(), noise.end(), rand);
        data = upload(noise);
    }
};

struct Gaussian {
    int radius;
    float *weights;

    explicit Gaussian(double sigma) : radius((int)std::ceil(3 * sigma)) {
        std::vector<float> gaussian;
        double total = 0;
        for (int i = -radius; i <= radius; i++)
            total += gaussian.emplace_back(std::exp(-i * i / (2 * sigma * sigma)));
        for (float &weight : gaussian)
            weight /= total;
        weights = upload(gaussian);
    }
};

#define BLUR(channels, in, intermediate, out, gaussian)                                            \
    NPP(FilterRowBorder32f_8u_##channels##R, in.data, in.step, in.size, origin, intermediate.data, \
        intermediate.step, in.size, gaussian.weights, 2 * gaussian.radius + 1, gaussian.radius,    \
        border);                                                                                   \
    NPP(FilterColumnBorder32f_8u_##channels##R, intermediate.data, intermediate.step, in.size,     \
        origin, out.data, out.step, in.size, gaussian.weights, 2 * gaussian.radius + 1,            \
        gaussian.radius, border)

static void resize(const Image &in, int margin, const Image &out, int interpolation) {
    NppiRect from = {margin, margin, in.size.width - 2 * margin, in.size.height - 2 * margin};
    NPP(Resize_8u_C3R, in.data, in.step, in.size, from, out.data, out.step, out.size,
        NppiRect{0, 0, out.size.width, out.size.height}, interpolation);
}

// NPP has no weighted sum of 8-bit images, so the blur's excess and shortfall go in one by one.
static void unsharp_with_primitives(const Image &in, const Image &a, const Image &b,
                                    const Image &out, const Gaussian &gaussian, double amount) {
    const Npp8u scale = (Npp8u)std::lround(amount * 128), scales[] = {scale, scale, scale};
    BLUR(C3, in, a, b, gaussian);
    NPP(Sub_8u_C3RSfs, b.data, b.step, in.data, in.step, a.data, a.step, in.size, 0);
    NPP(Sub_8u_C3IRSfs, in.data, in.step, b.data, b.step, in.size, 0);
    NPP(MulC_8u_C3IRSfs, scales, a.data, a.step, in.size, 7);
    NPP(MulC_8u_C3IRSfs, scales, b.data, b.step, in.size, 7);
    NPP(Add_8u_C3RSfs, in.data, in.step, a.data, a.step, out.data, out.step, in.size, 0);
    NPP(Sub_8u_C3IRSfs, b.data, b.step, out.data, out.step, in.size, 0);
}

static void unsharp_with_one_call(const Image &in, const Image &scratch, const Image &out,
                                  float sigma, float amount) {
    NPP(FilterUnsharpBorder_8u_C3R, in.data, in.step, origin, out.data, out.step, in.size,
        std::ceil(3 * sigma), sigma, amount, 0, border, scratch.data);
}

static double measure_median_ms(const std::function<void()> &operation) {
    std::vector<double> times;
    for (int i = 0; i < 300; i++) {
        auto start = std::chrono::steady_clock::now();
        operation();
        exit_on_error(-cudaDeviceSynchronize(), "cudaDeviceSynchronize");
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

static void initialize_stream_context() {
    cudaDeviceProp device;
    exit_on_error(-cudaGetDeviceProperties(&device, 0), "cudaGetDeviceProperties");
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
}

int main() {
    initialize_stream_context();
    const Image in(4000, 3000, 3), a = {4000, 3000, 3}, b = {4000, 3000, 3}, out = {4000, 3000, 3};
    const Image thumb(400, 300, 3), web(1600, 1200, 3), shrunk(3420, 2520, 3),
        gradient(4000, 3000, 2);
    const Image gray(4000, 3000, 1), rgba[] = {{4096, 3072, 4}, {4096, 3072, 4}, {4096, 3072, 4}};
    const Gaussian sigma1(1), sigma1_4(1.4), sigma2(2), sigma8(8);
    const float luma[] = {0.2126f, 0.7152f, 0.0722f};
    const float *sharpen =
        upload<float>({-.125, -.125, -.125, -.125, 2, -.125, -.125, -.125, -.125});
    float twist[3][4]; // contrast 1.1, then saturation 1.2
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            twist[row][k] = k < 3 ? 1.1f * (1.2f * (row == k) - 0.2f * luma[k]) : -0.05f * 255;
    std::vector<Npp8u> gamma;
    for (int i = 0; i < 256; i++)
        gamma.push_back(std::lround(255 * std::pow(i / 255.0, 1 / 1.1)));
    const Npp8u *table = upload(gamma);

    printf("thumbnail %f\n", measure_median_ms([&] { resize(in, 0, thumb, NPPI_INTER_SUPER); }));
    printf("web %f\n", std::min(measure_median_ms([&] {
                                    resize(in, 0, web, NPPI_INTER_SUPER);
                                    unsharp_with_primitives(web, a, b, out, sigma1, 0.5);
                                }),
                                measure_median_ms([&] {
                                    resize(in, 0, web, NPPI_INTER_SUPER);
                                    unsharp_with_one_call(web, a, out, 1, 0.5);
                                })));
    auto tone = [&] {
        NPP(ColorTwist32f_8u_C3R, out.data, out.step, a.data, a.step, in.size, twist);
        NPP(LUTPalette_8u_C1R, a.data, a.step, out.data, out.step, NppiSize{3 * 4000, 3000}, table,
            8);
    };
    printf("enhance %f\n", std::min(measure_median_ms([&] {
                                        unsharp_with_primitives(in, a, b, out, sigma2, 0.8);
                                        tone();
                                    }),
                                    measure_median_ms([&] {
                                        unsharp_with_one_call(in, a, out, 2, 0.8f);
                                        tone();
                                    })));
    printf("edges %f\n", measure_median_ms([&] {
               NPP(ColorToGray_8u_C3C1R, in.data, in.step, gray.data, gray.step, in.size, luma);
               BLUR(C1, gray, a, b, sigma1_4);
               NPP(GradientVectorSobelBorder_8u16s_C1R, b.data, b.step, in.size, origin, nullptr, 0,
                   nullptr, 0, (Npp16s *)gradient.data, gradient.step, nullptr, 0, in.size,
                   NPP_MASK_SIZE_3_X_3, nppiNormL2, border);
               NPP(CompareC_16s_C1R, (Npp16s *)gradient.data, gradient.step, 38, out.data, out.step,
                   in.size, NPP_CMP_GREATER);
           }));
    printf("glow %f\n", measure_median_ms([&] {
               BLUR(C3, in, a, b, sigma8);
               NPP(Not_8u_C3R, in.data, in.step, a.data, a.step, in.size);
               NPP(Mul_8u_C3IRSfs, b.data, b.step, a.data, a.step, in.size, 9);
               NPP(Add_8u_C3RSfs, in.data, in.step, a.data, a.step, out.data, out.step, in.size, 0);
           }));
    printf("shrink_sharpen %f\n", measure_median_ms([&] {
               resize(in, 100, shrunk, NPPI_INTER_LINEAR);
               NPP(FilterBorder32f_8u_C3R, shrunk.data, shrunk.step, shrunk.size, origin, out.data,
                   out.step, shrunk.size, sharpen, NppiSize{3, 3}, NppiPoint{1, 1}, border);
           }));
    printf("blur %f\n", measure_median_ms([&] { BLUR(C4, rgba[0], rgba[1], rgba[2], sigma2); }));
}
