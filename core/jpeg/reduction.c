#include "jpeg/reduction.h"

#include "base/common.h"

#include <assert.h>
#include <math.h>

enum { FREQUENCY_COUNT = 40 };

// The fit along one axis. Positions are in the component's pixels, from the center of the block.
typedef struct axis_fit {
    int sample_count;
    double frequencies[FREQUENCY_COUNT], weights[FREQUENCY_COUNT]; // a quadrature of the passband
    double matrix[8][8];                                           // [sample][frequency]
    double passed[8], missed[8]; // parts of the energy of each frequency
} axis_fit;

// The orthonormal basis of the DCT of `count` points.
static double get_basis_value(int count, int frequency, int position) {
    return sqrt((frequency ? 2.0 : 1.0) / count) * cos(M_PI * frequency * (position + 0.5) / count);
}

// An envelope of the power that the Lanczos and cubic filters pass, in cycles per output pixel.
static double get_passed_power(double frequency) {
    double ratio = frequency / 0.52, squared = ratio * ratio;
    return 1 / (1 + squared * squared * squared * squared * squared);
}

// An even frequency has a real spectrum and an odd one an imaginary one, so one number suffices.
static double get_impulse_spectrum(double position, double frequency, int parity) {
    return parity ? sin(2 * M_PI * frequency * position) : cos(2 * M_PI * frequency * position);
}

// Solves a small symmetric, positive definite system in place.
static void solve_system(int size, double matrix[4][4], double vector[4]) {
    for (int pivot = 0; pivot < size; pivot++)
        for (int row = 0; row < size; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = 0; column < size; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            vector[row] -= factor * vector[pivot];
        }
    for (int row = 0; row < size; row++)
        vector[row] /= matrix[row][row];
}

// The spectra of the pairs of mirrored impulses that make up a block of `count` samples.
static void compute_pair_spectra(const axis_fit *fit, int count, int parity,
                                 double spectra[4][FREQUENCY_COUNT]) {
    for (int i = 0; 2 * i < count; i++)
        for (int f = 0; f < FREQUENCY_COUNT; f++)
            spectra[i][f] =
                (2 * i + 1 == count ? 8.0 : 16.0) / count *
                get_impulse_spectrum((i + 0.5) * 8 / count - 4, fit->frequencies[f], parity);
}

static double integrate_product(const axis_fit *fit, const double *a, const double *b) {
    double sum = 0;
    for (int f = 0; f < FREQUENCY_COUNT; f++)
        sum += fit->weights[f] * a[f] * b[f];
    return sum;
}

// Fits the samples to frequency `u`, whose spectrum is `target`. Samples are mirrored as it is.
static void fit_frequency(axis_fit *fit, int u, double target[FREQUENCY_COUNT],
                          double spectra[4][FREQUENCY_COUNT]) {
    // This pulls the fit toward a truncated DCT, so that samples do not overshoot needlessly.
    constexpr double REGULARIZATION = 0.004;
    assert(u >= 0 && u < 8 && fit->sample_count >= 2);
    const int count = fit->sample_count, pair_count = (count + 1 - u % 2) / 2;
    double gram[4][4], samples[4], mean = 0;
    for (int i = 0; i < pair_count; i++) {
        for (int j = 0; j < pair_count; j++)
            gram[i][j] = integrate_product(fit, spectra[i], spectra[j]);
        double truncated = u < count ? sqrt(count / 8.0) * get_basis_value(count, u, i) : 0;
        double penalty = REGULARIZATION * 16 / count;
        gram[i][i] += penalty;
        samples[i] = integrate_product(fit, spectra[i], target) + penalty * truncated;
    }
    solve_system(pair_count, gram, samples);
    // The mean of a block stays exact, and a flat block stays flat.
    for (int i = 0; i < pair_count && u % 2 == 0; i++)
        mean += samples[i] * (2 * i + 1 == count ? 1 : 2) / count;
    fit->passed[u] = integrate_product(fit, target, target);
    for (int i = 0; i < pair_count; i++) {
        double sample = u ? samples[i] - mean : get_basis_value(8, 0, 0);
        fit->matrix[count - 1 - i][u] = u % 2 ? -sample : sample;
        fit->matrix[i][u] = sample;
        for (int f = 0; f < FREQUENCY_COUNT; f++)
            target[f] -= sample * spectra[i][f];
    }
    fit->missed[u] = integrate_product(fit, target, target);
}

double weft_jpeg_get_sample_spread(int block_size, bool is_upsampled) {
    // In the component's pixels: the variance of the pixels that a sample covers, and of the
    // triangle.
    const double width = 8.0 / block_size;
    return sqrt((width * width - 1) / 12 + (is_upsampled ? 3.0 / 16 : 0)) / width;
}

// `is_upsampled` says that an exact decode doubles the component with a triangle filter.
static void fit_axis(axis_fit *fit, int sample_count, double downscale_factor, bool is_upsampled) {
    *fit = (axis_fit){.sample_count = sample_count};
    const double factor = is_upsampled ? downscale_factor / 2 : downscale_factor;
    const double step = 1.2 / factor / FREQUENCY_COUNT;
    const double spread =
        weft_jpeg_get_sample_spread(sample_count, is_upsampled) * 8 / sample_count;
    double responses[FREQUENCY_COUNT];
    for (int f = 0; f < FREQUENCY_COUNT; f++) {
        fit->frequencies[f] = (f + 0.5) * step;
        fit->weights[f] = 2 * step * get_passed_power(fit->frequencies[f] * factor);
        responses[f] = is_upsampled ? pow(cos(M_PI / 2 * fit->frequencies[f]), 3) : 1;
    }
    for (int parity = 0; parity < 2; parity++) {
        double pixel_spectra[4][FREQUENCY_COUNT], sample_spectra[4][FREQUENCY_COUNT];
        compute_pair_spectra(fit, 8, parity, pixel_spectra);
        compute_pair_spectra(fit, sample_count, parity, sample_spectra);
        for (int f = 0; f < FREQUENCY_COUNT; f++)
            for (int i = 0; 2 * i < sample_count; i++)
                sample_spectra[i][f] *= cos(2 * M_PI * fit->frequencies[f] * spread);
        for (int u = parity; u < 8; u += 2) {
            double target[FREQUENCY_COUNT] = {};
            for (int x = 0; x < 4; x++) {
                double pixel = get_basis_value(8, u, x);
                for (int f = 0; f < FREQUENCY_COUNT; f++)
                    target[f] += pixel * pixel_spectra[x][f] * responses[f];
            }
            fit_frequency(fit, u, target, sample_spectra);
        }
    }
}

