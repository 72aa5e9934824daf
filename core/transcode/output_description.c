#include "transcode/output_description.h"

void weft_output_description_update(weft_output_description *output, const weft_plan *plan,
                                    int index, weft_bytes source_profile) {
    const weft_stage *stage = plan->outputs[index];
    if (!output->planar.layout.plane_count)
        output->shape = weft_stage_get_shape(stage);
    output->geometry = plan->output_geometries[index];
    output->profile = stage->profile;
    output->has_new_profile = !weft_bytes_equal(stage->profile, source_profile);
    output->has_extra_band = plan->output_layouts[index].color.has_extra_band;
}

weft_image_info weft_output_description_get_info(const weft_output_description *output,
                                                 const weft_image_info *source,
                                                 weft_metadata *metadata) {
    weft_image_info info = source ? *source : (weft_image_info){};
    if (output->has_new_profile) {
        *metadata = info.metadata ? *info.metadata : (weft_metadata){};
        weft_metadata_set_profile(metadata, output->profile);
        info.metadata = metadata;
    }
    info.geometry = weft_geometry_compose(&info.geometry, &output->geometry);
    info.geometry.preserves_values = output->geometry.preserves_values;
    info.has_extra_band = output->has_extra_band;
    info.is_replaced = output->replaces_input;
    info.is_alpha_consumed |= output->is_alpha_consumed;
    return info;
}
