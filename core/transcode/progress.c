#include "transcode/progress.h"

weft_status weft_job_progress_check_cancelled(const weft_job_progress *progress,
                                              weft_error *error) {
    const weft_transcode_job *job = progress->job;
    if (job->progress_callback && !job->progress_callback(job->user, progress->fraction))
        return weft_fail(error, WEFT_ERROR_CANCELLED, "cancelled");
    return WEFT_OK;
}

weft_planar_band weft_get_codec_chunk(const weft_image_view *band, const weft_planar_format *planar,
                                      int top) {
    constexpr size_t CHUNK_SIZE = 4 << 20;
    int max_row_count = (int)(CHUNK_SIZE / weft_pixels_get_stride(&band->planes[0].pixels));
    int row_count = weft_round_up(weft_max(max_row_count, 1), weft_max(planar->row_alignment, 1));
    weft_planar_band chunk = {.plane_count = band->plane_count};
    for (int p = 0; p < band->plane_count; p++) {
        const weft_pixels *rows = &band->planes[p].pixels;
        int step = weft_max(planar->layout.planes[p].step[1], 1);
        chunk.planes[p] = weft_pixels_slice_rows(
            rows, top / step, weft_min(row_count / step, rows->height - top / step));
    }
    return chunk;
}
