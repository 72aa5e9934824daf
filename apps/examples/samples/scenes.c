#include "scenes.h"

#include <math.h>
#include <stdint.h>

static float clamp_to_unit_range(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static color mix_colors(color from, color to, float amount) {
    float t = clamp_to_unit_range(amount);
    return (color){from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t,
                   from.b + (to.b - from.b) * t, from.a + (to.a - from.a) * t};
}

// How much of a pixel a shape covers, from the distance inside its outline.
static float compute_coverage(float inside) {
    return clamp_to_unit_range(inside * 1000 + 0.5F);
}

static float hash_lattice_point(int position) {
    uint32_t bits = (uint32_t)position * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    return (float)(bits >> 8) / (1 << 24) - 0.5F;
}

// A jagged line around 0.
static float compute_ridge_height(float x) {
    float height = 0, scale = 1;
    for (int octave = 0; octave < 7; octave++, x *= 2.1F, scale *= 0.48F) {
        int cell = (int)x;
        height += scale * (hash_lattice_point(cell) +
                           (hash_lattice_point(cell + 1) - hash_lattice_point(cell)) * (x - cell));
    }
    return height;
}

// `y` is 0 at the shore, and negative above it.
static color shade_landscape(float x, float y) {
    static const color haze = {1, 0.66F, 0.42F, 1}, sunlight = {1, 0.96F, 0.8F, 1};
    color result = mix_colors(mix_colors(haze, (color){0.85F, 0.4F, 0.5F, 1}, -y * 4 - 0.6F),
                              (color){0.14F, 0.17F, 0.42F, 1}, -y * 2.8F - 0.8F);
    float sun_distance = hypotf(x - 0.24F, y + 0.33F);
    result = mix_colors(result, sunlight,
                        0.7F * expf(-9 * sun_distance) + compute_coverage(0.05F - sun_distance));
    for (int layer = 0; layer < 4; layer++) {
        float crest =
            -0.25F + 0.066F * layer +
            (0.15F - 0.025F * layer) * compute_ridge_height(x * (4 + layer) + 31 + 17 * layer);
        color rock = mix_colors((color){0.66F, 0.4F, 0.52F, 1}, (color){0.06F, 0.07F, 0.18F, 1},
                                layer / 3.0F);
        result = mix_colors(result, mix_colors(rock, haze, (y - crest) * (2.2F - 0.6F * layer)),
                            compute_coverage(y - crest));
    }
    return result;
}

color shade_lake_scene(float x, float y) {
    float depth = y - 0.12F;
    if (depth < 0)
        return shade_landscape(x, depth);
    float ripple = depth * sinf(26 / (depth + 0.14F) + 2 * sinf(x * 9 + depth * 31));
    return mix_colors(shade_landscape(x + 0.03F * ripple, 0.015F * ripple - depth * 1.2F),
                      (color){0.05F, 0.12F, 0.26F, 1}, 0.22F + 0.6F * depth);
}

color shade_spiral_scene(float x, float y) {
    float real = 1.9F * x, imaginary = 1.9F * y;
    for (int step = 0; step < 300; step++) {
        float size = real * real + imaginary * imaginary;
        if (size > 256) {
            float time = step + 4 - log2f(log2f(size)), phase = 0.55F * sqrtf(time);
            color band = {0.55F - 0.45F * cosf(phase - 0.9F), 0.5F - 0.45F * cosf(phase - 0.3F),
                          0.55F - 0.4F * cosf(phase + 0.6F), 1};
            return mix_colors((color){0.02F, 0.03F, 0.1F, 1}, band, time / 30);
        }
        float next = real * real - imaginary * imaginary - 0.79F;
        imaginary = 2 * real * imaginary + 0.15F;
        real = next;
    }
    return (color){1, 0.95F, 0.85F, 1};
}

color shade_orbs_scene(float x, float y) {
    color result = {0};
    for (int i = 13; i >= 0; i--) {
        float angle = 2.4F * i, center_distance = 0.112F * sqrtf(i), radius = 0.115F - 0.004F * i;
        float u = x / radius - center_distance / radius * cosf(angle);
        float v = y / radius - center_distance / radius * sinf(angle);
        float inside = compute_coverage(radius * (1 - sqrtf(u * u + v * v)));
        if (inside == 0)
            continue;
        float diffuse = clamp_to_unit_range(-0.4F * u - 0.55F * v +
                                            0.73F * sqrtf(clamp_to_unit_range(1 - u * u - v * v)));
        color albedo = {0.55F + 0.45F * cosf(angle), 0.55F + 0.45F * cosf(angle - 2.1F),
                        0.55F + 0.45F * cosf(angle + 2.1F), 1};
        color ball =
            mix_colors(mix_colors((color){0.03F, 0.03F, 0.1F, 1}, albedo, 0.25F + 0.8F * diffuse),
                       (color){1, 1, 1, 1}, powf(diffuse, 60));
        // Over nothing, the ball keeps its color and only its alpha fades.
        if (result.a == 0)
            result = (color){ball.r, ball.g, ball.b, 0};
        result = mix_colors(result, ball, inside);
    }
    return result;
}
