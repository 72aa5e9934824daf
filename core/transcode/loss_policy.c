#include "transcode/loss_policy.h"

#include "base/error.h"

#include <stdio.h>

weft_encode_options weft_apply_replacement_defaults(weft_encode_options options) {
    if (!options.metadata)
        options.metadata = WEFT_METADATA_ALL;
    return options;
}

static bool is_permitted(weft_loss_kind kind, const weft_encode_options *encode,
                         const weft_decode_options *decode) {
    switch (kind) {
    case WEFT_LOSS_CONTENT:
        return false;
    case WEFT_LOSS_METADATA: // WEFT_METADATA_ALL asks to keep every tag, so it permits no loss
        return encode->metadata == WEFT_METADATA_SAFE || encode->metadata == WEFT_METADATA_NONE;
    case WEFT_LOSS_DEPTH:
        return encode->depth != 0;
    case WEFT_LOSS_QUALITY:
        return encode->quality || encode->subsampling || encode->lossless == WEFT_SWITCH_OFF;
    case WEFT_LOSS_FRAMES:
        return decode && decode->first_frame;
    case WEFT_LOSS_ALPHA:
        return encode->has_background;
    }
    return false;
}

weft_status weft_check_replacement_losses(const weft_loss_list *losses,
                                          const weft_encode_options *encode,
                                          const weft_decode_options *decode, weft_error *error) {
    constexpr int MAX_LISTED = 12;
    char descriptions[MAX_LISTED * (sizeof losses->losses->description + 2)];
    int count = 0, length = 0;
    for (const weft_loss *loss = losses->losses; loss < losses->losses + losses->count; loss++)
        if (!is_permitted(loss->kind, encode, decode) && count++ < MAX_LISTED)
            length += snprintf(descriptions + length, sizeof descriptions - length, "%s%s",
                               length ? "; " : "", loss->description);
    if (!count)
        return WEFT_OK;
    return weft_fail(error, WEFT_ERROR_IMAGE,
                     "replacing the file would lose %s%s (write to another path, or permit the "
                     "loss with 'allow_loss')",
                     descriptions, count > MAX_LISTED ? "; and more" : "");
}