// The matrix for a block whose pixel x is replaced by the nearest one from `first` to `last`.
static void clamp_matrix(const axis_fit *fit, int first, int last, double matrix[8][8]) {
    double basis[8][8];
    for (int i = 0; i < 64; i++)
        basis[i / 8][i % 8] = get_basis_value(8, i / 8, i % 8);
    memset(matrix, 0, sizeof(double[8][8]));
    for (int sample = 0; sample < fit->sample_count; sample++)
        for (int x = 0; x < 8; x++) {
            double weight = 0;
            for (int u = 0; u < 8; u++)
                weight += fit->matrix[sample][u] * basis[u][x];
            for (int u = 0; u < 8; u++)
                matrix[sample][u] += weight * basis[u][weft_clamp(x, first, last)];
        }
}

static void store_matrices(jpeg_component *component, int axis, const axis_fit *fit,
                           int plane_size) {
    const int last = (plane_size - 1) % 8;
    const int ranges[JPEG_VARIANTS][2] = {[JPEG_MARGIN_BEFORE] = {0, 0},
                                          [JPEG_INNER_BLOCK] = {0, 7},
                                          [JPEG_LAST_BLOCK] = {0, last},
                                          [JPEG_MARGIN_AFTER] = {last, last}};
    for (int variant = 0; variant < JPEG_VARIANTS; variant++) {
        double matrix[8][8];
        clamp_matrix(fit, ranges[variant][0], ranges[variant][1], matrix);
        for (int sample = 0; sample < 8; sample++)
            for (int u = 0; u < 8; u++) {
                float weight = (float)matrix[sample][u];
                float *pair = component->horizontal_matrices[variant][sample / 4][u];
                if (axis)
                    component->vertical_matrices[variant][sample][u] =
                        weight * JPEG_REDUCED_SAMPLE_SCALE;
                else
                    pair[sample % 4] = pair[4 + sample % 4] = weight;
            }
    }
}

bool weft_jpeg_propose_reduction(const jpeg_mcu_layout *layout, double downscale_factor,
                                 int attempt, weft_jpeg_reduction *reduction) {
    // Samples for each pixel of the shrunk image: of luma, and of chroma, which has less detail.
    static const double densities[WEFT_JPEG_REDUCTION_ATTEMPTS][2] = {{1.3, 0.85}, {2.2, 1.8}};
    if (attempt >= WEFT_ARRAY_LENGTH(densities))
        return false;
    *reduction = (weft_jpeg_reduction){.downscale_factor = downscale_factor};
    for (int c = 0; c < layout->component_count; c++)
        for (int axis = 0; axis < 2; axis++) {
            int block_pixels = 8 * (c ? layout->luma_sampling[axis] : 1);
            double density = densities[attempt][c > 0];
            double size = ceil(density * block_pixels / downscale_factor);
            // The transform makes two rows at a time, so one more costs little where it helps most.
            bool is_marginal = size == 3 && density * block_pixels / downscale_factor > 2.5;
            reduction->block_sizes[c][axis] = (int)fmin(fmax(size + is_marginal, 2), 8);
        }
    return reduction->block_sizes[0][0] < 7;
}

void weft_jpeg_reduce_frame(jpeg_frame *frame, const weft_jpeg_reduction *reduction) {
    // Clipping is measured in at least this many MCUs.
    constexpr int MIN_CLIP_SAMPLES = 2048;
    const jpeg_mcu_layout *layout = &frame->layout;
    const double factor = reduction->downscale_factor;
    frame->is_reduced = true;
    frame->clip_variance_weight = (float)(1 / (factor * factor));
    frame->clip_sample_shift = 0;
    while (frame->clip_sample_shift < 5 &&
           layout->mcu_count >> (frame->clip_sample_shift + 1) >= MIN_CLIP_SAMPLES)
        frame->clip_sample_shift++;

    axis_fit fits[2];
    for (int c = 0; c < layout->component_count; c++) {
        jpeg_component *component = &frame->components[c];
        const int *size = reduction->block_sizes[c];
        for (int axis = 0; axis < 2; axis++) {
            int subsampling = c ? layout->luma_sampling[axis] : 1;
            if (c < 2) // Cr is like Cb
                fit_axis(&fits[axis], size[axis], factor, subsampling == 2);
            store_matrices(component, axis, &fits[axis], layout->plane_sizes[c][axis]);
            component->block_size[axis] = size[axis];
        }
        // The mean of the squared effects on red, green and blue, for one block of the MCU.
        const double weight = c == 0 ? 1.0 / layout->luma_block_count : c == 1 ? 1.086 : 0.825;
        for (int i = 1; i < 64; i++)
            component->error_weights[i] = (float)(JPEG_ERROR_SCALE * weight *
                                                  (fits[0].missed[i % 8] * fits[1].passed[i / 8] +
                                                   fits[0].passed[i % 8] * fits[1].missed[i / 8]) /
                                                  64);
    }
}
