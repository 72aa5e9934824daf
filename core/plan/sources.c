#include "plan/sources.h"

#include "plan/stage_ops.h"
#include "plan/upsampling.h"
#include "plan/ycbcr.h"

#include <math.h>

// Maps the upright, full-size image to `origin + position * step` in the stored image.
static weft_geometry compute_stored_geometry(const weft_source *source, const double step[2],
                                             const double origin[2]) {
    weft_geometry to_upright =
        weft_orientation_get_geometry(source->orientation, (int[]){source->width, source->height});
    weft_geometry from_upright = weft_geometry_invert(&to_upright);
    weft_geometry scaling = weft_make_axis_geometry(step, origin, false);
    return weft_geometry_compose(&from_upright, &scaling);
}

static const weft_stage *add_plane(weft_builder *builder, const weft_source *source,
                                   const weft_image_layout *layout, int image_index,
                                   int plane_index) {
    const weft_plane_layout *plane = &layout->planes[plane_index];
    weft_reduced_plane extent = source->reduced_planes[plane_index];
    for (int axis = 0; axis < 2 && !weft_source_has_reduced_planes(source); axis++) {
        extent.size[axis] =
            weft_divide_up(axis ? source->height : source->width, plane->step[axis]);
        extent.step[axis] = 1.0 / plane->step[axis];
    }
    weft_stage stage = {
        .kind = WEFT_STAGE_SOURCE,
        .size = {extent.size[WEFT_X], extent.size[WEFT_Y]},
        .channels = weft_order_describe(plane->format.order)->channels,
        .color = layout->color,
        .format = plane->format,
        .geometry = compute_stored_geometry(source, extent.step, extent.origin),
        .source = {image_index, plane_index},
    };
    // Until the planes are merged and converted, no channel may be taken for alpha.
    stage.color.has_extra_band |= layout->plane_count > 1;
    if (plane_index == 0)
        stage.profile = weft_builder_copy_bytes(builder, source->profile);
    return weft_add_stage(builder, &stage);
}

// The channels of the planes, which have one size, as one image.
static const weft_stage *add_plane_merge(weft_builder *builder, const weft_image_layout *layout,
                                         const weft_stage *const *planes) {
    assert(layout->plane_count > 0);
    if (layout->plane_count == 1)
        return planes[0];
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_POINT, planes[0]);
    stage.channels = weft_image_layout_get_channel_count(layout);
    stage.color = layout->color;
    stage.input_count = WEFT_MAX_PLANES;
    int channel_counts[WEFT_MAX_PLANES];
    for (int i = 0; i < WEFT_MAX_PLANES; i++) {
        stage.inputs[i] = planes[weft_min(i, layout->plane_count - 1)];
        channel_counts[i] = i < layout->plane_count ? planes[i]->channels : 0;
    }
    stage.point.function = weft_builder_copy_function(
        builder,
        &(weft_function){"merge_planes", "planes.cl", .scope = WEFT_SCOPE_PIXEL,
                         .constants = {channel_counts, WEFT_MAX_PLANES}, .decodes_planes = true});
    return weft_add_stage(builder, &stage);
}

static const weft_stage *add_rgb_conversion(weft_builder *builder, const weft_image_layout *layout,
                                            const weft_stage *const *planes, bool clamps) {
    const weft_stage *merged = add_plane_merge(builder, layout, planes);
    bool needs_transform =
        layout->color.model == WEFT_MODEL_YCBCR || layout->color.range == WEFT_RANGE_EXTENDED;
    for (int i = 0; i < layout->plane_count; i++)
        needs_transform |= layout->planes[i].bit_depth > 0;
    if (!needs_transform)
        return merged;
    weft_channel_transform transform = weft_compute_decoding_transform(layout);
    weft_function function = {
        clamps ? "decode_channels" : "transform_channels", "planes.cl", .scope = WEFT_SCOPE_PIXEL,
        .table = {transform.coefficients, WEFT_ARRAY_LENGTH(transform.coefficients)},
        .decodes_planes = true};
    return weft_add_point_stage(builder, merged, merged->channels, &function);
}

// The first plane's samples for each of plane `index`, along `axis`.
static double get_plane_ratio(const weft_image_layout *layout, int index, weft_axis axis) {
    return (double)layout->planes[index].step[axis] / layout->planes[0].step[axis];
}

// False unless both ratios are 1 or 2.
static bool get_upsample_ratio(const weft_image_layout *layout, int index, int ratio[2]) {
    for (int axis = 0; axis < 2; axis++) {
        double exact_ratio = get_plane_ratio(layout, index, axis);
        if (exact_ratio != 1 && exact_ratio != 2)
            return false;
        ratio[axis] = (int)exact_ratio;
    }
    return true;
}

static bool is_jfif(const weft_image_layout *layout) {
    weft_image_layout jfif = weft_make_jfif_layout(1, 1);
    for (int i = 0; i < jfif.plane_count; i++) {
        if (i >= layout->plane_count || !get_upsample_ratio(layout, i, (int[2]){}))
            return false;
        memcpy(jfif.planes[i].step, layout->planes[i].step, sizeof jfif.planes[i].step);
    }
    return weft_image_layout_equal(layout, &jfif);
}

