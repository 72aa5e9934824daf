// weft: image pipelines as fused OpenCL kernels. This header is the whole public interface.
//
// A function that can fail returns a weft_status and, if its last argument is not NULL, describes
// the failure there. The library never prints, exits or aborts.
#pragma once

#include <weft/status.h>

#include <weft/batch.h>
#include <weft/bench.h>
#include <weft/cache.h>
#include <weft/codec.h>
#include <weft/colour.h>
#include <weft/compile.h>
#include <weft/context.h>
#include <weft/custom_filter.h>
#include <weft/devices.h>
#include <weft/explain.h>
#include <weft/filters.h>
#include <weft/frame_queue.h>
#include <weft/image.h>
#include <weft/image_formats.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>
#include <weft/recipe.h>
#include <weft/run.h>
#include <weft/trace.h>
#include <weft/transcode.h>
