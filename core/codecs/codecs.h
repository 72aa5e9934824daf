// Everything that the files of a codec build on.
#pragma once

#include "base/samples.h"
#include "codecs/decoder_state.h"
#include "codecs/encoder_state.h"

// Each codec's directory defines these operation tables, to which its descriptor points.
#define WEFT_DECLARE_OPERATIONS(name)                                                              \
    extern const weft_decoding_codec weft_##name##_decoding;                                       \
    extern const weft_encoding_codec weft_##name##_encoding;
WEFT_FOR_EACH_CODEC(WEFT_DECLARE_OPERATIONS)
#undef WEFT_DECLARE_OPERATIONS
