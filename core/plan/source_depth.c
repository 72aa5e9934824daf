#include "plan/source_depth.h"

weft_sample weft_stage_get_source_depth(weft_builder *builder, const weft_stage *stage) {
    bool *is_ancestor = weft_builder_alloc(builder, stage->index + 1, sizeof(bool));
    if (!is_ancestor)
        return WEFT_FLOAT;
    is_ancestor[stage->index] = true;
    weft_sample depth = WEFT_UNORM8;
    for (int i = stage->index; i >= 0; i--) {
        const weft_stage *ancestor = builder->stages[i];
        if (!is_ancestor[i])
            continue;
        for (int k = 0; k < ancestor->input_count; k++)
            is_ancestor[ancestor->inputs[k]->index] = true;
        if (ancestor->input_count > 0)
            continue;
        const weft_sample_info *sample = weft_sample_describe(ancestor->format.sample);
        bool is_packed = sample->bits[0] > 0;
        if (!is_packed && sample->high == 0)
            return WEFT_FLOAT;
        if (is_packed ? sample->bits[0] > 8 : sample->size > 1)
            depth = WEFT_UNORM16;
    }
    return depth;
}
