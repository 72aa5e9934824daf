#include "jpeg/workspace.h"

#include "base/error.h"

#include <stdlib.h>

weft_jpeg_workspace *weft_jpeg_workspace_create(weft_device *device, weft_queue *queue) {
    weft_jpeg_workspace *workspace = aligned_alloc(alignof(weft_jpeg_workspace), sizeof *workspace);
    if (workspace)
        *workspace = (weft_jpeg_workspace){.programs = {.device = device, .queue = queue},
                                           .decoder = {.programs = &workspace->programs},
                                           .encoding = {.programs = &workspace->programs}};
    return workspace;
}

void weft_jpeg_workspace_trim(weft_jpeg_workspace *workspace) {
    weft_scan_decoder_trim(&workspace->decoder);
    weft_encode_workspace_trim(&workspace->encoding);
    weft_device_buffer_free(&workspace->device_frame);
    weft_device_buffer_free(&workspace->planes);
}

void weft_jpeg_workspace_destroy(weft_jpeg_workspace *workspace) {
    if (!workspace)
        return;
    weft_jpeg_workspace_trim(workspace);
    weft_jpeg_programs_free(&workspace->programs);
    free(workspace);
}

weft_status weft_jpeg_workspace_upload_frame(weft_jpeg_workspace *workspace, weft_error *error) {
    WEFT_TRY(weft_device_buffer_reserve(workspace->programs.device, &workspace->device_frame,
                                        sizeof workspace->frame, error));
    return weft_queue_write(workspace->programs.queue, workspace->device_frame.memory, 0,
                            &workspace->frame, sizeof workspace->frame, error);
}
