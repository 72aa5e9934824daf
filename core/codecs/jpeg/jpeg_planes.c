#include "codecs/jpeg/jpeg_planes.h"

enum { PLANE_COUNT = WEFT_JPEG_COLOR_COMPONENT_COUNT, MAX_MCU_HEIGHT = MAX_SAMP_FACTOR * DCTSIZE };

static void allocate_buffers(j_common_ptr jpeg, const jpeg_component_info *components,
                             weft_jpeg_plane_buffers *buffers) {
    for (int c = 0; c < PLANE_COUNT; c++) {
        weft_pixels *buffer = &buffers->planes[c];
        if (buffer->data)
            continue;
        *buffer = (weft_pixels){.width = (int)components[c].width_in_blocks * DCTSIZE,
                                .height = components[c].v_samp_factor * DCTSIZE,
                                .format = weft_make_canonical_format(1, WEFT_UNORM8)};
        buffer->data =
            jpeg->mem->alloc_large(jpeg, JPOOL_IMAGE, (size_t)buffer->width * buffer->height);
    }
}

static int count_mcu_rows(const weft_jpeg_plane_buffers *buffers, const weft_planar_band *band) {
    return weft_divide_up(band->planes[0].height, buffers->planes[0].height);
}

// The rows of plane `index` that one MCU row of the band covers.
static weft_pixels slice_mcu_row(const weft_jpeg_plane_buffers *buffers,
                                 const weft_planar_band *band, int index, int mcu_row) {
    int height = buffers->planes[index].height, top = mcu_row * height;
    const weft_pixels *plane = &band->planes[index];
    return weft_pixels_slice_rows(plane, top, weft_min(height, plane->height - top));
}

void weft_jpeg_read_planes(j_decompress_ptr jpeg, weft_jpeg_plane_buffers *buffers,
                           const weft_planar_band *band) {
    allocate_buffers((j_common_ptr)jpeg, jpeg->comp_info, buffers);
    for (int mcu_row = 0; mcu_row < count_mcu_rows(buffers, band); mcu_row++) {
        JSAMPROW pointers[PLANE_COUNT][MAX_MCU_HEIGHT];
        weft_pixels slices[PLANE_COUNT];
        for (int c = 0; c < PLANE_COUNT; c++) {
            const weft_pixels *buffer = &buffers->planes[c];
            slices[c] = slice_mcu_row(buffers, band, c, mcu_row);
            for (int y = 0; y < buffer->height; y++) {
                bool is_in_place = slices[c].width == buffer->width && y < slices[c].height;
                pointers[c][y] = weft_pixels_get_row(is_in_place ? &slices[c] : buffer, y);
            }
        }
        jpeg_read_raw_data(jpeg, (JSAMPARRAY[]){pointers[0], pointers[1], pointers[2]},
                           buffers->planes[0].height);
        for (int c = 0; c < PLANE_COUNT; c++)
            for (int y = 0; y < slices[c].height && slices[c].width < buffers->planes[c].width; y++)
                memcpy(weft_pixels_get_row(&slices[c], y),
                       weft_pixels_get_row(&buffers->planes[c], y), slices[c].width);
    }
}

// Replicating the last column and row into partial blocks avoids ringing at the edges.
static void pad_mcu_row(const weft_pixels *slice, const weft_pixels *buffer, JSAMPROW *pointers) {
    for (int y = 0; y < buffer->height; y++) {
        const int width = slice->width;
        uint8_t *row = weft_pixels_get_row(slice, weft_min(y, slice->height - 1));
        pointers[y] = row;
        if (width < buffer->width) {
            pointers[y] = memcpy(weft_pixels_get_row(buffer, y), row, width);
            memset(pointers[y] + width, row[width - 1], buffer->width - width);
        }
    }
}

void weft_jpeg_write_planes(j_compress_ptr jpeg, weft_jpeg_plane_buffers *buffers,
                            const weft_planar_band *band) {
    allocate_buffers((j_common_ptr)jpeg, jpeg->comp_info, buffers);
    for (int mcu_row = 0; mcu_row < count_mcu_rows(buffers, band); mcu_row++) {
        JSAMPROW pointers[PLANE_COUNT][MAX_MCU_HEIGHT];
        for (int c = 0; c < PLANE_COUNT; c++) {
            weft_pixels slice = slice_mcu_row(buffers, band, c, mcu_row);
            pad_mcu_row(&slice, &buffers->planes[c], pointers[c]);
        }
        jpeg_write_raw_data(jpeg, (JSAMPARRAY[]){pointers[0], pointers[1], pointers[2]},
                            buffers->planes[0].height);
    }
}
