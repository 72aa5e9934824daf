#pragma once

#include "plan/stage.h"

// Whether a CPU computes this window stage in blocks of rows, from its weights instead of its
// function.
bool weft_window_is_correlation(const weft_stage *stage);
