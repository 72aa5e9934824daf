#include "plan/request.h"

#include <xxhash.h>

// Structs are hashed field by field, since their padding is unspecified.
#define HASH_FIELDS(seed, ...)                                                                     \
    XXH3_64bits_withSeed(((double[]){__VA_ARGS__}), sizeof((double[]){__VA_ARGS__}), seed)

static uint64_t hash_format(uint64_t hash, weft_pixel_format format) {
    return HASH_FIELDS(hash, format.order, format.sample, format.premultiplied);
}

static uint64_t hash_layout(uint64_t hash, const weft_image_layout *layout) {
    const weft_color_description *color = &layout->color;
    hash = HASH_FIELDS(hash, layout->plane_count, color->model, color->has_extra_band,
                       color->matrix, color->range, color->siting[0], color->siting[1]);
    for (int i = 0; i < weft_min(layout->plane_count, WEFT_MAX_PLANES); i++) {
        const weft_plane_layout *plane = &layout->planes[i];
        hash = HASH_FIELDS(hash_format(hash, plane->format), plane->step[0], plane->step[1],
                           plane->bit_depth, plane->bit_shift);
    }
    return hash;
}

uint64_t weft_request_hash(const weft_graph *graph, const weft_request *request) {
    uint64_t hash = HASH_FIELDS(graph->fingerprint, request->exact, request->unfused,
                                (double)request->persistent_memory_limit);
    for (int i = 0; i < graph->source_count; i++) {
        const weft_source *source = &request->sources[i];
        weft_image_layout layout = weft_source_get_layout(source);
        hash = HASH_FIELDS(hash_layout(hash, &layout), source->width, source->height,
                           source->orientation);
        for (int k = 0; k < WEFT_MAX_PLANES; k++) {
            const weft_reduced_plane *plane = &source->reduced_planes[k];
            hash = HASH_FIELDS(hash, plane->size[0], plane->size[1], plane->origin[0],
                               plane->origin[1], plane->step[0], plane->step[1], plane->spread[0],
                               plane->spread[1]);
        }
        hash = XXH3_64bits_withSeed(source->profile.data, source->profile.size, hash);
    }
    for (int i = 0; i < graph->output_count; i++) {
        const weft_target *target = &request->targets[i];
        hash = hash_layout(hash_format(hash, target->format), &target->layout);
        hash = HASH_FIELDS(hash, target->flatten, target->background[0], target->background[1],
                           target->background[2], target->row_alignment);
    }
    return hash;
}