// Its values are exactly those of 8-bit RGB, so that filters treat it as such a source.
static const weft_stage *add_jfif_conversion(weft_builder *builder, const weft_image_layout *layout,
                                             const weft_stage *const *planes) {
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_POINT, planes[0]);
    stage.channels = stage.input_count = 3;
    stage.format = weft_make_canonical_format(3, WEFT_UNORM8);
    stage.point.function = (weft_function){"convert_jfif_to_rgb", "jfif.cl",
                                           .scope = WEFT_SCOPE_PIXEL, .decodes_planes = true};
    for (int i = 0; i < 3; i++) {
        int ratio[2] = {};
        get_upsample_ratio(layout, i, ratio);
        stage.inputs[i] = weft_add_jfif_upsample(builder, planes[i], stage.size, ratio, i > 0);
    }
    return weft_add_stage(builder, &stage);
}

static double get_triangle_weight(double distance) {
    return fmax(1 - fabs(distance), 0);
}

// Plane `index` at the size of the first plane.
static const weft_stage *add_plane_interpolation(weft_builder *builder,
                                                 const weft_image_layout *layout,
                                                 const weft_stage *const *planes, int index) {
    int ratio[2];
    if (get_upsample_ratio(layout, index, ratio))
        return ratio[WEFT_X] == 1 && ratio[WEFT_Y] == 1
                   ? planes[index]
                   : weft_add_upsample(builder, planes[index], planes[0]->size, ratio,
                                       layout->color.siting);
    weft_sampling sampling[2];
    for (int axis = 0; axis < 2; axis++) {
        double step = 1 / get_plane_ratio(layout, index, axis);
        bool is_cosited = layout->color.siting[axis] == WEFT_SITING_COSITED;
        sampling[axis] = (weft_sampling){.size = planes[0]->size[axis],
                                         .first = is_cosited ? 0 : (step - 1) / 2,
                                         .step = step,
                                         .shape = get_triangle_weight,
                                         .scale = fmax(step, 1),
                                         .support_radius = fmax(step, 1)};
    }
    return weft_add_resample(builder, planes[index], sampling, WEFT_BORDER_REPEAT);
}

static const weft_stage *add_stored_image(weft_builder *builder, const weft_image_layout *layout,
                                          const weft_stage *const *planes) {
    if (is_jfif(layout))
        return add_jfif_conversion(builder, layout, planes);
    const weft_stage *interpolated[WEFT_MAX_PLANES] = {planes[0]};
    for (int i = 1; i < layout->plane_count; i++)
        interpolated[i] = add_plane_interpolation(builder, layout, planes, i);
    return add_rgb_conversion(builder, layout, interpolated, true);
}

const weft_stage *weft_add_reduced_planes_resample(weft_builder *builder,
                                                   const weft_sampling sampling[2]) {
    const weft_source *source = builder->first_source.description;
    weft_image_layout layout = weft_source_get_layout(source);
    const weft_stage *resampled[WEFT_MAX_PLANES] = {};
    for (int i = 0; i < layout.plane_count; i++) {
        const weft_reduced_plane *extent = &source->reduced_planes[i];
        weft_sampling plane_sampling[2];
        for (int axis = 0; axis < 2; axis++) {
            weft_sampling *scaled = &plane_sampling[axis];
            *scaled = sampling[axis];
            scaled->first = extent->origin[axis] + (scaled->first + 0.5) * extent->step[axis] - 0.5;
            scaled->step *= extent->step[axis];
            scaled->scale *= extent->step[axis];
            scaled->spread = extent->spread[axis];
            scaled->support_radius *= extent->step[axis];
        }
        resampled[i] = weft_add_resample(builder, builder->first_source.planes[i], plane_sampling,
                                         WEFT_BORDER_REPEAT);
    }
    // Resampled RGB overshoots its range too, until it is stored.
    return add_rgb_conversion(builder, &layout, resampled, false);
}

// Stands for the full-size image of reduced planes, which has no pixels that a kernel could read.
static const weft_stage *add_full_size_placeholder(weft_builder *builder, const weft_source *source,
                                                   const weft_image_layout *layout,
                                                   const weft_stage *first_plane) {
    weft_stage stage = {.kind = WEFT_STAGE_SOURCE,
                        .size = {source->width, source->height},
                        .channels = weft_image_layout_get_channel_count(layout),
                        .color.has_extra_band = layout->color.has_extra_band,
                        .profile = first_plane->profile,
                        .source = {first_plane->source.image_index, .plane_index = -1}};
    stage.format = weft_make_canonical_format(stage.channels, source->format.sample);
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_source(weft_builder *builder, weft_plan *plan, int index,
                                  const weft_source *source) {
    const weft_image_layout *layout = &plan->source_layouts[index];
    const weft_stage **planes = plan->source_planes[index];
    planes[0] = plan->sources[index] = add_plane(builder, source, layout, index, 0);
    for (int i = 1; i < layout->plane_count; i++)
        planes[i] = add_plane(builder, source, layout, index, i);
    bool has_reduced_planes = weft_source_has_reduced_planes(source);
    const weft_stage *stored = has_reduced_planes
                                   ? add_full_size_placeholder(builder, source, layout, planes[0])
                                   : add_stored_image(builder, layout, planes);
    const weft_stage *upright = weft_add_orientation(builder, stored, source->orientation);
    if (index == 0)
        builder->first_source = (weft_builder_source){source, planes, stored, upright};
    if (layout->planes[0].format.premultiplied)
        upright = weft_add_unpremultiply(builder, upright);
    return upright;
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.has_buffer = true};
}

static void describe_source(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "input %d", stage->source.image_index);
    if (stage->source.plane_index > 0)
        weft_string_buffer_printf(text, ", plane %d", stage->source.plane_index);
}

const weft_stage_ops weft_source_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_source,
};
