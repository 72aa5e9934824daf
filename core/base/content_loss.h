// Content of an input file that an output does not contain, or contains in a degraded form.
#pragma once

#include "base/common.h"

// Each kind but the first names the explicit option that permits it.
typedef enum weft_loss_kind : uint8_t {
    WEFT_LOSS_CONTENT,  // images, videos, layers, bands, color models and uninterpreted bytes
    WEFT_LOSS_METADATA, // tags; permitted by an explicit metadata policy
    WEFT_LOSS_DEPTH,    // sample precision; permitted by an explicit depth
    WEFT_LOSS_QUALITY,  // permitted by an explicit quality, subsampling or lossless switch
    WEFT_LOSS_FRAMES,   // frames or pages after the first; permitted by first_frame
    WEFT_LOSS_ALPHA,    // permitted by an explicit background
} weft_loss_kind;

typedef struct weft_loss {
    weft_loss_kind kind;
    char description[127]; // a noun phrase, such as "52144 bytes after the EOI marker"
} weft_loss;

constexpr int WEFT_MAX_LOSSES = 32;

// A zeroed list is empty. It allocates nothing, so that recording a loss cannot fail.
typedef struct weft_loss_list {
    int count;
    weft_loss losses[WEFT_MAX_LOSSES];
} weft_loss_list;

// Records a loss, unless `list` is nullptr or holds an equal one. A list that is nearly full
// accepts only the first loss of each kind.
void weft_loss_list_add(weft_loss_list *list, weft_loss_kind kind, const char *format, ...)
    WEFT_PRINTF(3);

void weft_loss_list_append(weft_loss_list *list, const weft_loss_list *other);
