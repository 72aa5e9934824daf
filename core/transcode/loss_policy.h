// The rules for an output that replaces its input file: it keeps everything by default, and any
// loss of content needs the caller's permission.
#pragma once

#include "base/content_loss.h"

#include <weft/codec.h>

// Applies the defaults of a replacing output to the options that the caller or the pipeline set.
weft_encode_options weft_apply_replacement_defaults(weft_encode_options options);

// Fails, naming the content, unless an explicit option permits each of `losses`. `encode` holds the
// options without the defaults above. `decode` may be nullptr. The message recommends 'allow_loss',
// with which the caller skips this check.
weft_status weft_check_replacement_losses(const weft_loss_list *losses,
                                          const weft_encode_options *encode,
                                          const weft_decode_options *decode, weft_error *error);
