// A plan: a graph lowered to stages for one request, and the stages grouped into kernels.
// Planning is a pure function and needs no device.
#pragma once

#include "plan/request.h"
#include "plan/stage_ops.h"

#include <assert.h>

enum {
    // What OpenCL 1.2 guarantees. Kernels use no more, so that several work-groups fit a core.
    WEFT_DEFAULT_LOCAL_MEMORY_SIZE = 32 * 1024,
};

// A stage, as one kernel sees it.
typedef struct weft_fused_stage {
    const weft_stage *stage;
    weft_fusion_traits traits;   // those of a load, if it is loaded
    int inputs[WEFT_MAX_INPUTS]; // earlier stages of the group
    int input_count;             // 0 if it is loaded
    int buffer;                  // the kernel's input that it is loaded from, or -1
    // It has a pass of its own, which leaves its pixels in a ring of rows on a CPU or in a tile of
    // local memory on a GPU. Other stages are computed where they are used.
    bool is_materialized;
    bool is_direct; // it reads its input's buffer itself, at positions of its own
    bool is_cheap;  // it takes only loads and a few point functions, so it may be computed again
} weft_fused_stage;

// How each sample of a kernel's result comes from one sample of its input
// (plan/byte_permutation.h).
typedef struct weft_byte_permutation {
    bool moves_samples; // some sample changes its offset within the row
    bool maps_values;   // values change, and have 8 bits
    int input;          // the fused stage that is loaded
    int remapped;       // the remap of it, or else `input`
    int samples[4];     // for each sample of a stored result pixel, which of an input pixel's
} weft_byte_permutation;

// The stages that one kernel computes. The last is its result, which goes to a buffer.
typedef struct weft_fusion_group {
    weft_fused_stage *stages;
    int stage_count;
    int buffer_count;
    weft_byte_permutation permutation; // zeroed if it has none
} weft_fusion_group;

// Where a stage's pixels are when kernels exchange them.
typedef struct weft_storage {
    bool is_stored;
    weft_pixel_format format;
    int slot; // which of the plan's intermediate buffers, or -1 for a source, output or view
} weft_storage;

// What a plan must know of the device.
typedef struct weft_plan_device {
    weft_schedule schedule;
    size_t local_memory_size; // in bytes
} weft_plan_device;

typedef struct weft_plan {
    weft_arena arena; // owns everything here; nothing points into the graph
    weft_schedule schedule;
    int local_memory_size; // the bytes that a GPU's work-group may use
    int stage_count;
    const weft_stage *const *stages;
    weft_storage *storage; // for each stage
    int source_count, output_count;
    const weft_stage *sources[WEFT_MAX_SOURCES]; // the first plane of each
    const weft_stage *outputs[WEFT_MAX_OUTPUTS]; // each with the size of the image
    // The stage of each plane of each source, which has the plane's size and format.
    const weft_stage *source_planes[WEFT_MAX_SOURCES][WEFT_MAX_PLANES];
    // An interleaved image has a layout too, of one plane.
    weft_image_layout source_layouts[WEFT_MAX_SOURCES];
    weft_image_layout *output_layouts;
    weft_geometry *output_geometries; // from the first source, upright and at full size
    int group_count;
    weft_fusion_group *groups; // in the order that they run
    int slot_count;
} weft_plan;

// Whatever the outcome, free `plan` afterwards.
weft_status weft_plan_create_for_device(const weft_graph *graph, const weft_request *request,
                                        weft_plan_device device, weft_plan *plan,
                                        weft_error *error);

// The same for any device that has WEFT_DEFAULT_LOCAL_MEMORY_SIZE.
weft_status weft_plan_create(const weft_graph *graph, const weft_request *request,
                             weft_schedule schedule, weft_plan *plan, weft_error *error);
void weft_plan_free(weft_plan *plan);

// One of `count` bands of rows. A zeroed one is the whole image.
//
// A reduce stage's table, or a persistent stage, is ready only after all its rows. So bands go over
// the image once for each such stage in a row, and compute the outputs in the last of those passes.
typedef struct weft_band {
    int index, count;
    int pass; // from 1; or 0 for all at once
} weft_band;

// How many passes it takes in bands.
int weft_plan_get_pass_count(const weft_plan *plan);

// The rows that a band computes of an output, or counts of a reduce stage. There may be none.
weft_span weft_band_get_rows(const weft_plan *plan, weft_band band, const weft_stage *stage);

// The rows of a plane that hold these rows of the image.
static inline weft_span weft_plane_get_rows(const weft_plane_layout *plane, weft_span image_rows) {
    int step = plane->step[WEFT_Y];
    return (weft_span){weft_divide_up(image_rows.begin, step),
                       weft_divide_up(image_rows.end, step)};
}

// Fills `rows` with those that a band needs of each stage.
void weft_plan_compute_rows(const weft_plan *plan, weft_band band, weft_span *rows);

// The columns of a source that those `rows` need: all, unless the source is only read transposed.
weft_span weft_plan_compute_columns(const weft_plan *plan, const weft_span *rows,
                                    const weft_stage *source);

// The bytes in a stored stage's row, and in an intermediate buffer that holds these `rows`.
size_t weft_plan_get_row_size(const weft_plan *plan, const weft_stage *stage);
size_t weft_plan_get_slot_size(const weft_plan *plan, const weft_span *rows, int slot);

// As weft_plan_compute_rows, within a kernel, along either axis. Spans reach outside a stage where
// its edge repeats.
void weft_group_compute_spans(const weft_fusion_group *group, weft_axis axis, weft_span result_span,
                              weft_span *spans);

// Writes the ids of the nodes that a kernel computes, such as "soft + glow".
void weft_group_format_label(const weft_fusion_group *group, char *label, size_t size);

static inline int weft_group_get_result_index(const weft_fusion_group *group) {
    assert(group->stage_count >= 1 && group->stage_count <= WEFT_MAX_FUSED_STAGES);
    return group->stage_count - 1;
}

static inline const weft_stage *weft_group_get_result(const weft_fusion_group *group) {
    return group->stages[weft_group_get_result_index(group)].stage;
}

static inline bool weft_group_has_byte_permutation(const weft_fusion_group *group) {
    return group->permutation.moves_samples || group->permutation.maps_values;
}

// Whether the kernel computes this stage, rather than loading it, and it is of `kind`.
static inline bool weft_fused_stage_is(const weft_fused_stage *fused, weft_stage_kind kind) {
    return fused->buffer < 0 && fused->stage->kind == kind;
}

// The steps of weft_plan_create.
weft_status weft_plan_lower(weft_plan *plan, const weft_graph *graph, const weft_request *request,
                            weft_error *error);
weft_status weft_plan_fuse(weft_plan *plan, bool unfused, weft_error *error);
weft_status weft_plan_assign_storage(weft_plan *plan, weft_error *error);
